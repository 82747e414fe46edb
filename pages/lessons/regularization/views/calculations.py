"""The parts of Work it out that the views share: the weights, a sum over the rows, and the objective."""

from itertools import islice
from typing import Any

import streamlit as st

from core.estimators import ModelConfig
from core.regularization.coefficient_path import CoefficientPath
from core.regularization.penalties import RIDGE, explain_objective
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.lessons.regularization.labels import get_weight_labels
from pages.lessons.regularization.views.sidebar import DEFAULT_ROW_COUNT
from pages.ui import tabs

MAX_TABLE_ROWS = DEFAULT_ROW_COUNT  # so that a sample of the default size is listed in full


def render_weight_table(t: Translator, path: CoefficientPath, value: float) -> None:
    """Render the weights of `path` at `value`."""
    design = path.design
    labels = [Markdown(label) if design.degree else label for label in get_weight_labels(t, design)]
    tabs.render_table(
        [
            (t.format_plain("calculation.column"), labels),
            (Markdown("$w_j$"), t.format_numbers(path.get_weights(value), ".6g")),
        ]
    )


def render_sum_table(t: Translator, columns: dict[str, Any]) -> None:
    """Render `columns`, which are arrays over the training rows, and the sum of the last one."""
    *_, terms = columns.values()
    totals = {}
    if (omitted_count := len(terms) - MAX_TABLE_ROWS) > 0:
        totals[t.format_plain("calculation.more_rows", n=omitted_count)] = terms[MAX_TABLE_ROWS:].sum()
    totals[t.format_plain("calculation.sum")] = terms.sum()
    rows = [
        t.format_numbers(row, ".6g") for row in islice(zip(*columns.values(), strict=True), MAX_TABLE_ROWS)
    ]
    empty_cells = [""] * (len(columns) - 2)
    rows += [[label, *empty_cells, t.format_number(total, ".6g")] for label, total in totals.items()]
    with st.expander(t("calculation.rows", n=len(terms)), key="sum"):
        tabs.render_table([(Markdown(title), [row[i] for row in rows]) for i, title in enumerate(columns)])


def render_objective(t: Translator, path: CoefficientPath, config: ModelConfig) -> None:
    """Render the weights of `path` at the α of `config`, their penalty, their loss and the total."""
    design, weights = path.design, path.get_weights(config["alpha"])
    y, residuals = design.y, design.compute_residuals(weights)
    objective = explain_objective(config, residuals, weights)
    left, right = st.columns([2, 3], gap="large")
    with left:
        weights_note = t("calculation.powers" if design.degree else "calculation.features")
        tabs.render_step(t, t("calculation.weights"), weights_note)
        render_weight_table(t, path, config["alpha"])
    with right:
        penalty_note = t(f"calculation.penalty_note.{config.model.id}")
        tabs.render_step(t, t("calculation.penalty"), penalty_note, *objective.weight_sums, objective.penalty)
        loss_key = (
            "calculation.summed_loss_note" if config.model is RIDGE else "calculation.averaged_loss_note"
        )
        tabs.render_step(t, t("calculation.loss"), t(loss_key), objective.loss)
        render_sum_table(t, {"y": y, "ŷ": y - residuals, "y − ŷ": residuals, "(y − ŷ)²": residuals**2})
        tabs.render_step(t, t("calculation.total"), t("calculation.total_note"), objective.total)
