"""The steps of gradient descent as calculations that the user can check by hand."""

import pandas as pd

from core.descent.nonconvex_loss import MODELS, LossCurve, LossPoint
from core.descent.optimizer import DescentRun, DescentStep
from core.descent.quadratic_loss import QuadraticLoss
from core.expressions import Calculation, Expression, apply_operation, make_variable
from core.rounding import count_decimals

SCIENTIFIC_FORMAT = ".3e"


def get_number_format(value: float | None) -> str:
    """Return `SCIENTIFIC_FORMAT` if `value` is too long in fixed-point notation, and else an empty string."""
    return SCIENTIFIC_FORMAT if value and not 1e-7 <= abs(value) < 1e7 else ""


def _create_calculation(symbol: str, expression: Expression) -> Calculation:
    return Calculation(symbol, expression, get_number_format(expression.value))


def create_loss_score(loss: float, baseline_loss: float) -> Calculation:
    """Return `loss` as a score. `baseline_loss` sets the decimals, so that adjacent scores have the same."""
    number_format = get_number_format(max(loss, baseline_loss)) or f".{count_decimals(baseline_loss, 5)}f"
    return Calculation("MSE", make_variable("", loss), number_format)


def _explain_derivative(weight_symbol: str, sum_symbol: str, total: float, row_count: int) -> Calculation:
    expression = 2 / make_variable("n", row_count) * make_variable(sum_symbol, total)
    return _create_calculation(rf"\frac{{\partial L}}{{\partial {weight_symbol}}}", expression)


def _explain_update(weight_symbol: str, weight: float, rate: float, derivative: Calculation) -> Calculation:
    expression = make_variable(weight_symbol, weight) - make_variable(r"\eta", rate) * derivative.result
    return _create_calculation(f"{weight_symbol}_{{@next}}", expression)


def build_batch_table(loss_function: QuadraticLoss, step: DescentStep) -> pd.DataFrame:
    """Return x, y, the prediction, the error and error · x for the batch of `step` on `loss_function`."""
    points = loss_function.points
    table = pd.DataFrame({"x": points.x, "y": points.y, "predicted": points.predict(step.line)})
    errors = table.predicted - table.y
    return table.assign(error=errors, product=errors * table.x).iloc[step.batch_indices]


def explain_step(
    run: DescentRun, step: DescentStep
) -> tuple[Calculation, Calculation, Calculation, Calculation]:
    """Return the derivatives by w and by b at `step` of `run`, then the new w and the new b."""
    table, x = build_batch_table(run.loss_function, step), run.loss_function.feature_symbol
    dw = _explain_derivative("w", rf"\sum (\hat y - y)\,{x}", table["product"].sum(), len(table))
    db = _explain_derivative("b", r"\sum (\hat y - y)", table["error"].sum(), len(table))
    new_w = _explain_update("w", step.line.slope, run.learning_rate, dw)
    new_b = _explain_update("b", step.line.intercept, run.learning_rate, db)
    return dw, db, new_w, new_b


def explain_unscaling(loss_function: QuadraticLoss, step: DescentStep) -> tuple[Calculation, Calculation]:
    """Return the slope and the intercept at `step` without the feature scaling of `loss_function`."""
    w, b = make_variable("w", step.line.slope), make_variable("b", step.line.intercept)
    std, mean = (
        make_variable(r"\sigma", loss_function.feature_std),
        make_variable(r"\bar x", loss_function.feature_mean),
    )
    slope = _create_calculation("@slope", w / std)
    return slope, _create_calculation("@intercept", b - slope.result * mean)


def explain_max_learning_rate(loss_function: QuadraticLoss) -> Calculation:
    """Return 2 divided by the larger eigenvalue of the 2 × 2 Hessian of `loss_function`, in closed form."""
    x, symbol = loss_function.points.x, loss_function.feature_symbol
    mean = make_variable(rf"\bar {symbol}", 0 if loss_function.is_scaled else x.mean())
    mean_square = make_variable(rf"\overline{{{symbol}^2}}", (x**2).mean())
    eigenvalue = mean_square + 1 + apply_operation("sqrt", (mean_square - 1) ** 2 + 4 * mean**2)
    return _create_calculation(r"\eta_{\max}", 2 / eigenvalue)


def explain_single_weight_step(
    curve: LossCurve, point: LossPoint, learning_rate: float
) -> tuple[Calculation, Calculation]:
    """Return the derivative of `curve` at `point`, and the weight after one step at `learning_rate`."""
    model, x, y = MODELS[curve.model_id], curve.data.x, curve.data.y
    total = float((model.predict(point.w, x) - y) @ model.compute_derivative(point.w, x))
    derivative = _explain_derivative("w", rf"\sum (\hat y - y)\,{model.derivative_latex}", total, len(x))
    return derivative, _explain_update("w", point.w, learning_rate, derivative)
