"""A competition's entries: the model that a view offers, and its fit in the job queue."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from core.estimators import ModelConfig
from core.exceptions import DataError
from core.model_selection.final_model import estimate_final_fit
from core.model_selection.project import Project
from core.model_selection.work_estimate import is_over_limit
from core.room.competition import Evaluation, evaluate_entry, parse_entry, serialize_entry
from core.room.competition_data import CompetitionData
from core.room.leaderboard import PUBLIC
from core.room.records import Submission
from pages.i18n.translator import Translator
from pages.runtime import room_session
from pages.runtime.job_queue import DeferredCall
from pages.ui import job_progress
from pages.ui.room import collection, tables


def _defer_evaluation(data: CompetitionData, submission: Submission) -> DeferredCall[Evaluation]:
    """Return the call that evaluates `submission`. Equal entries share it, for as long as `data` lives."""
    if submission.query not in data.cache:
        project, config = parse_entry(data, submission.params)
        if is_over_limit(work := estimate_final_fit(project, config), data.training):
            raise DataError("too_much_work")
        call = DeferredCall(work, partial(evaluate_entry, data, submission.params))
        data.cache.setdefault(submission.query, call)
    return data.cache[submission.query]


def evaluate_submissions(
    t: Translator, data: CompetitionData, submissions: Sequence[Submission]
) -> dict[str, Evaluation]:
    """Return the evaluation on `data` of each of `submissions` by query, with a progress bar of `t`."""
    slot = st.container(key="room-progress").empty()
    calls = {submission.query: _defer_evaluation(data, submission) for submission in submissions}
    return {query: job_progress.run_calls(t, slot, [call])[0] for query, call in calls.items()}


def offer_model(t: Translator, project: Project, get_config: Callable[[], ModelConfig]) -> None:
    """If `project` is on the competition's table, let a member submit it with the model of `get_config`."""
    room = room_session.get_room()
    if room and (data := tables.get_competition_data(room)) and project.dataset is data.training:
        collection.offer_work(
            lambda submission: {PUBLIC: evaluate_submissions(t, data, [submission])[submission.query].public},
            lambda: serialize_entry(project, get_config()),
        )
