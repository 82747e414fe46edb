"""Known structure on a real table: naive Bayes."""

from functools import partial
from typing import Any

import streamlit as st

from core.belief_networks import naive_bayes
from core.belief_networks.known_structure import PSEUDO_COUNT
from core.belief_networks.naive_bayes import Evidence, NaiveBayesFit
from core.datasets.catalog import DatasetRequirements
from core.model_selection.splits import Split
from core.parameters import DATASET_PARAMS, ChoiceParameter
from core.tree.id3 import get_usable_features
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.belief_networks import codegen
from pages.lessons.belief_networks.charts.naive_bayes import (
    MAX_BARS,
    build_accuracy_chart,
    build_class_posterior_chart,
    build_naive_bayes_chart,
    is_diagram_truncated,
)
from pages.lessons.belief_networks.views.metrics import build_metrics
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

NETWORK_ID = "naive"  # the value of the parameter `net` that selects this view
DEFAULT_TENNIS_EVIDENCE = {"outlook": "sunny", "temperature": "cool", "humidity": "high", "wind": "strong"}
UNOBSERVED = "0"
UPLOAD_CELL_COUNT = 400_000  # rows × features that are fitted within a second


def _select_evidence(t: Translator, model: NaiveBayesFit) -> Evidence:
    """Render a select box for each feature of `model`, and return the evidence.

    The URL holds the 1-based index of the category, or `UNOBSERVED`.
    """
    dataset, evidence = model.split.dataset, []
    for feature in model.split.features:
        categories = model.categories[feature]
        option_labels = {UNOBSERVED: t.format_plain("annotations.unknown")} | {
            str(i): t.get_value_label(dataset, category) for i, category in enumerate(categories, 1)
        }
        default = categories.index(DEFAULT_TENNIS_EVIDENCE[feature]) + 1 if dataset.id == "tennis" else 1
        name = f"e{dataset.features.index(feature) + 1}"
        parameter = ChoiceParameter(name, str(default), tuple(option_labels), depends_on=DATASET_PARAMS)
        label = t("naive.evidence", feature=t.get_column_label(dataset, feature))
        selected = controls.render_control(t, parameter, option_labels=option_labels, label=label)
        if selected != UNOBSERVED:
            evidence.append((feature, int(selected) - 1))
    return tuple(evidence)


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        selection = data_selector.select_dataset(
            t, DatasetRequirements(("classification",), min_categorical=1, min_rows=2), default="tennis"
        )
        candidates = call_cached(get_usable_features, selection.dataset)
        features = data_selector.select_features(t, selection, candidates)
        upload_rows = UPLOAD_CELL_COUNT // max(2, len(features))
        split = data_selector.select_split(t, selection, features, upload_rows=upload_rows)
        pseudo_count = controls.render_control(t, PSEUDO_COUNT)
        model = call_cached(naive_bayes.fit_naive_bayes, split, pseudo_count)
        evidence = _select_evidence(t, model)

    def render_fragment() -> None:
        example_count_parameter = naive_bayes.get_example_count_parameter(split)
        example_count = int(query_state.get_param(example_count_parameter))
        classes, facts = model.categories[model.target], _get_facts(t, split, model, evidence, example_count)

        with figure.create_frame():
            left, right = figure.create_columns(8, 5)
            with left:
                figure.render_chart(call_cached(build_naive_bayes_chart, t, model, evidence))
            with right:
                posterior_chart = call_cached(build_class_posterior_chart, t, model, evidence)
                figure.render_chart(posterior_chart, height=50 + 19 * min(len(classes), MAX_BARS))
                figure.render_chart(call_cached(build_accuracy_chart, t, model))
            metrics = partial(_build_metrics, t, split, model, evidence)
            figure.render_footer(t, LiveControls([example_count_parameter]), metrics)
        figure.render_sentence(
            t("known.unseen") if facts["posterior"] is None else t("naive.prediction", **facts),
            t("naive.truncated" if is_diagram_truncated(model) else "naive.assumption"),
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, model, example_count, evidence),
            build_cells=lambda: codegen.build_naive_bayes_cells(
                t, model, example_count, pseudo_count, evidence
            ),
            get_facts=lambda: facts,
        )

    return render_fragment


def _render_calculation(t: Translator, model: NaiveBayesFit, example_count: int, evidence: Evidence) -> None:
    dataset = model.split.dataset
    definitions = [
        f"$y_{{{i}}}$: {escape_markdown(t.get_value_label(dataset, name))}"
        for i, name in enumerate(model.categories[model.target], 1)
    ]
    for i, (feature, category_index) in enumerate(evidence, 1):
        category_label = t.get_value_label(dataset, model.categories[feature][category_index])
        observation = f"{t.get_column_label(dataset, feature)} = {category_label}"
        definitions.append(f"$x_{{{i}}}$: {escape_markdown(observation)}")
    *products, posterior = naive_bayes.explain_prediction(model, example_count, evidence)
    note = f"{t('calculation.products_note')} {'; '.join(definitions)}."
    tabs.render_step(t, t("calculation.products"), note, *products)
    tabs.render_step(t, t("calculation.class_posterior"), t("calculation.class_posterior_note"), posterior)


def _get_facts(
    t: Translator, split: Split, model: NaiveBayesFit, evidence: Evidence, example_count: int
) -> dict[str, Any]:
    predicted_index = model.predict_class(example_count, evidence)
    return {
        "prior": model.compute_posteriors(example_count, ())[predicted_index],
        "posterior": model.compute_posteriors(example_count, evidence)[predicted_index],
        "example_count": example_count,
        "predicted_class": t.get_value_label(split.dataset, model.categories[model.target][predicted_index]),
        "row_count": len(model.evaluation_rows[model.target]),
        "target": t.get_column_label(split.dataset, model.target),
    }


def _build_metrics(
    t: Translator, split: Split, model: NaiveBayesFit, evidence: Evidence, slider_value: float
) -> list[Metric]:
    facts = _get_facts(t, split, model, evidence, int(slider_value))
    scores = {
        "prior": facts["prior"],
        "posterior": facts["posterior"],
        "validation" if split.options.holdout_percent else "all_rows": model.compute_accuracy(
            int(slider_value)
        ),
        "baseline": split.baseline_score.value,
    }
    return build_metrics(t, "naive", scores, ".1%", facts, subject=NETWORK_ID)
