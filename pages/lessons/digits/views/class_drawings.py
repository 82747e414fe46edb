"""The view `own` in a live room: every member's drawings, and kNN on members that it has not seen."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import urlencode

from core.digits import own_classes
from core.digits.own_classes import GroupEvaluation
from core.digits.parameters import EXAMPLES, SHAPE_K, Example, format_example
from core.exceptions import DataError
from core.room.records import Submission
from core.scoring import compute_confusion_matrix
from pages.charts import confusion_matrix, style
from pages.i18n.translator import Translator
from pages.lessons.digits.views.pad import ExampleRow, Thumbnail, render_pad
from pages.runtime import query_state
from pages.runtime.cache import call_private_cached
from pages.ui import figure
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.room import collection
from pages.ui.room.collection import ClassWork
from pages.ui.view_runner import Fragment

MAX_SHOWN_PER_CLASS = 300


def _check_submission(submission: Submission) -> dict[str, float]:
    if not submission.get_value(EXAMPLES):
        raise DataError("no_drawings")
    return {}


def connect_room(t: Translator, class_names: Sequence[str]) -> Fragment | None:
    """Let a member submit their examples. Return any figure for the host, with `class_names`."""
    collection.offer_work(_check_submission)
    work = collection.find_class_work(t)
    return partial(_render_class_work, t, class_names, work) if work else None


def _format_drawing_id(submission: Submission, example: Example) -> str:
    return f"{submission.member_id}/{format_example(example)}"


def _remove_drawing(t: Translator, drawing_id: str) -> None:
    """Remove `drawing_id` from its submission as that is now, which may be newer than the screen."""
    work = collection.find_class_work(t)
    for submission in work.submissions if work else ():
        examples = submission.get_value(EXAMPLES)
        kept = tuple(item for item in examples if _format_drawing_id(submission, item) != drawing_id)
        if kept != examples:
            collection.edit_submission(t, submission, urlencode({EXAMPLES.name: EXAMPLES.serialize(kept)}))


def _render_gallery(
    t: Translator, class_names: Sequence[str], work: ClassWork, drawings: Sequence[tuple[Submission, Example]]
) -> None:
    def build_row(label: int, name: str) -> ExampleRow:
        thumbnails = [
            Thumbnail(
                _format_drawing_id(submission, example),
                example.pixels,
                t.format_plain("class_work.remove", name=work.names[submission.member_id]),
            )
            for submission, example in drawings
            if example.label == label
        ]
        row_label = t.format_plain("class_work.row", name=name, n=len(thumbnails))
        return ExampleRow(row_label, thumbnails[:MAX_SHOWN_PER_CLASS])

    rows = [build_row(label, name) for label, name in enumerate(class_names)]
    render_pad(t, None, rows, remove_example=partial(_remove_drawing, t))


def _build_score_metrics(t: Translator, evaluation: GroupEvaluation) -> list[Metric]:
    baseline = own_classes.score_majority_class(evaluation.pictures)
    return [
        Metric(t("class_work.unseen"), evaluation.accuracy, t("class_work.unseen_help"), style.VALIDATION),
        Metric(
            t("metrics.leave_one_out"), evaluation.leave_one_out_accuracy, t("metrics.leave_one_out_help")
        ),
        Metric(t("scores.baseline"), baseline, t("metrics.majority_help")),
    ]


def _render_class_work(t: Translator, class_names: Sequence[str], work: ClassWork) -> None:
    drawings = [
        (submission, example)
        for submission in work.submissions
        for example in submission.get_value(EXAMPLES)
        if example.label < len(class_names)
    ]
    examples = tuple(example for _, example in drawings)
    authors = tuple(submission.member_id for submission, _ in drawings)
    k = query_state.get_param(SHAPE_K)
    evaluation = work.is_revealed and call_private_cached(
        own_classes.evaluate_by_author, examples, authors, k
    )
    with figure.create_frame():
        left, *others = figure.create_columns(*((4, 3) if evaluation else (1,)))
        with left:
            _render_gallery(t, class_names, work, drawings)
        if not evaluation:
            counts = {"class_work.pupils": len(set(authors)), "metrics.examples": len(examples)}
            figure.render_footer(t, LiveControls(), [Metric(t(key), str(n)) for key, n in counts.items()])
            sentence = t("class_work.too_few" if work.is_revealed else "class_work.collecting")
        else:
            labels = list(range(len(class_names)))
            frames = {0: compute_confusion_matrix(evaluation.pictures.y, evaluation.predicted, labels)}
            title = t.format_plain("class_work.matrix")
            with others[0]:
                figure.render_chart(confusion_matrix.build_matrix_chart(t, class_names, frames, "", title))
            figure.render_footer(t, LiveControls([SHAPE_K]), _build_score_metrics(t, evaluation))
            scores = {"accuracy": evaluation.accuracy, "leave_one_out": evaluation.leave_one_out_accuracy}
            sentence = t("class_work.result", k=evaluation.k, **scores)
    figure.render_sentence(sentence)
