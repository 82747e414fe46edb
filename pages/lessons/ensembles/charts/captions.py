"""Headings and notes that follow the current frame, and the small feature plane that carries both."""

from collections.abc import Sequence
from dataclasses import replace

import altair as alt
import pandas as pd

from core.geometry import BoundingBox
from pages.charts import feature_plane
from pages.charts.spec import ChartSpec, create_layer, create_single_mark

NOTE_WIDTH = 100  # pixels beside a small feature plane


def build_caption_table(headings: Sequence[str], notes: Sequence[str] = ()) -> pd.DataFrame:
    """Return the table "captions", with one of `headings` and of `notes` for each frame."""
    return pd.DataFrame({"frame": range(1, len(headings) + 1), "heading": headings, "note": notes or ""})


def _create_caption_layer() -> alt.Chart:
    return create_layer("captions").transform_filter("datum.frame == now")


def draw_heading(top: str = "0", max_width: str = "width") -> alt.Chart:
    """Return the current frame's heading just above `top`, within `max_width`. Both are Vega expressions."""
    text = _create_caption_layer().mark_text(
        x=0, y=alt.ExprRef(f"{top} - 11"), align="left", fontWeight=600, limit=alt.ExprRef(max_width)
    )
    return text.encode(text="heading:N")


def add_legend_offset(chart: ChartSpec) -> ChartSpec:
    """Return `chart` with its legend moved up, to leave space for a heading below it."""
    config = chart.spec["config"]
    return replace(
        chart, spec=chart.spec | {"config": config | {"legend": config["legend"] | {"offset": 24}}}
    )


def draw_plane_heading(max_width: str = "width") -> alt.Chart:
    """Return the current frame's heading just above the feature plane, within `max_width`."""
    return draw_heading(f"height - {feature_plane.BOX_HEIGHT}", max_width)


def draw_captioned_plane(box: BoundingBox, points: alt.Chart) -> alt.LayerChart | alt.FacetChart:
    """Return the decision regions in `box` and `points`, without axes, with a heading and a note."""
    x, y = feature_plane.create_axes(box, "", "")
    note = _create_caption_layer().mark_text(
        x=alt.ExprRef(f"{feature_plane.BOX_WIDTH} + 10"),
        y=alt.ExprRef(f"height - {feature_plane.BOX_HEIGHT} + 12"),
        align="left",
        lineBreak="\n",
        lineHeight=17,
    )
    plane = alt.layer(feature_plane.draw_regions(box, "now"), points).encode(x.axis(None), y.axis(None))
    margin = create_single_mark().mark_rect(
        x="width", x2=alt.ExprRef(f"width + {NOTE_WIDTH}"), y=0, height=1, opacity=0
    )
    return alt.layer(plane, margin, draw_plane_heading(f"width + {NOTE_WIDTH}"), note.encode(text="note:N"))
