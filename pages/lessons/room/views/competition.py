"""The view `competition`: the host starts one, shows its leaderboard, and reveals the private scores."""

from collections.abc import Sequence

import streamlit as st

from core.datasets import catalog
from core.datasets.catalog import DatasetRequirements
from core.datasets.uploaded import UPLOAD
from core.room import commands, leaderboard
from core.room.competition import score_privately
from core.room.competition_data import MIN_ROW_COUNT, CompetitionData
from core.room.leaderboard import OVERFITTED, PRIVATE, PUBLIC, Standing
from core.room.records import Competition, Phase
from core.scoring import score_baseline
from pages.charts import ranking, style
from pages.charts.ranking import RankingLabels, RankingRow
from pages.i18n.translator import Translator
from pages.lessons.room.views import table
from pages.runtime.links import parse_query
from pages.runtime.rooms import Room
from pages.ui import figure, upload
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.room import actions, collection, labels, tables
from pages.ui.room.competition import evaluate_submissions

REQUIREMENTS = DatasetRequirements(("classification", "regression"), min_rows=MIN_ROW_COUNT)
DEFAULT_DATASET_ID, DEFAULT_LIMIT, MAX_LIMIT, MAX_NAMED_TEAMS = "titanic", 5, 10, 3


def _list_tables(t: Translator, room: Room) -> dict[str, str]:
    """Return the label of each table that a competition in `room` can use, by its query."""
    uploads = filter(None, [tables.get_given_upload(room), upload.get_upload()])
    options = {u.query: t.format_plain("data_selector.upload_option", name=u.file.name) for u in uploads}
    for dataset_id in catalog.find_suitable_datasets(REQUIREMENTS):
        options[f"data={dataset_id}"] = t.for_lesson("sets").format_plain(f"sets.{dataset_id}.name")
    return options


def _start_competition(t: Translator, room: Room, table_query: str, limit: int) -> None:
    with actions.report_refusal(t):
        # A trial split reports a table that cannot be used, before the class is sent anywhere.
        if data := tables.build_competition_data(room, table_query, competition_id=0):
            link, is_regression = t.find_entry("competition.link"), data.training.task == "regression"
            competition = Competition(
                link=link, limit=limit, table_query=table_query, is_regression=is_regression
            )
            room.apply_command(commands.start_activity, competition)


def _render_setup(t: Translator, room: Room) -> None:
    st.markdown(t("competition.introduction"))
    options = _list_tables(t, room)
    first_query = next(iter(options))
    default = first_query if parse_query(first_query)["data"] == UPLOAD else f"data={DEFAULT_DATASET_ID}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        index = list(options).index(default)
        table_query = st.selectbox(t("competition.table"), list(options), index, options.__getitem__)
        table.render_upload_button(t)
    limit = st.slider(t("competition.limit"), 1, MAX_LIMIT, DEFAULT_LIMIT, key="submission-limit")
    params, is_confirmed = parse_query(table_query), True
    if params["data"] != UPLOAD:
        is_generated = catalog.load_catalog()[params["data"]].is_generated
        st.markdown(t("competition.generated" if is_generated else "competition.shipped"))
    elif params["file"] == parse_query(room.state.settings.table_query).get("file"):
        st.warning(t("competition.already_given"))
    else:
        is_confirmed = st.checkbox(t("competition.confirm"), key=f"confirm-competition-{params['file']}")
    st.button(
        t("competition.start"),
        key="action-room-compete",
        type="primary",
        disabled=not is_confirmed,
        on_click=_start_competition,
        args=(t, room, table_query, limit),
    )


def _reveal_scores(t: Translator, room: Room, competition: Competition, data: CompetitionData) -> None:
    """Add the private scores to the submissions of the closed `competition`, unless all have them."""
    submissions = room.state.list_submissions(competition)
    if competition.phase == Phase.CLOSED or any(PRIVATE not in item.scores for item in submissions):
        scores = score_privately(submissions, evaluate_submissions(t, data, submissions))
        room.apply_command(commands.reveal_scores, competition, scores)


