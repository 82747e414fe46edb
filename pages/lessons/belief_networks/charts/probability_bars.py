"""Posterior probabilities as bars, at the live number of examples."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator


def build_probability_chart(
    t: Translator,
    labels: Sequence[str],
    colors: Sequence[str],
    frames: Mapping[int, Sequence[float | None]],
    true_probabilities: Sequence[float | None] = (),
) -> ChartSpec:
    """Return a bar in `colors` for each of `labels`, with a tick at each of `true_probabilities`.

    `frames` holds the probabilities by example count. None is shown as 0/0, with an empty bar.
    """
    bars = [
        (example_count, i, 0.0, "0/0", colors[i])
        if p is None
        else (example_count, i, p, t.format_number(p, ".1%"), colors[i])
        for example_count, probabilities in frames.items()
        for i, p in enumerate(probabilities)
    ]
    x = alt.X("p:Q", scale=alt.Scale(domain=(0, 1), range=[0, alt.ExprRef("width - 56")]), axis=None)
    y = alt.Y("i:O", scale=alt.Scale(domain=list(range(len(labels))), paddingInner=0.3), axis=None)
    current = create_layer("bars").transform_filter("datum.n == n")
    layers = [
        create_layer("names").mark_bar(fill=style.GRAY, opacity=0.2).encode(x, y),
        create_layer("names").mark_text(align="right", x=-6, limit=150).encode(y, text="name:N"),
        current.mark_bar(fill=alt.ExprRef("datum.colour")).encode(x, y),
        current.mark_text(align="right", x="width", fontWeight=600).encode(y, text="text:N"),
    ]
    tables = {
        "bars": pd.DataFrame(bars, columns=["n", "i", "p", "text", "colour"]),
        "names": pd.DataFrame({"i": range(len(labels)), "name": labels, "p": 1}),
    }
    if ticks := [(i, p) for i, p in enumerate(true_probabilities) if p is not None]:
        layers.append(
            create_layer("truth").mark_tick(color=style.TEXT_COLOR, thickness=2, opacity=1).encode(x, y)
        )
        tables["truth"] = pd.DataFrame(ticks, columns=["i", "p"])
    chart = alt.layer(*layers).properties(title=t.format_plain("titles.posteriors"))
    return build_chart(t, chart, tables, alt=t.format_plain("alt.posteriors"), live_signals=["n"])
