"""Scatter layers, colors and term labels for charts of a numeric target."""

import altair as alt

from core.model_selection.splits import Split
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry
from pages.charts.spec import create_layer
from pages.i18n.translator import Translator

MANUAL_COLOR, FITTED_COLOR, DUPLICATE_COLOR = style.ORANGE, style.BLUE, style.RED
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def format_subscript(letter: str, index: int) -> str:
    """Return `letter` with `index` as a Unicode subscript."""
    return f"{letter}{index}".translate(SUBSCRIPTS)


def format_powers(letter: str, degree: int) -> list[str]:
    """Return the powers of `letter` from 1 to `degree`, with Unicode superscripts."""
    return [letter, *(f"{letter}{power}".translate(SUPERSCRIPTS) for power in range(2, degree + 1))]


def draw_scatter(split: Split) -> alt.LayerChart:
    """Return the layers for the table "rows", whose field `held` marks the validation rows of `split`."""
    size = 0.8 * feature_plane.get_point_size(split)
    training, validation = (
        create_layer("rows").transform_filter(test) for test in ("!datum.held", "datum.held")
    )
    filled = training.mark_point(size=size, fill=style.TRAINING, strokeWidth=0, opacity=0.85)
    return filled + validation.mark_point(size=size, stroke=style.VALIDATION, strokeWidth=1.5, opacity=0.9)


def get_validation_mask(split: Split) -> list[bool]:
    """Return whether each row of `split.X` is a validation row."""
    return [False] * len(split.y_train) + [True] * len(split.y_valid)


def get_scatter_entries(t: Translator, split: Split) -> list[LegendEntry]:
    """Return the legend entries for the kinds of row that `split` has."""
    training = LegendEntry(t.format_plain("scores.training"), style.TRAINING, style.TRAINING)
    return [training, LegendEntry(t.format_plain("scores.validation"), style.VALIDATION)][
        : 2 if split.options.holdout_percent else 1
    ]