def _describe_result(
    t: Translator, room: Room, competition: Competition, data: CompetitionData, standings: Sequence[Standing]
) -> list[str]:
    """Return the sentences on who has overfitted the leaderboard of `competition`, and why."""
    sizes = {"public": len(data.public), "private": len(data.private)}
    overfitted = sorted((s for s in standings if s.best.scores.get(OVERFITTED)), key=lambda s: s.public_rank)
    names = [labels.format_member_name(t, room.state, team.member_id) for team in overfitted]
    if len(names) > MAX_NAMED_TEAMS:
        names[MAX_NAMED_TEAMS - 1 :] = [
            t.format_plain("competition.others", n=len(names) - MAX_NAMED_TEAMS + 1)
        ]
    if names:
        sentences = [t("competition.overfitted", names=t.join_items(names), n=len(overfitted), **sizes)]
    else:
        leader = min(standings, key=lambda team: team.public_rank)
        name = labels.format_member_name(t, room.state, leader.member_id)
        sentences = [t("competition.not_overfitted", name=name, rank=leader.private_rank)]
    if (public_gain := leaderboard.compute_selection_gain(standings, PUBLIC)) is None:
        return [*sentences, t("competition.chance", **sizes)]
    gains = {
        "public_gain": public_gain,
        "private_gain": leaderboard.compute_selection_gain(standings, PRIVATE),
    }
    unit = "r2" if competition.is_regression else "accuracy"
    gains = {name: gain and gain * (1 if competition.is_regression else 100) for name, gain in gains.items()}
    return [*sentences, t(f"competition.selection.{unit}", **gains, **sizes)]


def _build_rows(t: Translator, room: Room, standings: Sequence[Standing]) -> list[RankingRow]:
    def build_row(team: Standing) -> RankingRow:
        scores, name = team.best.scores, labels.format_member_name(t, room.state, team.member_id)
        fields = {"name": name, "n": len(team.submissions), "public_rank": team.public_rank}
        if not team.private_rank:
            return RankingRow(t.format_plain("competition.public_row", **fields), scores[PUBLIC])
        label = t.format_plain("competition.private_row", **fields, rank=team.private_rank)
        return RankingRow(label, scores[PRIVATE], scores[PUBLIC], bool(scores.get(OVERFITTED)))

    rows = list(map(build_row, standings))
    by_public_rank = sorted(range(len(rows)), key=lambda index: standings[index].public_rank)
    return ranking.select_rows(rows, [*by_public_rank[:1], *(i for i in by_public_rank if rows[i].is_marked)])


def _render_leaderboard(t: Translator, room: Room, competition: Competition, data: CompetitionData) -> None:
    state = collection.watch_submissions(room)
    standings = leaderboard.rank_teams(state.list_submissions(competition))
    is_revealed = bool(standings and standings[0].private_rank)
    dataset, part = data.training, PRIVATE if is_revealed else PUBLIC
    test_rows = data.private if is_revealed else data.public
    baseline = score_baseline(dataset.task, dataset.frame[dataset.target], test_rows[dataset.target])
    chart_labels = RankingLabels(
        t.format_plain(f"competition.axes.{dataset.task}"),
        competition.score_format,
        t.format_plain(f"competition.parts.{part}"),
        t.format_plain("competition.parts.public") if is_revealed else "",
        t.format_plain("scores.baseline"),
        t.format_plain("competition.marked"),
    )
    with figure.create_frame():
        with figure.create_columns(1)[0]:
            if standings:
                rows, color = _build_rows(t, room, standings), style.VALIDATION if is_revealed else style.BLUE
                figure.render_chart(ranking.build_ranking_chart(t, rows, chart_labels, baseline.value, color))
        metrics = [
            Metric(t("competition.teams"), t.format_number(len(standings))),
            Metric(t(f"competition.row_counts.{part}"), t.format_number(len(test_rows))),
            Metric(t("scores.baseline"), baseline),
        ]
        figure.render_footer(t, LiveControls(), metrics)
    if is_revealed:
        figure.render_sentence(*_describe_result(t, room, competition, data, standings))
    else:
        sizes = {"training": len(dataset.frame), "public": len(data.public), "private": len(data.private)}
        figure.render_sentence(t("competition.running", limit=competition.limit, **sizes))


def render_view(t: Translator, room: Room) -> None:
    """Render the running competition of `room`, or the form that starts one."""
    if not (competition := room.state.find_active(Competition)):
        _render_setup(t, room)
    elif not (data := tables.get_competition_data(room)):
        st.warning(t("table.missing"))
        table.render_upload_button(t)
    else:
        if competition.phase != Phase.OPEN:
            _reveal_scores(t, room, competition, data)
        _render_leaderboard(t, room, competition, data)
