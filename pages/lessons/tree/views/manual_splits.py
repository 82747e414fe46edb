"""The view `build`: the user selects a leaf and a feature, drags the threshold, and applies the split."""

from functools import partial

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.model_selection.splits import Split
from core.parameters import ChoiceParameter
from core.tree import manual_tree
from core.tree.manual_tree import AXIS, MAX_SPLIT_COUNT, TREE, BestSplits, LeafSplit, LeafSplits
from core.tree.nodes import Node, NodePath
from core.tree.sklearn_tree import CRITERION
from pages.i18n.translator import Translator
from pages.lessons.tree import codegen, labels
from pages.lessons.tree.charts.manual_splits import (
    ThresholdPreview,
    build_diagram_chart,
    build_gain_chart,
    build_partition_chart,
    build_threshold_preview,
)
from pages.lessons.tree.views import calculation, class_trees, model_controls, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components import action_button
from pages.ui.components.live_controls import LiveControls
from pages.ui.stylesheets import inject_lesson_stylesheet
from pages.ui.view_runner import Fragment

UPLOAD_ROW_COUNT = 10_000  # the browser counts the training rows on each side during a drag


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        requirements = DatasetRequirements(model_controls.SUPPORTED_TASKS, min_numeric=2)
        selection = data_selector.select_dataset(
            t, requirements, default="wine", drawing_task="classification"
        )
        features = data_selector.select_two_features(t, selection)
        split = data_selector.select_split(t, selection, features, upload_rows=UPLOAD_ROW_COUNT)
        criterion = model_controls.select_config(t, split, CRITERION)["criterion"]
    inject_lesson_stylesheet("tree")
    if render_class_work := class_trees.connect_room(t, split):
        return render_class_work

    def render_fragment() -> None:
        leaf_splits = query_state.get_param(TREE)
        tree = call_cached(manual_tree.build_tree, split, leaf_splits)
        leaf_count = len(tree.leaves)
        manual_fit = call_cached(manual_tree.evaluate_tree, split, tree)
        reference_fit = call_cached(manual_tree.evaluate_reference_tree, split, criterion, leaf_count)

        with figure.create_frame():
            toolbar = st.container(key="tree-toolbar", horizontal=True, gap="xxsmall")
            with toolbar:
                leaf = _select_leaf(t, tree, criterion)
                axis = _select_axis(t, split)
            preview = call_cached(build_threshold_preview, t, split, leaf, axis, criterion)
            best_splits = call_cached(manual_tree.find_best_leaf_splits, split, leaf, criterion)
            threshold_parameter = preview.threshold_parameter
            candidate = manual_tree.split_leaf(split, leaf, axis, query_state.get_param(threshold_parameter))
            with toolbar:
                applied_splits = manual_tree.get_applied_splits(tree, leaf_splits)
                is_separating = bool(candidate.children)
                _render_buttons(t, applied_splits, preview, best_splits, is_separating=is_separating)
            left, middle, right = figure.create_columns(9, 7, 8)
            with left:
                figure.render_drawable_chart(call_cached(build_partition_chart, t, tree, preview))
            with middle:
                max_gain = best_splits.gain.value if best_splits else 0.0
                figure.render_chart(call_cached(build_gain_chart, t, preview, max_gain), key="gains")
            with right:
                figure.render_chart(call_cached(build_diagram_chart, t, split, tree, leaf))
            metrics = summary.build_metrics(
                t,
                split,
                training=manual_fit.training,
                validation=manual_fit.validation,
                reference=reference_fit.validation,
            )
            figure.render_footer(t, LiveControls([threshold_parameter], [threshold_parameter]), metrics)
        facts = {
            "manual_score": manual_fit.training,
            "reference_score": reference_fit.training,
            "leaf_count": leaf_count,
        }
        figure.render_sentence(
            _format_gain_sentence(t, tree, candidate, best_splits, criterion),
            t("build.score_comparison", **facts)
            if tree.children
            else _format_instruction(t, candidate, best_splits, criterion),
        )

        def render_calculation() -> None:
            controls.render_number_input(t, threshold_parameter, width=260)
            if candidate.children:
                calculation.render_gain_steps(t, split, tree, candidate, criterion)
            else:
                st.markdown(t("build.empty_child"))

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_manual_tree_cells(
                t, split, tree, manual_tree.build_reference_step(split, criterion, leaf_count)
            ),
            get_facts=lambda: facts,
        )

    return render_fragment


def _serialize_leaf(path: NodePath) -> str:
    """Return the value of the parameter `leaf` that selects the leaf at `path`."""
    return manual_tree.serialize_path(path) or "root"


