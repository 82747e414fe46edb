"""A tree's split rules, conditions and predictions as plain text."""

from core.model_selection.splits import Split
from core.tree.impurity import RowGroup
from core.tree.nodes import CategoricalSplit, Node, SplitRule
from pages.i18n.translator import Translator

NEGATED_OPERATORS = {"≤": ">", "≠": "="}


def format_rule_parts(t: Translator, split: Split, rule: SplitRule | None) -> tuple[str, str]:
    """Return the label of the feature of `split` that `rule` tests, and its comparison, such as "≤ 2.45".

    A categorical split has no comparison. On a one-hot column, "≤ 0.5" is written as "≠ category".
    """
    if rule is None:
        return "", ""
    feature, category = split.get_source_feature(rule.feature)
    feature_label = t.get_column_label(split.dataset, feature)
    if isinstance(rule, CategoricalSplit):
        return feature_label, ""
    if category is None:
        return feature_label, f"≤ {t.format_exact(rule.threshold)}"
    return feature_label, f"≠ {t.get_value_label(split.dataset, category)}"


def format_rule(t: Translator, split: Split, rule: SplitRule | None) -> str:
    """Return `rule` on the features of `split` as one string, such as "Petal length ≤ 2.45"."""
    return " ".join(format_rule_parts(t, split, rule)).strip()


def format_branch(t: Translator, split: Split, node: Node, branch_index: int) -> str:
    """Return the label of branch `branch_index` of `node`: a category of `split`, or yes or no."""
    if isinstance(node.rule, CategoricalSplit):
        return t.get_value_label(split.dataset, node.rule.categories[branch_index])
    return t.format_plain("no" if branch_index else "yes")


def format_branch_condition(t: Translator, split: Split, node: Node, branch_index: int) -> str:
    """Return the condition that the rows of `split` in branch `branch_index` of `node` satisfy."""
    feature_label, comparison = format_rule_parts(t, split, node.rule)
    if not comparison:
        return f"{feature_label} = {format_branch(t, split, node, branch_index)}"
    negated_comparison = NEGATED_OPERATORS[comparison[0]] + comparison[1:]
    return f"{feature_label} {negated_comparison if branch_index else comparison}"


def format_path_conditions(t: Translator, split: Split, tree: Node, node: Node) -> list[str]:
    """Return the conditions that a row of `split` satisfies from the root of `tree` to `node`."""
    branches = zip(tree.get_path_nodes(node.path), node.path, strict=False)
    return [format_branch_condition(t, split, ancestor, index) for ancestor, index in branches]


def format_tested_value(t: Translator, split: Split, node: Node, row_index: int) -> str:
    """Return the value that row `row_index` of `split` has in the feature that `node` tests."""
    feature, category = split.get_source_feature(node.threshold_rule.feature)
    value = split.dataset.frame.loc[row_index, feature]
    return t.format_exact(float(value)) if category is None else t.get_value_label(split.dataset, value)


def format_target_value(t: Translator, split: Split, value: str | float) -> str:
    """Return the label of `value`, a class of `split` or a number."""
    return t.get_value_label(split.dataset, value) if isinstance(value, str) else t.format_number(value)


def format_group_summary(t: Translator, group: RowGroup) -> str:
    """Return the class counts of `group` in legend order or, for regression, its row count and mean."""
    if group.classes:
        return " + ".join(map(str, group.class_counts))
    return t.format_plain("regression_summary", row_count=len(group), mean=group.prediction)


def format_decision_rules(t: Translator, split: Split, tree: Node) -> list[str]:
    """Return an IF-THEN rule on the features of `split` for each leaf of `tree`."""
    separator = f" {t.format_plain('rule_and')} "
    return [
        t.format_plain(
            "rule" if leaf.path else "rule_unconditional",
            conditions=separator.join(format_path_conditions(t, split, tree, leaf)),
            prediction=format_target_value(t, split, leaf.group.prediction),
            summary=format_group_summary(t, leaf.group),
        )
        for leaf in tree.leaves
    ]
