"""The view `line` in a live room: every member's line on one plot, and then least squares among them."""

from functools import partial

from core.regression.class_lines import rank_lines
from core.regression.manual_line import Line, LineSetup, ScatterData
from core.room.leaderboard import compute_ranks
from core.room.records import Submission
from pages.charts import ranking
from pages.charts.ranking import RankingLabels, RankingRow
from pages.charts.scatter import FITTED_COLOR, MANUAL_COLOR
from pages.i18n.translator import Translator
from pages.lessons.regression.charts.class_lines import build_class_lines_chart
from pages.runtime import query_state
from pages.ui import figure
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.room import collection
from pages.ui.room.collection import ClassWork
from pages.ui.view_runner import Fragment


def _get_line(setup: LineSetup, submission: Submission) -> Line:
    return Line(*map(submission.get_value, (setup.slope_parameter, setup.intercept_parameter)))


def _add_outlier(setup: LineSetup, points: ScatterData, has_outlier: bool) -> ScatterData:
    return points.with_point(*map(query_state.get_param, setup.outlier_parameters)) if has_outlier else points


def connect_room(t: Translator, setup: LineSetup, has_outlier: bool) -> Fragment | None:
    """Score a member's line on `setup` and, if `has_outlier`, its outlier. Return any figure for the host."""

    def score_line(submission: Submission) -> dict[str, float]:
        points = _add_outlier(setup, setup.points, has_outlier)
        return {"mse": float(points.compute_metrics(_get_line(setup, submission)).mse)}

    collection.offer_work(score_line)
    work = collection.find_class_work(t)
    return partial(_render_class_work, t, setup, has_outlier, work) if work else None


def _render_class_work(t: Translator, setup: LineSetup, has_outlier: bool, work: ClassWork) -> None:
    points, chart_points = (_add_outlier(setup, p, has_outlier) for p in (setup.points, setup.chart_points))
    lines = [_get_line(setup, submission) for submission in work.submissions]
    ranked = rank_lines(points, lines)
    names = [work.names[work.submissions[index].member_id] for index, _ in ranked]
    ranks = compute_ranks([-mse for _, mse in ranked])
    rows = [RankingRow(f"{n}. {name}", mse) for n, name, (_, mse) in zip(ranks, names, ranked, strict=True)]
    best_line = points.least_squares_line if work.is_revealed else None
    min_mse, baseline_mse = (
        points.compute_metrics(line).mse for line in (points.least_squares_line, points.baseline_line)
    )
    metrics = [Metric(t("metrics.baseline_mse"), baseline_mse)]
    sentences = [t("class_work.waiting")]
    if ranked:
        best_mse = points.compute_metrics(lines[ranked[0][0]]).mse
        metrics.insert(0, Metric(t("class_work.best_mse"), best_mse, color=MANUAL_COLOR))
        sentences = [t("class_work.leader", name=names[0], mse=best_mse)]
    if best_line:
        metrics.insert(-1, Metric(t("metrics.min_mse"), min_mse, color=FITTED_COLOR))
        sentences.append(t("class_work.least_squares", mse=min_mse))
    reference_label = t.format_plain("metrics.min_mse") if best_line else ""
    labels = RankingLabels("MSE", min_mse.format_spec, "MSE", reference=reference_label)
    with figure.create_frame():
        left, right = figure.create_columns(4, 3)
        with left:
            figure.render_chart(build_class_lines_chart(t, setup, chart_points, lines, best_line))
        if rows:
            reference, shown_rows = float(min_mse) if best_line else None, ranking.select_rows(rows)
            with right:
                figure.render_chart(
                    ranking.build_ranking_chart(t, shown_rows, labels, reference, MANUAL_COLOR)
                )
        figure.render_footer(t, LiveControls(), metrics)
    figure.render_sentence(*sentences)
