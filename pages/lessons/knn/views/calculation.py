"""The Work it out tab of both kNN views: one distance, the neighbors, their vote and the accuracy."""

import streamlit as st

from core.estimators import ModelConfig
from core.knn import neighbors
from core.knn.neighbors import Vote
from core.model_selection.splits import Split
from core.model_selection.validation_curve import ValidationCurve
from core.rounding import count_decimals
from pages.i18n.latex import format_equation
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.ui import tabs

MAX_TABLE_FEATURES = 4  # with more features, the neighbor table omits their values


def render_prediction_steps(t: Translator, config: ModelConfig, curve: ValidationCurve, vote: Vote) -> None:
    """Render how `config` arrives at `vote`, and then its validation accuracy from `curve`."""
    split = curve.split
    _render_distance_step(t, config, split, vote)
    left, right = st.columns([5, 3], gap="medium")
    with left:
        _render_neighbor_step(t, config, split, vote)
    with right:
        _render_vote_step(t, config, split, vote)
        accuracy = curve.fits[config["k"]].validation
        tabs.render_step(t, t("calculation.accuracy_title"), t("calculation.accuracy_note"), accuracy)


def _render_distance_step(t: Translator, config: ModelConfig, split: Split, vote: Vote) -> None:
    notes = [t("calculation.distance_note", row=vote.row_indices[0] + 1)]
    if config["scale"]:
        notes.append(t("calculation.scaling_note"))
    calculations = neighbors.explain_distance(config, split, vote)
    tabs.render_step(t, t("calculation.distance_title"), " ".join(notes), *calculations)


def _render_neighbor_step(t: Translator, config: ModelConfig, split: Split, vote: Vote) -> None:
    k, tie_count = config["k"], vote.excluded_tie_count
    tie_note = t("calculation.distance_tie", tie_count=tie_count, k=k) if tie_count else ""
    tabs.render_step(t, t("calculation.neighbors_title", k=k), tie_note)
    X = split.X_train.loc[vote.row_indices]
    feature_columns = [
        (t.get_feature_label(split, column), [t.format_exact(value) for value in X[column]])
        for column in (X.columns if X.shape[1] <= MAX_TABLE_FEATURES else [])
    ]
    class_names = [t.get_value_label(split.dataset, label) for label in vote.labels]
    distances = [t.format_number(distance, f".{count_decimals(distance)}f") for distance in vote.distances]
    columns = [
        (t.format_plain("calculation.row_column"), [str(row_index + 1) for row_index in vote.row_indices]),
        *feature_columns,
        (t.format_plain("calculation.class_column"), class_names),
        (t.format_plain("calculation.distance_column"), distances),
    ]
    if config["weights"] == "distance":
        columns.append((t.format_plain("calculation.weight_column"), t.format_numbers(vote.weights)))
    tabs.render_table(columns)


def _render_vote_step(t: Translator, config: ModelConfig, split: Split, vote: Vote) -> None:
    class_names = {label: t.get_value_label(split.dataset, label) for label in vote.class_votes}
    is_weighted = config["weights"] == "distance"
    if not is_weighted:
        weighting_note = t("calculation.uniform_weights")
    elif min(vote.distances) == 0:
        weighting_note = t("calculation.zero_distance")
    else:
        weighting_note = t("calculation.distance_weights")
    list_items = []
    for label, votes in neighbors.explain_votes(vote).items():
        total = format_equation(t, votes) if is_weighted else t.format_number(votes.value)
        list_items.append(f"- {escape_markdown(class_names[label])}: {total}")
    winner = class_names[vote.winner]
    if len(vote.top_classes) > 1:
        tied_classes = t.join_items([class_names[label] for label in vote.top_classes])
        result = t("calculation.vote_tie", tied_classes=tied_classes, winner=winner)
    else:
        result = t("calculation.winner", winner=winner)
    tabs.render_step(
        t, t("calculation.vote_title"), "\n\n".join([weighting_note, "\n".join(list_items), result])
    )
