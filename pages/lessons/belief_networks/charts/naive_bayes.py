"""The charts of naive Bayes: its tables, the class posteriors and the accuracy."""

from core.belief_networks.naive_bayes import Evidence, NaiveBayesFit
from pages.charts import style
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.lessons.belief_networks.charts.diagram import CORNER_POSITIONS, Arrow, Card, build_network_chart
from pages.lessons.belief_networks.charts.probability_bars import build_probability_chart
from pages.lessons.belief_networks.charts.score_curve import build_score_curve_chart

MAX_FEATURES, MAX_CATEGORIES, MAX_CLASSES = len(CORNER_POSITIONS), 5, 3  # in the diagram
MAX_BARS = 8


def is_diagram_truncated(model: NaiveBayesFit) -> bool:
    """Return whether the diagram omits a class, a feature or a category of `model`."""
    classes, *feature_categories = model.categories.values()
    return (
        len(classes) > MAX_CLASSES
        or len(feature_categories) > MAX_FEATURES
        or any(len(categories) > MAX_CATEGORIES for categories in feature_categories)
    )


def build_naive_bayes_chart(t: Translator, model: NaiveBayesFit, evidence: Evidence) -> ChartSpec:
    """Return the network of `model`, with a table column for each class and the rows of `evidence` marked."""
    dataset, target = model.split.dataset, model.target
    features = model.split.features[:MAX_FEATURES]
    class_indices = range(min(len(model.categories[target]), MAX_CLASSES))
    feature_positions, target_position = (
        (CORNER_POSITIONS, (0.5, 0.5)) if len(features) > 2 else (((0, 0.85), (1, 0.85)), (0.5, 0.1))
    )

    def build_card(column: str, position: tuple[float, float], max_rows: int) -> Card:
        labels = [t.get_value_label(dataset, category) for category in model.categories[column][:max_rows]]
        observed_index = dict(evidence).get(column)
        row_labels = [f"→ {label}" if i == observed_index else label for i, label in enumerate(labels)]
        return Card(t.get_column_label(dataset, column), position, row_labels)

    cards = {
        feature: build_card(feature, position, MAX_CATEGORIES)
        for feature, position in zip(features, feature_positions, strict=False)
    }
    cards[target] = build_card(target, target_position, MAX_CLASSES)
    # (node, row in its card, index into its table); the index starts with the class
    entries: list[tuple[str, int, tuple[int, ...]]] = [(target, i, (i,)) for i in class_indices]
    entries += [
        (feature, row, (class_index, row))
        for feature in features
        for row in range(len(cards[feature].row_labels))
        for class_index in class_indices
    ]
    cells = [
        {"frame": example_count, "node": node, "line": row, "column": class_indices[-1] - index[0]}
        | {"text": t.format_number(tables[node][index], ".2f"), "colour": style.get_color(index[0])}
        for example_count, tables in model.frames.items()
        for node, row, index in entries
    ]
    arrows, title = [Arrow(target, feature) for feature in features], t.format_plain("titles.naive_bayes")
    return build_network_chart(
        t, cards, arrows, cells, title=title, card_width="min(225, width / 2.1)", signal="n"
    )


def build_class_posterior_chart(t: Translator, model: NaiveBayesFit, evidence: Evidence) -> ChartSpec:
    """Return the posteriors given `evidence` of the first `MAX_BARS` classes of `model`."""
    classes = model.categories[model.target][:MAX_BARS]
    labels = [t.get_value_label(model.split.dataset, name) for name in classes]
    frames = {
        example_count: model.compute_posteriors(example_count, evidence)[:MAX_BARS]
        for example_count in model.frames
    }
    return build_probability_chart(t, labels, [style.get_color(i) for i in range(len(labels))], frames)


def build_accuracy_chart(t: Translator, model: NaiveBayesFit) -> ChartSpec:
    """Return the accuracy of `model` by example count."""
    scores = {example_count: model.compute_accuracy(example_count) for example_count in model.frames}
    title_key = "validation" if model.split.options.holdout_percent else "all_rows"
    reference_lines = {t.format_plain("scores.baseline"): float(model.split.baseline_score)}
    return build_score_curve_chart(t, title_key, "n", scores, reference_lines, ".0%")
