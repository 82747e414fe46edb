"""The view `read`: one row's decision path, the tree as rules, and the feature importances."""

from functools import partial
from typing import Any

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.model_selection.course_split import is_course_split
from core.model_selection.splits import Split
from core.parameters import DATASET_PARAMS, ChoiceParameter
from core.tree import sklearn_tree
from core.tree.nodes import Node
from core.tree.sklearn_tree import CRITERION, DEPTH, MIN_LEAF, TIE_SEED, DepthFits
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.tree import codegen, labels
from pages.lessons.tree.charts.interpretation import (
    build_decision_path_chart,
    build_importance_chart,
    build_path_signals,
)
from pages.lessons.tree.views import calculation, model_controls, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment

MAX_LISTED_CONDITIONS = 3  # for a longer path, the sentence gives only their number


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        requirements = DatasetRequirements(model_controls.SUPPORTED_TASKS)
        selection = data_selector.select_dataset(t, requirements, default="penguins")
        features = data_selector.select_features(t, selection)
        upload_rows = sklearn_tree.get_upload_row_limit(len(features))
        split = data_selector.select_split(t, selection, features, upload_rows=upload_rows)
        # The depth keeps its default here, so that results cached on `base_config` serve every depth.
        tie_seed_parameter = sklearn_tree.get_tie_seed_parameter(split)
        base_config = model_controls.select_config(t, split, CRITERION, MIN_LEAF, tie_seed_parameter)

    def render_fragment() -> None:
        depth = query_state.get_param(DEPTH)
        config = base_config.with_params(depth=depth)
        fits = call_cached(sklearn_tree.fit_depth_range, base_config, split)
        tree = fits.trees[depth]

        with figure.create_frame():
            left, right = figure.create_columns(5, 2)
            with left:
                figure.render_chart(call_cached(build_decision_path_chart, t, fits))
            with right:
                row_index = _select_row_index(t, split)
                figure.render_chart(call_cached(build_importance_chart, t, fits))
            path_signals = call_cached(build_path_signals, t, fits, row_index)
            metrics = partial(summary.build_depth_metrics, t, fits)
            figure.render_footer(t, LiveControls([DEPTH], extra_signals=path_signals), metrics)
        leaf = tree.get_path_nodes(fits.get_decision_path(depth, row_index))[-1]
        figure.render_sentence(
            _format_prediction_sentence(t, fits, tree, leaf, row_index),
            _format_root_tie(t, fits, tree),
            t("diagnosis.course_split") if is_course_split(split) else "",
        )

        def render_calculation() -> None:
            _render_path_step(t, split, tree, leaf, row_index)
            tabs.render_step(t, t("read.rules_title"), t("read.rules_note"))
            st.code("\n".join(labels.format_decision_rules(t, split, tree)), language=None, wrap_lines=True)
            _render_importance_step(t, fits, depth)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_interpretation_cells(t, config, split, row_index),
            get_facts=lambda: _get_facts(fits, depth),
        )

    return render_fragment


def _select_row_index(t: Translator, split: Split) -> int:
    """Render the choice of a validation row of `split`, numbered from 1, and return its index."""
    row_labels = {
        str(row_index + 1): t.format_plain(
            "read.row_option", row=row_index + 1, actual=labels.format_target_value(t, split, actual)
        )
        for row_index, actual in split.y_valid.sort_index().items()
    }
    parameter = ChoiceParameter("row", next(iter(row_labels)), tuple(row_labels), depends_on=DATASET_PARAMS)
    row_number = controls.render_control(t, parameter, option_labels=row_labels, label_visibility="collapsed")
    return int(row_number) - 1


def _format_prediction_sentence(
    t: Translator, fits: DepthFits, tree: Node, leaf: Node, row_index: int
) -> str:
    """Return the sentence on how row `row_index` reaches `leaf` of `tree`, and whether that is correct."""
    split = fits.split
    conditions = labels.format_path_conditions(t, split, tree, leaf)
    if not conditions:
        return t("no_split")
    if len(conditions) <= MAX_LISTED_CONDITIONS and not fits.find_tied_splits(tree):
        path = t("read.path_conditions", conditions=escape_markdown(t.join_items(conditions)))
    else:
        path = t("read.path_length", condition_count=len(conditions))
    prediction, actual = leaf.group.prediction, split.y_valid[row_index]
    return t(
        "read.correct" if prediction == actual else "read.incorrect",
        row=row_index + 1,
        path=path,
        prediction=labels.format_target_value(t, split, prediction),
        actual=labels.format_target_value(t, split, actual),
    )


def _format_root_tie(t: Translator, fits: DepthFits, tree: Node) -> str:
    """Return a sentence on a rule that ties with that of the root of `tree`, or ""."""
    tied_rules = fits.find_tied_splits(tree)
    if not tied_rules:
        return ""
    return t(
        "read.root_tie",
        rule=labels.format_rule(t, fits.split, tree.rule),
        tied_rule=labels.format_rule(t, fits.split, tied_rules[0]),
    )


def _render_path_step(t: Translator, split: Split, tree: Node, leaf: Node, row_index: int) -> None:
    """Render each test on the path of row `row_index` to `leaf` of `tree`, then the leaf's counts."""
    ancestors = tree.get_path_nodes(leaf.path)[:-1]
    rules = [node.threshold_rule for node in ancestors]
    tabs.render_step(t, t("read.path_title", row=row_index + 1))
    tabs.render_table(
        {
            t.format_plain("read.rule_column"): [f"{labels.format_rule(t, split, rule)}?" for rule in rules],
            t.format_plain("read.value_column"): [
                labels.format_tested_value(t, split, node, row_index) for node in ancestors
            ],
            t.format_plain("read.branch_column"): [
                labels.format_branch(t, split, node, branch_index)
                for node, branch_index in zip(ancestors, leaf.path, strict=True)
            ],
        }
    )
    # The estimator's path uses float32 values, so it can differ for a row that lies on a threshold.
    float64_path = tuple(
        int(rule.get_branch_indices(split.X_valid.loc[row_index, rule.feature])) for rule in rules
    )
    if float64_path != leaf.path:
        st.markdown(t("read.on_threshold"))
    calculation.render_count_table(t, split, [(t.format_plain("read.leaf_rows"), leaf.group)])


def _render_importance_step(t: Translator, fits: DepthFits, depth: int) -> None:
    """Render the calculation of the highest importance at `depth`, then a table of all importances."""
    split, importances = fits.split, fits.get_importances(depth)
    top_column = next(iter(importances))
    tabs.render_step(
        t,
        t("read.importance_title"),
        t("read.importance_note", feature=t.get_feature_label(split, top_column)),
        sklearn_tree.explain_importance(fits.trees[depth], top_column, fits.config["criterion"]),
    )
    tabs.render_table(
        {
            t.format_plain("feature_column"): [t.get_feature_label(split, column) for column in importances],
            t.format_plain("symbols.importance"): t.format_numbers(importances.values(), ".1%"),
        }
    )


def _get_facts(fits: DepthFits, depth: int) -> dict[str, Any]:
    """Return the facts of `depth`, plus the top feature's importance and its minimum over all tie seeds."""
    top_column, importance = next(iter(fits.get_importances(depth).items()))
    configs = (fits.config.with_params(depth=depth, tie_seed=seed) for seed in TIE_SEED.slider_values)
    min_importance = min(
        call_cached(sklearn_tree.compute_importance, config, fits.split, top_column) for config in configs
    )
    return summary.get_depth_facts(fits, depth) | {"importance": importance, "min_importance": min_importance}
