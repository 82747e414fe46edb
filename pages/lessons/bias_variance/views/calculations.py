"""The parts of Work it out that the views share."""

from collections.abc import Iterable
from itertools import islice

import streamlit as st

from core.bias_variance.decomposition import PointDecomposition
from core.bias_variance.simulation import SET_COUNT
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.ui import tabs

TABLE_ROW_COUNT = 6


def format_first_values(t: Translator, values: Iterable[float], spec: str) -> list[str]:
    """Return the first `TABLE_ROW_COUNT` of `values` in the format `spec`."""
    return t.format_numbers(islice(values, TABLE_ROW_COUNT), spec)


def render_point_decomposition(t: Translator, point: PointDecomposition) -> None:
    """Render the steps from the predictions of `point` to its expected error."""
    parts, spec = point.decomposition, point.mean.format_spec
    left, right = st.columns([2, 3], gap="large")
    with left:
        note = t(
            "calculation.predictions_note",
            set_count=SET_COUNT,
            n=TABLE_ROW_COUNT,
            true_value=point.true_value,
        )
        tabs.render_step(t, t("calculation.predictions", x=point.x), note)
        tabs.render_table(
            {
                t.format_plain("calculation.sample"): [str(i + 1) for i in range(TABLE_ROW_COUNT)],
                Markdown(r"$\hat y$"): format_first_values(t, point.predictions, spec),
                Markdown(r"$\hat y - \bar f$"): format_first_values(t, point.deviations, spec),
            }
        )
    with right:
        tabs.render_step(t, t("calculation.bias"), t("calculation.bias_note"), point.mean, point.bias)
        tabs.render_step(t, t("calculation.variance"), t("calculation.variance_note"), parts.variance)
    tabs.render_step(
        t, t("calculation.sum"), t("calculation.sum_note"), parts.squared_bias, parts.noise, parts.error
    )
    tabs.render_step(t, t("calculation.check"), t("calculation.check_note"), point.direct_error)
