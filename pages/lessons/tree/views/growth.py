"""The view `grow`: scikit-learn's tree on two features, by depth and split by split."""

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.parameters import FEATURE_PARAMS, StepParameter
from core.tree.nodes import Node
from core.tree.sklearn_tree import (
    CRITERION,
    DEPTH,
    MIN_LEAF,
    DepthFits,
    fit_depth_range,
    get_upload_row_limit,
)
from pages.charts import score_curves
from pages.i18n.translator import Translator
from pages.lessons.tree import codegen, labels
from pages.lessons.tree.charts.growth import build_diagram_chart, build_partition_chart, build_step_signals
from pages.lessons.tree.views import calculation, model_controls, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.curve_diagnosis import format_curve_diagnosis
from pages.ui.stylesheets import inject_lesson_stylesheet
from pages.ui.view_runner import Fragment

MAX_LISTED_TIES = 4
STEP_DEPENDENCIES = (*FEATURE_PARAMS, "view", "depth")


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        requirements = DatasetRequirements(model_controls.SUPPORTED_TASKS, min_numeric=2)
        selection = data_selector.select_dataset(
            t, requirements, default="wine", drawing_task="classification"
        )
        features = data_selector.select_two_features(t, selection)
        split = data_selector.select_split(
            t, selection, features, upload_rows=get_upload_row_limit(len(features))
        )
        # The depth keeps its default here, so that results cached on `base_config` serve every depth.
        base_config = model_controls.select_config(t, split, CRITERION, MIN_LEAF)
    inject_lesson_stylesheet("tree")

    def render_fragment() -> None:
        depth = query_state.get_param(DEPTH)
        config = base_config.with_params(depth=depth)
        fits = call_cached(fit_depth_range, base_config, split)
        tree = fits.trees[depth]
        internal_nodes = tree.internal_nodes
        split_count = len(internal_nodes)
        last_step = split_count + 1  # shows the complete tree, with no split highlighted
        step_parameter = StepParameter("step", last_step, 0, last_step, depends_on=STEP_DEPENDENCIES)
        step = query_state.get_param(step_parameter)
        node = internal_nodes[step - 1] if 0 < step < last_step else None

        with figure.create_frame():
            left, middle, right = figure.create_columns(19, 21, 12)
            with left:
                figure.render_drawable_chart(call_cached(build_partition_chart, t, fits))
            with middle:
                figure.render_chart(call_cached(build_diagram_chart, t, fits))
            with right:
                figure.render_chart(
                    call_cached(score_curves.build_validation_curve_chart, t, fits.curve, "depth")
                )
            captions = [f"{i}/{split_count}" for i in range(last_step)] + [t.format_plain("step.all")]
            live_controls = LiveControls(
                [DEPTH, step_parameter],
                extra_signals=build_step_signals(depth, tree),
                captions={"step": captions},
            )
            figure.render_footer(
                t, live_controls, lambda depth, _: summary.build_depth_metrics(t, fits, depth)
            )
        if node:
            figure.render_sentence(_format_split_sentence(t, fits, node), t("step.scores_note"))
        elif internal_nodes and step == 0:
            figure.render_sentence(t("step.start"))
        else:
            figure.render_sentence(format_diagnosis(t, fits, depth))

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, fits, tree, node or tree),
            build_cells=lambda: codegen.build_growth_cells(t, config, split),
            get_facts=lambda: {
                **summary.get_depth_facts(fits, depth),
                "gain": tree.compute_gain(config["criterion"]).gain,
            },
        )

    return render_fragment


def format_diagnosis(t: Translator, fits: DepthFits, depth: int) -> str:
    """Return the sentences that diagnose the tree of `depth` among `fits`."""
    if not fits.trees[depth].children:
        return t("no_split")
    facts = summary.get_depth_facts(fits, depth)
    return format_curve_diagnosis(t, fits.curve, depth, facts, larger_is_simpler=False)


def _format_split_sentence(t: Translator, fits: DepthFits, node: Node) -> str:
    """Return the sentence on the rule and the gain of `node`. It names one tied rule, if there is any."""
    split_gain, tied_rules = node.compute_gain(fits.config["criterion"]), fits.find_tied_splits(node)
    return t(
        "step.tied" if tied_rules else "step.untied",
        rule=labels.format_rule(t, fits.split, node.rule),
        tied_rule=labels.format_rule(t, fits.split, tied_rules[0]) if tied_rules else "",
        row_count=len(node.group),
        impurity=split_gain.parent,
        gain=split_gain.gain,
    )


def _render_calculation(t: Translator, fits: DepthFits, tree: Node, node: Node) -> None:
    """Render the gain of `node` of `tree`, and the rules that tie with it."""
    if not node.children:
        st.markdown(t("no_split"))
        return
    calculation.render_gain_steps(t, fits.split, tree, node, fits.config["criterion"])
    tied_rules = [labels.format_rule(t, fits.split, rule) for rule in fits.find_tied_splits(node)]
    if len(tied_rules) > MAX_LISTED_TIES:
        listed_rules = tied_rules[: MAX_LISTED_TIES - 1]
        omitted_count = len(tied_rules) - len(listed_rules)
        tied_rules = [*listed_rules, t.format_plain("calculation.more_ties", omitted_count=omitted_count)]
    if tied_rules:
        st.markdown(t("calculation.tie", tied_rules=t.join_items(tied_rules)))
    else:
        st.markdown(t("calculation.no_tie"))
