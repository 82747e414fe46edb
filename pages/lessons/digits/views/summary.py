"""What the views share: the model's controls, the metrics, and the description of a vote."""

from collections.abc import Mapping, Sequence

import streamlit as st

from core.digits import classifiers, pictures
from core.digits.classifiers import Prediction, Vote
from core.digits.parameters import MODEL, SIMULATED
from core.expressions import Calculation
from pages.charts import style
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.ui import controls
from pages.ui.metric import Metric

DIGIT_NAMES = tuple(map(str, pictures.DIGITS))


def select_classifier(t: Translator) -> tuple[str, bool]:
    """Render the classifier's controls. Return its model id, and whether it has simulated rows."""
    return controls.render_control(t, MODEL), controls.render_control(t, SIMULATED)


def render_data_note(t: Translator, has_simulated: bool) -> None:
    """Render the sizes and the source of the digits, with the simulated ones if `has_simulated`."""
    training_set, validation_set = pictures.split_scanned_digits()
    counts = t("data_note.scanned", training=len(training_set), validation=len(validation_set))
    simulated = t("data_note.simulated", n=len(pictures.simulate_digits())) if has_simulated else ""
    st.markdown(f"{counts} {simulated}\n\n{t('data_note.credit')}")


def build_score_metrics(t: Translator, has_simulated: bool, accuracy: Calculation) -> list[Metric]:
    """Return the validation `accuracy`, and the baseline of the training set for `has_simulated`."""
    majority, baseline = classifiers.score_digit_baseline(has_simulated)
    validation_help = t("scores.validation_accuracy", validation=len(pictures.get_validation_set()))
    return [
        Metric(t("scores.validation"), accuracy, validation_help, style.VALIDATION),
        Metric(t("scores.baseline"), baseline, t("scores.baseline_accuracy", majority=majority)),
    ]


def build_prediction_metrics(t: Translator, prediction: Prediction, name: str) -> list[Metric]:
    """Return the class `name` of `prediction`, and its probability."""
    help_key = "metrics.vote_help" if isinstance(prediction, Vote) else "metrics.softmax_help"
    return [
        Metric(t("metrics.prediction"), escape_markdown(name)),
        Metric(t("metrics.probability"), prediction.probability, t(help_key), subject=name),
    ]


def format_vote_titles(t: Translator, votes: Mapping[int, Vote], class_names: Sequence[str]) -> list[str]:
    """Return the neighbor chart's title for each k of `votes` at the index k, with `class_names`."""

    def format_title(vote: Vote) -> str:
        items = (t.format_plain("titles.votes", n=n, label=class_names[label]) for label, n in vote.counts)
        return t.format_plain("titles.neighbors", votes=", ".join(items))

    return ["", *map(format_title, votes.values())]


def format_vote(t: Translator, vote: Vote, class_names: Sequence[str]) -> str:
    """Return the sentence on `vote`, with `class_names`."""
    key = "sentence.tie" if vote.is_tied else "sentence.vote"
    return t(key, n=vote.counts[0][1], k=len(vote.labels), label=class_names[vote.label])
