"""The view `build` in a live room: every member's tree, ranked by training and then by validation score."""

import math
from functools import partial

from core.model_selection.diagnosis import GOOD_VERDICTS, Verdict
from core.model_selection.splits import Split
from core.room.leaderboard import compute_ranks
from core.room.records import Submission
from core.tree.class_trees import ScoredTree, diagnose_tree, score_tree
from core.tree.manual_tree import TREE
from pages.charts import ranking, style
from pages.charts.ranking import RankingLabels, RankingRow
from pages.i18n.translator import Translator
from pages.lessons.tree.views import summary
from pages.runtime.cache import call_cached
from pages.ui import figure
from pages.ui.components.live_controls import LiveControls
from pages.ui.room import collection
from pages.ui.room.collection import ClassWork
from pages.ui.view_runner import Fragment

COLUMN_ROW_COUNT = 15


def _score_submission(split: Split, submission: Submission) -> dict[str, float]:
    tree = call_cached(score_tree, split, submission.get_value(TREE))
    scores = {
        "leaves": tree.leaf_count,
        "training": tree.fit.training.value,
        "validation": tree.fit.validation.value,
    }
    return {name: float(score) for name, score in scores.items() if score is not None}


def connect_room(t: Translator, split: Split) -> Fragment | None:
    """Score a member's tree on `split`. Return the host's figure while she is collecting."""
    collection.offer_work(partial(_score_submission, split))
    work = collection.find_class_work(t)
    return partial(_render_class_work, t, split, work) if work else None


def _format_verdict(t: Translator, split: Split, trees: list[ScoredTree], leader: ScoredTree) -> str:
    verdict = diagnose_tree(split, trees, leader)
    key = "good" if verdict in GOOD_VERDICTS else "overfitting" if verdict == Verdict.OVERFITTING else "worse"
    return t(f"class_work.verdicts.{key}", n=len(split.y_valid))


def _render_class_work(t: Translator, split: Split, work: ClassWork) -> None:
    trees = [call_cached(score_tree, split, submission.get_value(TREE)) for submission in work.submissions]
    names = [work.names[submission.member_id] for submission in work.submissions]
    training = [tree.fit.training.value or 0 for tree in trees]
    ranks = compute_ranks(
        [tree.fit.validation.value or 0 for tree in trees] if work.is_revealed else training
    )
    order = sorted(range(len(trees)), key=lambda index: (ranks[index], trees[index].leaf_count))

    def build_row(index: int) -> RankingRow:
        fit, n = trees[index].fit, trees[index].leaf_count
        label = t.format_plain("class_work.row", rank=ranks[index], name=names[index], n=n)
        scores = (
            (fit.validation.value, fit.training.value) if work.is_revealed else (fit.training.value, None)
        )
        return RankingRow(label, *scores)

    sentences: list[str] = [t("class_work.waiting")]
    scores = {}
    with figure.create_frame():
        columns = figure.create_columns(*[1] * (1 if len(trees) <= COLUMN_ROW_COUNT else 2))
        if trees:
            leader = max(range(len(trees)), key=lambda index: (training[index], -trees[index].leaf_count))
            fit = trees[leader].fit
            facts = {"name": names[leader], "training": fit.training, "n": trees[leader].leaf_count}
            sentences, scores = [t("class_work.leader", **facts)], {"training": fit.training}
            if work.is_revealed:
                scores = {"validation": fit.validation} | scores
                sentences = [
                    t("class_work.revealed", **facts, validation=fit.validation, rank=ranks[leader]),
                    _format_verdict(t, split, trees, trees[leader]),
                ]
            axis_title = t.format_plain(f"class_work.axes.{split.dataset.task}")
            score_labels = (t.format_plain(f"scores.{name}") for name in scores)
            labels = RankingLabels(axis_title, fit.training.format_spec, *score_labels)
            rows = ranking.select_rows(
                list(map(build_row, order)), [order.index(leader)], 2 * COLUMN_ROW_COUNT
            )
            color = style.VALIDATION if work.is_revealed else style.TRAINING
            row_count = math.ceil(len(rows) / len(columns))
            for index, column in enumerate(columns):
                part = slice(index * row_count, (index + 1) * row_count)
                with column:
                    figure.render_chart(ranking.build_ranking_chart(t, rows, labels, None, color, part))
        figure.render_footer(
            t, LiveControls(), summary.build_metrics(t, split, **dict(sorted(scores.items())))
        )
    figure.render_sentence(*sentences)
