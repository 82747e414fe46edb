"""The steps of Work it out that the tree views share: from a split's class counts to its gain."""

from collections.abc import Sequence

import streamlit as st

from core.model_selection.splits import Split
from core.tree.impurity import RowGroup
from core.tree.nodes import Node
from pages.i18n.latex import format_equation
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.tree import labels
from pages.ui import tabs


def render_count_table(t: Translator, split: Split, named_groups: Sequence[tuple[str, RowGroup]]) -> None:
    """Render the row count, class counts and prediction of each of `named_groups`, subsets of `split`."""
    names, groups = zip(*named_groups, strict=True)
    class_columns = [
        (t.get_value_label(split.dataset, label), [str(group.class_counts[index]) for group in groups])
        for index, label in enumerate(split.dataset.classes)
    ]
    predictions = [labels.format_target_value(t, split, group.prediction) for group in groups]
    tabs.render_table(
        [
            ("", names),
            (t.format_plain("calculation.row_count_column"), [str(len(group)) for group in groups]),
            *class_columns,
            (t.format_plain("calculation.prediction_column"), predictions),
        ]
    )
    if any(group.has_tied_classes for group in groups):
        st.markdown(t("calculation.class_tie"))


def _format_node_note(t: Translator, split: Split, tree: Node, node: Node) -> str:
    """Return the sentence that says which training rows reach `node` of `tree`."""
    conditions = labels.format_path_conditions(t, split, tree, node)
    if not conditions:
        return t("calculation.root_note")
    return t("calculation.node_note", conditions=escape_markdown(t.join_items(conditions)))


def render_gain_steps(t: Translator, split: Split, tree: Node, node: Node, criterion: str) -> None:
    """Render the counts, impurities and gain in `criterion` of `node`, whose path is in `tree` on `split`."""
    split_gain = node.compute_gain(criterion)
    conditions = [labels.format_branch_condition(t, split, node, i) for i in range(len(node.children))]
    named_children = [
        (t.format_plain("calculation.child", number=i + 1, condition=conditions[i]), child.group)
        for i, child in enumerate(node.children)
    ]
    tabs.render_step(t, t("calculation.count_title"), _format_node_note(t, split, tree, node))
    render_count_table(t, split, [(t.format_plain("calculation.parent"), node.group), *named_children])
    tabs.render_step(t, t("calculation.parent_title"), t(f"calculation.{criterion}"), split_gain.parent)
    tabs.render_step(t, t("calculation.children_title"))
    for condition, impurity in zip(conditions, split_gain.children, strict=True):
        st.markdown(f"{escape_markdown(condition)}: &ensp; {format_equation(t, impurity)}")
    tabs.render_step(
        t, t("calculation.gain_title"), t("calculation.gain_note"), split_gain.weighted, split_gain.gain
    )
