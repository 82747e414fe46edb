"""The `kinds` view: supervised, unsupervised and reinforcement learning, one at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from core.basics import centroids, q_learning
from core.datasets.catalog import DatasetRequirements
from core.exceptions import DataError
from core.expressions import Calculation
from core.model_selection.splits import Split
from core.parameters import ChoiceParameter, IntParameter
from pages.charts.spec import ChartSpec
from pages.export.script import Cell
from pages.i18n.translator import Translator
from pages.lessons.basics import codegen
from pages.lessons.basics.charts.kinds import (
    build_reinforcement_chart,
    build_supervised_chart,
    build_unsupervised_chart,
)
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import comparison, controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.stylesheets import inject_lesson_stylesheet
from pages.ui.view_runner import Fragment

KIND = ChoiceParameter("kind", "supervised", ("supervised", "unsupervised", "reinforcement"))
STEP = IntParameter("step", q_learning.EPISODE_COUNT, 1, q_learning.EPISODE_COUNT)
REQUIREMENTS = DatasetRequirements(("classification",), min_numeric=2)
UPLOAD_ROW_COUNT = 20_000  # that are fitted within a second


@dataclass(frozen=True)
class _Frame:
    """What one kind of learning shows at one step. `scores` and `facts` fill in its texts."""

    chart: ChartSpec
    scores: dict[str, Any]
    facts: dict[str, Any]
    sentence_key: str
    calculations: list[Calculation]
    build_cells: Callable[[], list[Cell]]


def _build_supervised_frame(t: Translator, split: Split, step: int) -> _Frame:
    trace = call_cached(centroids.fit_centroid_trace, split, STEP.high)
    accuracy = trace.steps[step].accuracy
    return _Frame(
        chart=call_cached(build_supervised_chart, t, trace),
        scores={"validation": accuracy, "baseline": trace.baseline},
        facts={"validation_count": len(split.y_valid)},
        sentence_key="accuracy",
        calculations=[accuracy],
        build_cells=partial(codegen.build_supervised_cells, t, split, step),
    )


def _build_unsupervised_frame(t: Translator, split: Split, step: int) -> _Frame:
    trace = call_cached(centroids.fit_centroid_trace, split, STEP.high)
    centroid_step = trace.steps[step]
    if centroid_step.relative_inertia.value is None:
        raise DataError("no_features")
    return _Frame(
        chart=call_cached(build_unsupervised_chart, t, trace),
        scores={"inertia": centroid_step.relative_inertia},
        facts={
            "validation": centroid_step.accuracy,
            "convergence_step": trace.convergence_step,
            "cluster_count": len(centroid_step.cluster_centroids),
            "training_count": len(split.y_train),
        },
        sentence_key="converged" if trace.has_converged(step) else "not_converged",
        calculations=[centroid_step.relative_inertia],
        build_cells=partial(codegen.build_unsupervised_cells, t, split, step),
    )


def _build_reinforcement_frame(t: Translator, seed: int, step: int) -> _Frame:
    episodes = call_cached(q_learning.train_agent, seed)
    episode, optimal_reward = episodes[step - 1], t.format_number(q_learning.compute_optimal_reward())
    return _Frame(
        chart=call_cached(build_reinforcement_chart, t, episodes),
        scores={"reward": episode.total_reward, "optimal_reward": optimal_reward},
        facts={"action_count": len(episode.rewards), "step_reward": q_learning.REWARDS["."]},
        sentence_key=episode.outcome,
        calculations=[episode.total_reward, episode.first_action_update],
        build_cells=partial(codegen.build_reinforcement_cells, t, seed, step),
    )


def _build_metrics(t: Translator, frame: _Frame, step: int) -> list[Metric]:
    facts = frame.scores | frame.facts | {"step": step}
    return [
        Metric(t(f"metrics.{metric_id}"), score, t(f"kinds.metric_help.{metric_id}", **facts))
        for metric_id, score in frame.scores.items()
    ]


def _select_frame_builder(t: Translator, kind: str) -> Callable[[int], _Frame]:
    """Render the controls for the data of `kind`, and return the function from a step to its frame."""
    if kind == "reinforcement":
        return partial(_build_reinforcement_frame, t, data_selector.select_seed(t))
    selection = data_selector.select_dataset(
        t, REQUIREMENTS, default="penguins", drawing_task="classification"
    )
    features = data_selector.select_two_features(t, selection)
    split = data_selector.select_split(t, selection, features, default_rows=200, upload_rows=UPLOAD_ROW_COUNT)
    return partial(_build_supervised_frame if kind == "supervised" else _build_unsupervised_frame, t, split)


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    kind = query_state.get_param(KIND)
    with st.sidebar:
        build_frame = _select_frame_builder(t, kind)
    inject_lesson_stylesheet("basics")

    def render_fragment() -> None:
        step = query_state.get_param(STEP)
        frame = build_frame(step)
        facts = frame.scores | frame.facts | {"step": step}

        with figure.create_frame():
            labels = {option: t(f"parameters.kind.options.{option}") for option in KIND.options}
            buttons = partial(
                st.segmented_control, options=KIND.options, format_func=labels.get, required=True
            )
            with st.container(key="kind-selector"):
                controls.render_control(t, KIND, widget=buttons, label_visibility="collapsed")
            left, right = figure.create_columns(3, 2)
            with left:
                figure.render_drawable_chart(frame.chart)
            if not comparison.get_active_comparison():
                right.container(key="legend").markdown(t(f"kinds.{kind}.legend", **facts))
            figure.render_footer(
                t,
                LiveControls([STEP], has_player=True),
                lambda step: _build_metrics(t, build_frame(step), step),
            )
        figure.render_sentence(t(f"kinds.{frame.sentence_key}", **facts))

        def render_calculation() -> None:
            note = t(f"calculation.{kind}", **facts)
            tabs.render_step(t, t(f"kinds.{kind}.name"), note, *frame.calculations)

        tabs.render_tabs(
            t, render_calculation=render_calculation, build_cells=frame.build_cells, get_facts=lambda: facts
        )

    return render_fragment
