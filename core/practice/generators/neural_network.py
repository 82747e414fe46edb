"""An exercise on the forward pass and on backpropagation."""

from dataclasses import replace

from core.expressions import Calculation, make_variable
from core.neural_network.calculations import (
    GRADIENT_SYMBOL,
    explain_activation,
    explain_delta,
    explain_sum,
    explain_update,
)
from core.practice.exercise import Exercise, NumberStep, Table
from core.practice.rng import StableRandom


def generate_backpropagation_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on a network with two ReLU neurons: its output, and one weight's step."""
    x1, x2, y = rng.sample_int(2, 4), rng.sample_int(1, 3), rng.sample_int(0, 1)
    first, second, output = ([tenths / 10 for tenths in rng.sample_ints(3, -9, 9)] for _ in range(3))
    rate = rng.sample_item((0.1, 0.2, 0.5))
    if 0 in (*first, *second, *output):
        return None

    def explain_neuron(symbol: str, weights: list[float], inputs: list[Calculation]) -> Calculation:
        w1, w2, b = map(make_variable, ("w_1", "w_2", "b"), weights, strict=True)
        return explain_sum(symbol, b, [w1, w2], [value.result for value in inputs])

    x = [Calculation(symbol, make_variable("", value)) for symbol, value in (("x_1", x1), ("x_2", x2))]
    z1, z2 = explain_neuron("z_1", first, x), explain_neuron("z_2", second, x)
    h1, h2 = explain_activation("h_1", "relu", z1.result), explain_activation("h_2", "relu", z2.result)
    z = explain_neuron("z", output, [h1, h2])
    if float(z1) < 0.25 or float(z2) > -0.25 or not 0.15 < abs(float(z)) < 2:
        return None
    p = explain_activation("p", "logistic", z.result)
    error = p.result - make_variable("y", y)
    delta = explain_delta(r"\delta", "relu", h1.result, [make_variable("v", output[0]) * error])
    gradient = Calculation(GRADIENT_SYMBOL, delta.expression * x[0].result)
    update = explain_update(first[0], rate, gradient.result)
    steps = (
        NumberStep("h1", replace(z1, symbol=h1.symbol), {"no_bias": float(z1) - first[2]}),
        NumberStep("z", z, {"no_relu": float(z) + output[1] * float(z2)}, intermediates=(z2, h2)),
        NumberStep("p", p, {"no_minus": 1 - float(p)}),
        NumberStep(
            "gradient", gradient, {"no_input": float(delta), "no_weight": float(gradient) / output[0]}
        ),
        NumberStep("update", update, {"ascent": 2 * first[0] - float(update)}),
    )
    table: Table = (
        ("neuron", "first_weight", "second_weight", "bias"),
        ("h1", *first),
        ("h2", *second),
        ("output", *output),
    )
    return Exercise("neural_network?view=training", {"x1": x1, "x2": x2, "y": y, "rate": rate}, steps, table)
