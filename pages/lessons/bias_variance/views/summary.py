"""A decomposition as metrics, and as values for the placeholders of the texts."""

from core.bias_variance.decomposition import Decomposition
from core.bias_variance.simulation import SET_COUNT, Simulation
from core.expressions import Calculation
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.lessons.bias_variance.charts.errors import COMPONENT_COLORS, get_components
from pages.ui.metric import Metric


def format_complexity(t: Translator, simulation: Simulation, value: int) -> Markdown:
    """Return `value` of the complexity parameter of `simulation` as text, such as "degree 3" or "k = 5"."""
    return t(f"complexity.{simulation.parameter.name}", value=value)


def get_decomposition_facts(decomposition: Decomposition) -> dict[str, Calculation]:
    """Return the components and the error of `decomposition` by their text keys."""
    return get_components(decomposition) | {"error": decomposition.error}


def build_decomposition_metrics(
    t: Translator,
    decomposition: Decomposition,
    baseline: Decomposition,
    help_suffix: str,
    *,
    is_at_point: bool = False,
) -> list[Metric]:
    """Return the metrics of `decomposition` and the error of `baseline`. `help_suffix` says at which x.

    With `is_at_point`, the dartboard computes them during a move.
    """
    metrics = []
    for name, value in (get_decomposition_facts(decomposition) | {"baseline": baseline.exact_error}).items():
        help_text = f"{t(f'help.{name}', set_count=SET_COUNT)} {help_suffix}"
        metrics.append(
            Metric(
                t(f"scores.{name}"),
                value,
                help_text,
                COMPONENT_COLORS.get(name, ""),
                chart_mark=f"point_{name}" if is_at_point else "",
            )
        )
    return metrics
