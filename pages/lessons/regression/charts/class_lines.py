"""The lines of a whole class over their points."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from core.regression.manual_line import Line, LineSetup, ScatterData
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.scatter import FITTED_COLOR, MANUAL_COLOR
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator


def build_class_lines_chart(
    t: Translator, setup: LineSetup, points: ScatterData, lines: Sequence[Line], best_line: Line | None
) -> ChartSpec:
    """Return `lines` over `points` in the box of `setup`, with the least-squares `best_line` if given."""
    dataset, (left, right) = setup.split.dataset, setup.box.x
    titles = (t.get_column_label(dataset, name) for name in (setup.split.features[0], dataset.target))
    x, y = feature_plane.create_axes(setup.box, *titles, keep_aspect=False)

    def build_table(shown: Sequence[Line]) -> pd.DataFrame:
        ends = np.array([[line.slope * end + line.intercept for end in (left, right)] for line in shown])
        return pd.DataFrame(ends.reshape(-1, 2), columns=["y", "y2"]).assign(x=left, x2=right)

    def draw_lines(name: str, color: str, width: float, opacity: float) -> alt.Chart:
        rule = create_layer(name).mark_rule(stroke=color, strokeWidth=width, opacity=opacity, clip=True)
        return rule.encode(x, y, x2="x2:Q", y2="y2:Q").properties(name=name)

    entries = [LegendEntry(t.format_plain("class_work.lines"), MANUAL_COLOR, shape="stroke")]
    if best_line:
        entries.append(LegendEntry(t.format_plain("line.least_squares"), FITTED_COLOR, shape="stroke"))
    chart = alt.layer(
        draw_lines("lines", MANUAL_COLOR, 2, 0.6),
        create_layer("rows").mark_point(size=60, fill=style.TRAINING, strokeWidth=0, opacity=1).encode(x, y),
        draw_lines("best", FITTED_COLOR, 4.5, 1),
        draw_legend(entries),
    )
    tables = {
        "rows": pd.DataFrame({"x": points.x, "y": points.y}),
        "lines": build_table(lines),
        "best": build_table([best_line] if best_line else []),
    }
    return build_chart(t, chart, tables, alt=t.format_plain("class_work.alt"))
