"""The charts of the view `missing`: the imputed tables, the patient groups and the effect."""

from itertools import pairwise

import altair as alt
import pandas as pd

from core.belief_networks.example_networks import TRIAL
from core.belief_networks.missing_data import ClinicalTrial
from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator
from pages.lessons.belief_networks.charts.diagram import build_tables_chart
from pages.lessons.belief_networks.charts.score_curve import build_score_curve_chart


def build_imputed_tables_chart(t: Translator, trial: ClinicalTrial) -> ChartSpec:
    """Return the network with the tables of `trial` under the live assumption."""
    return build_tables_chart(t, TRIAL, trial.frames, "sick", {}, has_truth_ticks=False)


def build_patient_chart(t: Translator, trial: ClinicalTrial) -> ChartSpec:
    """Return a stacked bar for each group of `trial`: sick, dropouts split by the assumption, and healthy."""
    fractions = trial.observed / trial.observed.sum(axis=1, keepdims=True)
    groups = pd.DataFrame(fractions, columns=["well", "ill", "gone"])
    groups["group"] = [t.format_plain("symbols.placebo"), t.format_plain("symbols.medicine")]
    segments = create_layer("groups").transform_calculate(cut="datum.ill + datum.gone * sick / 100")
    x = alt.X("a:Q", scale=alt.Scale(domain=(0, 1)), axis=None)
    y = alt.Y("group:N", sort=None, scale=alt.Scale(paddingInner=0.2), axis=alt.Axis(title=None, ticks=False))
    boundaries = ("0", "datum.ill", "datum.cut", "1 - datum.well", "1")
    fills = ((style.RED, 0.85), (style.RED, 0.42), (style.SKY, 0.2), (style.SKY, 0.85))
    layers = [
        segments.transform_calculate(a=start, b=end)
        .mark_bar(fill=color, fillOpacity=opacity, stroke=style.BACKGROUND_COLOR)
        .encode(x, y, x2="b:Q")
        for (start, end), (color, opacity) in zip(pairwise(boundaries), fills, strict=True)
    ]
    centers = {
        "sick": "datum.ill / 2",
        "dropouts": "datum.ill + datum.gone / 2",
        "healthy": "1 - datum.well / 2",
    }
    for key, center in centers.items():
        has_space = "datum.gone > 0.15" if key == "dropouts" else "true"
        labels = create_layer("groups").transform_filter(has_space).transform_calculate(a=center)
        layers.append(labels.mark_text(text=t.format_plain(f"symbols.{key}"), fontWeight=600).encode(x, y))
    chart = alt.layer(*layers).properties(title=t.format_plain("titles.patients"))
    return build_chart(
        t, chart, {"groups": groups}, alt=t.format_plain("alt.patients"), live_signals=["sick"]
    )


def build_effect_chart(t: Translator, trial: ClinicalTrial) -> ChartSpec:
    """Return the estimated effect in `trial` by the assumed percentage of sick dropouts."""
    reference_lines = {
        t.format_plain("metrics.complete_case_effect"): trial.complete_case_effect,
        t.format_plain("annotations.no_effect"): 0.0,
        t.format_plain("metrics.truth"): trial.true_effect,
    }
    return build_score_curve_chart(t, "effect", "sick", trial.effects, reference_lines, "d")
