"""Shared by the views of the voting classifiers: the data controls, and the vote on one row."""

from collections.abc import Mapping

from core.datasets.catalog import DatasetRequirements
from core.expressions import Calculation
from core.model_selection.splits import Split
from core.model_selection.validation_curve import ValidationCurve
from pages.i18n.latex import format_equation
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.ui import data_selector, tabs


def select_classification_split(t: Translator, default_dataset: str, upload_rows: int) -> Split:
    """Render the choice of a dataset, initially `default_dataset`, and two features. Return the split.

    An upload is sampled only above `upload_rows`.
    """
    selection = data_selector.select_dataset(
        t,
        DatasetRequirements(("classification",), min_numeric=2),
        default=default_dataset,
        drawing_task="classification",
    )
    features = data_selector.select_two_features(t, selection)
    return data_selector.select_split(t, selection, features, upload_rows=upload_rows)


def render_vote(
    t: Translator,
    title_key: str,
    curve: ValidationCurve,
    tree_count: int,
    row_index: int,
    votes: Mapping[str, Calculation],
) -> None:
    """Render the `votes` by class on validation row `row_index`, under the text at `title_key`.

    The prediction comes from `curve` at `tree_count`, so that ties are broken as the estimator breaks them.
    """
    dataset, y_valid = curve.split.dataset, curve.split.y_valid
    vote_lines = [
        f"- {escape_markdown(t.get_value_label(dataset, label))}: {format_equation(t, vote)}"
        for label, vote in votes.items()
    ]
    predicted = t.get_value_label(dataset, curve.fits[tree_count].predicted[row_index])
    actual = t.get_value_label(dataset, y_valid.iloc[row_index])
    paragraphs = [
        t(f"{title_key}_note", row_number=y_valid.index[row_index] + 1),
        "\n".join(vote_lines),
        t("calculation.prediction", predicted=predicted, actual=actual),
    ]
    tabs.render_step(t, t(title_key), "\n\n".join(paragraphs))