def _select_leaf(t: Translator, tree: Node, criterion: str) -> Node:
    """Render the choice of a leaf of `tree`, by default the most impure in `criterion`, and return it."""
    leaves = {_serialize_leaf(leaf.path): leaf for leaf in tree.leaves}
    option_labels = {
        option: t.format_plain(
            "build.leaf_option", number=number, summary=labels.format_group_summary(t, leaf.group)
        )
        for number, (option, leaf) in enumerate(leaves.items(), start=1)
    }
    default = _serialize_leaf(manual_tree.find_max_impurity_leaf(tree, criterion).path)
    parameter = ChoiceParameter("leaf", default, tuple(leaves), depends_on=manual_tree.LEAF_DEPENDENCIES)
    option = controls.render_control(t, parameter, option_labels=option_labels, label_visibility="collapsed")
    # The default leaf follows the criterion and the points, but a threshold belongs to one leaf.
    if tree.children and "cut" in query_state.get_raw_params():
        query_state.sync_params({parameter.name: option})
    return leaves[option]


def _select_axis(t: Translator, split: Split) -> str:
    """Render the choice between the two features of `split`, and return the selected one's axis."""
    option_labels = {
        axis: t.get_feature_label(split, manual_tree.get_axis_feature(split, axis)) for axis in AXIS.options
    }
    return controls.render_control(t, AXIS, option_labels=option_labels, label_visibility="collapsed")


def _to_query_params(leaf_split: LeafSplit) -> dict[str, str]:
    """Return the query parameters that select the leaf, axis and threshold of `leaf_split`."""
    return {
        "leaf": _serialize_leaf(leaf_split.leaf_path),
        "axis": leaf_split.axis,
        "cut": repr(leaf_split.threshold),
    }


def _render_buttons(
    t: Translator,
    applied_splits: LeafSplits,
    preview: ThresholdPreview,
    best_splits: BestSplits | None,
    *,
    is_separating: bool,
) -> None:
    """Render Split, Hint and Undo. `is_separating` says whether the threshold has rows on both sides."""

    def apply_split() -> None:
        # Read the threshold again, because it may have changed since the button was rendered.
        threshold = query_state.get_param(preview.threshold_parameter)
        query_state.set_param(TREE, (*applied_splits, LeafSplit(preview.leaf.path, preview.axis, threshold)))

    def select_best_split() -> None:
        if best_splits:
            query_state.update_params(_to_query_params(best_splits.leaf_splits[0]))

    def undo_split() -> None:
        tree_text = TREE.serialize(applied_splits[:-1]) or None
        query_state.update_params({TREE.name: tree_text, **_to_query_params(applied_splits[-1])})

    can_split = is_separating and len(applied_splits) < MAX_SPLIT_COUNT
    with st.container(key="tree-buttons", horizontal=True, gap="xxsmall", wrap=False):
        button = partial(action_button.render_button, state_param=TREE.name, width="stretch")
        button(t("build.split"), "split", on_click=apply_split, disabled=not can_split, type="primary")
        button(t("build.best"), "best", on_click=select_best_split, disabled=not best_splits)
        button(t("build.undo"), "undo", on_click=undo_split, disabled=not applied_splits)


def _format_gain_sentence(
    t: Translator, tree: Node, candidate: Node, best_splits: BestSplits | None, criterion: str
) -> str:
    """Return the sentence that compares `candidate` with `best_splits`, or says why it cannot be applied."""
    if len(tree.internal_nodes) >= MAX_SPLIT_COUNT:
        return t("build.split_limit", max_split_count=MAX_SPLIT_COUNT)
    if not best_splits:
        return t("build.pure_leaf" if candidate.group.is_pure else "build.identical_rows")
    if not candidate.children:
        return t("build.empty_child")
    split_gain = candidate.compute_gain(criterion)
    if not split_gain.is_at_least(best_splits.gain):
        return t("build.suboptimal", gain=split_gain.gain, max_gain=best_splits.gain.gain)
    if tie_count := len(best_splits.leaf_splits) - 1:
        return t("build.tied", gain=split_gain.gain, tie_count=tie_count)
    return t("build.optimal", gain=split_gain.gain)


def _format_instruction(
    t: Translator, candidate: Node, best_splits: BestSplits | None, criterion: str
) -> str:
    """Return what to do before the first split: apply `candidate` if it is optimal, or else drag it."""
    if not best_splits:
        return ""
    is_optimal = bool(candidate.children) and candidate.compute_gain(criterion).is_at_least(best_splits.gain)
    return t("build.split_instruction" if is_optimal else "build.drag_instruction")
