"""Labels for weights and step counts."""

from core.regularization.design_matrix import DesignMatrix
from pages.charts import scatter
from pages.i18n.translator import Translator


def get_weight_labels(t: Translator, design: DesignMatrix) -> list[str]:
    """Return the label of each column of `design`: a power of x or a feature."""
    if design.degree:
        return scatter.format_powers("x", design.degree)
    return [t.get_feature_label(design.split, column) for column in design.split.X_train]


def format_power_of_ten(exponent: int) -> str:
    """Return 10 with `exponent` as a superscript."""
    return "10" + str(exponent).translate(scatter.SUPERSCRIPTS)


def format_step_count(t: Translator, step_count: float) -> str:
    """Return `step_count` in a short form such as 2·10⁵, which leaves room for the slider on a phone."""
    if step_count < 10_000:
        return t.format_number(step_count)
    mantissa, exponent = f"{step_count:.0e}".split("e")
    return f"{mantissa}·{format_power_of_ten(int(exponent))}"
