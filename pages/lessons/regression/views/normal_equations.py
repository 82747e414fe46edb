"""The view `exact`: the normal equations, and a collinear column that makes them singular."""

from dataclasses import replace

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.exceptions import DataError
from core.model_selection.splits import Split
from core.parameters import DATASET_PARAMS, ChoiceParameter, MultiChoiceParameter
from core.regression import normal_equations
from core.regression.linear_fit import SINGULAR_THRESHOLD, LinearFit
from core.regression.normal_equations import CM_PER_INCH, INCHES, NormalEquations
from core.tables.size_limits import MAX_ROWS
from pages.i18n.translator import Translator
from pages.lessons.regression import codegen
from pages.lessons.regression.charts.matrices import build_matrix_chart
from pages.lessons.regression.charts.weight_stability import build_stability_chart
from pages.lessons.regression.views import score_display
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

# The dataset with lengths in centimeters has a class as its target, so classification datasets qualify too.
REQUIREMENTS = DatasetRequirements(("regression", "classification"), min_numeric=1, min_rows=2)
DEFAULT_ROW_COUNT = 20
UPLOAD_ROW_COUNT = 20_000  # all systems and their refits are solved within a second
LARGE_PROBLEM_SIZES = ((10_000, 100), (1_000_000, 100_000))  # row and weight counts for the table of costs


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the system that `inches` selects."""
    with st.sidebar:
        split = _select_split(t)

    def render_fragment() -> None:
        systems, inches = call_cached(normal_equations.build_systems, split), query_state.get_param(INCHES)
        system = systems[inches]
        fit = system.fit

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                figure.render_chart(call_cached(build_matrix_chart, t, systems))
            with right:
                figure.render_chart(call_cached(build_stability_chart, t, systems, _get_labels(t, split)))
            rounded = [t.format_plain("exact.rounded_copy", n=n) for n in range(1, INCHES.high)]
            captions = [t.format_plain("exact.no_copy"), *rounded, t.format_plain("exact.exact_copy")]
            live_controls = LiveControls([INCHES], captions={INCHES.name: captions})
            figure.render_footer(
                t, live_controls, lambda inches: _build_metrics(t, split, systems[inches].fit)
            )
        facts = score_display.build_facts(split, fit.scores) | {
            "weight_count": fit.weight_count,
            "first_weight": system.w[1],
            "copy_weight": system.w[-1],
            "original_weight": systems[0].w[1],
            "combined_weight": normal_equations.explain_combined_weight(system),
            "original_rmse": systems[0].fit.scores.training.rmse,
        }
        figure.render_sentence(t(f"exact.{normal_equations.diagnose_conditioning(systems, inches)}", **facts))
        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, system, inches),
            build_cells=lambda: codegen.build_normal_equations_cells(t, fit, inches),
            get_facts=lambda: facts,
        )

    return render_fragment


def _select_split(t: Translator) -> Split:
    selection = data_selector.select_dataset(t, REQUIREMENTS, default="iris")
    dataset = selection.dataset
    labels = {name: t.get_column_label(dataset, name) for name in dataset.numeric_features}
    with selection.feature_container:
        if dataset.task == "classification":
            if len(labels) < 2:
                raise DataError("no_features")
            target_parameter = ChoiceParameter(
                "target",
                dataset.numeric_features[:3][-1],
                dataset.numeric_features,
                depends_on=DATASET_PARAMS,
            )
            target = controls.render_control(t, target_parameter, option_labels=labels)
            dataset = call_cached(normal_equations.to_regression_dataset, dataset, target)
        columns_parameter = MultiChoiceParameter(
            "columns",
            dataset.numeric_features[:1],
            dataset.numeric_features,
            depends_on=DATASET_PARAMS,
        )
        features = controls.render_control(t, columns_parameter, option_labels=labels)
    return data_selector.select_split(
        t,
        replace(selection, dataset=dataset),
        features,
        percent_parameter=None,
        default_rows=DEFAULT_ROW_COUNT,
        max_rows=MAX_ROWS,
        upload_rows=UPLOAD_ROW_COUNT,
    )


def _get_labels(t: Translator, split: Split) -> tuple[str, ...]:
    """Return the labels of the features of `split`, then that of the first feature's copy in inches."""
    labels = [t.get_column_label(split.dataset, feature) for feature in split.features]
    if "(cm)" in labels[0]:
        return *labels, labels[0].replace("(cm)", t.format_plain("exact.unit"))
    return *labels, f"{labels[0]} / {t.format_exact(CM_PER_INCH)}"


def _build_metrics(t: Translator, split: Split, fit: LinearFit) -> list[Metric]:
    target = split.dataset.target
    condition_text = (
        t.format_number(fit.condition_number, ".0f")
        if fit.condition_number < SINGULAR_THRESHOLD
        else t.format_plain("metrics.infinite")
    )
    return [
        Metric(t("metrics.condition"), condition_text, t("metric_help.condition"), subject=target),
        *score_display.build_metrics(t, split, fit.scores, "rmse", subject=target),
    ]


def _render_calculation(t: Translator, system: NormalEquations, inches: int) -> None:
    row_count, weight_count = len(system.y), system.fit.weight_count
    xty_entry = [normal_equations.explain_xty_entry(system)] if row_count <= DEFAULT_ROW_COUNT else []
    tabs.render_step(t, t("calculation.matrices"), t("calculation.matrices_note"), *xty_entry)

    if system.is_singular:
        note = t("calculation.no_inverse")
    else:
        note = t("calculation.two_equations" if weight_count == 2 else "calculation.check_solution")
    solution = normal_equations.explain_solution(system)
    tabs.render_step(t, t("calculation.solve"), f"{t('calculation.solve_note')} {note}", *solution)

    combined_weight = [normal_equations.explain_combined_weight(system)] if inches else []
    copy_note = t("calculation.collinearity_note", cm_per_inch=CM_PER_INCH)
    tabs.render_step(t, t("calculation.collinearity"), copy_note, *combined_weight)

    tabs.render_step(t, t("calculation.cost"), t("calculation.cost_note"))
    sizes = [(row_count, weight_count), *LARGE_PROBLEM_SIZES]
    rows = [(*size, *normal_equations.estimate_multiplications(*size)) for size in sizes]
    titles = (t.format_plain(f"calculation.cost_{name}") for name in ("rows", "weights", "formula", "step"))
    tabs.render_table(
        [(title, [t.format_number(row[i], ".0f") for row in rows]) for i, title in enumerate(titles)]
    )
    st.markdown(t("calculation.descent"))
