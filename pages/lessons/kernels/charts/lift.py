"""The mapped points in 3D, which the browser projects, and the same points from above."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.kernels.feature_map import FLAT_STAGE, LIFTED_STAGE, FeatureMapFit
from core.kernels.projection import BOX_HEIGHT, Scene, build_scene
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend, get_class_entries
from pages.charts.spec import ChartSpec, build_chart, create_layer, draw_halo_label
from pages.i18n.translator import Translator
from pages.lessons.kernels.charts.contours import draw_contours, format_contour_path

PLANE_COLOR = style.GREEN
COORDINATE_FIELDS = ["u", "v", "w"]
BASE_OUTLINE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0), (-1, -1, 0)])
DRAG_START_SIGNALS = {"held": "{x: x(), y: y(), turn: turn, tilt: tilt}"}
DRAG_SIGNALS = {
    "turn": "((held.turn + (x() - held.x) / 2) % 360 + 540) % 360 - 180",
    "tilt": "held.tilt + (y() - held.y) / 3",
}


def _build_camera_signals(scene: Scene) -> dict[str, str]:
    """Return the projection's signals. "facing" is 1 if the camera is on the plane's positive side."""
    normal_u, normal_v, normal_w = scene.normal
    return {
        "rise": "lift / 100",
        "ct": "cos(turn * PI / 180)",
        "st": "sin(turn * PI / 180)",
        "ce": "cos(tilt * PI / 180)",
        "se": "sin(tilt * PI / 180)",
        "zoom": f"min(width / 3.1, height / ({BOX_HEIGHT + 0.2} * ce + 2.9 * se))",
        "facing": f"({normal_w}) * se - rise * ce * (({normal_u}) * st + ({normal_v}) * ct) >= 0 ? 1 : -1",
    }


def _project_layer(scene: Scene, layer: alt.Chart, w_factor: str = "rise") -> alt.Chart:
    """Return `layer` with w times `w_factor`, rotated by azimuth and elevation, and projected to 2D."""
    center_w = scene.min_w + BOX_HEIGHT / 2
    vertical = f"(datum.w * {w_factor} - ({center_w})) * ce + (datum.u * st + datum.v * ct) * se"
    return layer.transform_calculate(
        x="width / 2 + zoom * (datum.u * ct - datum.v * st)", y=f"height / 2 - zoom * ({vertical})"
    ).encode(alt.X("x:Q", scale=None, axis=None), alt.Y("y:Q", scale=None, axis=None))


def _build_polyline_table(lines: list[np.ndarray]) -> pd.DataFrame:
    rows = [(i, j, *vertex) for i, line in enumerate(lines) for j, vertex in enumerate(line)]
    return pd.DataFrame(rows, columns=["thread", "knot", *COORDINATE_FIELDS], dtype=float)


def build_scene_chart(t: Translator, fit: FeatureMapFit) -> ChartSpec:
    """Return the points and the plane of `fit` in a 3D view that a drag rotates."""
    scene, split = build_scene(fit), fit.split.chart_sample
    point_size = 0.8 * feature_plane.get_point_size(split)

    def draw_polylines(
        table_name: str, condition: str = "true", w_factor: str = "rise", **mark_properties: Any
    ) -> alt.Chart:
        lines = _project_layer(scene, create_layer(table_name).transform_filter(condition), w_factor)
        return lines.mark_line(clip=True, strokeJoin="round", **mark_properties).encode(
            detail="thread:N", order="knot:Q"
        )

    def draw_points(side: str, mark_name: str) -> alt.Chart:
        projected = _project_layer(scene, create_layer("points").transform_filter(f"datum.side == {side}"))
        points = projected.transform_calculate(
            inside="datum.held ? paper : datum.colour", edge="datum.held ? datum.colour : paper"
        )
        return (
            points.mark_point(
                size=point_size, opacity=1, strokeWidth=alt.ExprRef("datum.held ? 1.6 : 0.6"), clip=True
            )
            .encode(
                feature_plane.SHAPE,
                alt.Fill("inside:N", scale=None, legend=None),
                alt.Stroke("edge:N", scale=None, legend=None),
            )
            .properties(name=mark_name)
        )

    # At any azimuth, the vertical axis is in the left corner and the axis labels are in front.
    cos_sign, sin_sign = "(ct < 0 ? -1 : 1)", "(st < 0 ? -1 : 1)"
    vertical_axis = create_layer("upright").transform_calculate(u=f"-{cos_sign}", v=sin_sign)
    label_positions = create_layer("names").transform_calculate(
        u=f"datum.left * -{cos_sign} - datum.side * {sin_sign}",
        v=f"datum.left * {sin_sign} - datum.front * {cos_sign}",
    )
    axis_labels = _project_layer(scene, label_positions, "1").encode(text="text:N")
    label_properties: dict[str, Any] = {"fontWeight": 600, "fontSize": 16, "clip": True}
    layers = alt.layer(
        draw_polylines("floor", stroke=style.GRAY, strokeWidth=1.2),
        _project_layer(scene, vertical_axis, "1").mark_line(stroke=style.GRAY, strokeWidth=1.2, clip=True),
        draw_polylines("sheet", stroke=style.GRAY, strokeWidth=0.8, opacity=0.45),
        draw_polylines("cut", "rise > 0", "0", stroke=PLANE_COLOR, strokeWidth=1.5, strokeDash=[4, 4]),
        draw_points("-facing", "behind"),
        draw_polylines(
            "plane",
            "rise > 0",
            interpolate="linear-closed",
            stroke=PLANE_COLOR,
            strokeWidth=1,
            fill=PLANE_COLOR,
            fillOpacity=0.22,
        ).properties(name="plane"),
        draw_polylines("cut", "rise > 0", stroke=PLANE_COLOR, strokeWidth=2.5),
        draw_polylines("line", "rise == 0", stroke=PLANE_COLOR, strokeWidth=2.5),
        draw_points("facing", "before"),
        draw_halo_label(axis_labels, **label_properties),
    )
    max_w = scene.min_w + BOX_HEIGHT
    feature_label = t.format_plain(f"parameters.height.options.{fit.feature_map}")
    class_styles = feature_plane.get_class_styles(t, split.dataset, split.y)
    point_table = class_styles[["colour", "shape"]].assign(side=scene.sides)
    point_table[COORDINATE_FIELDS] = scene.points
    point_table["held"] = point_table.index >= len(split.y_train)
    tables = {
        "points": point_table,
        "floor": _build_polyline_table([BASE_OUTLINE]),
        "upright": pd.DataFrame({"w": [scene.min_w, max_w]}),
        "sheet": _build_polyline_table(scene.surface_mesh),
        "plane": _build_polyline_table([scene.plane_polygon]),
        "cut": _build_polyline_table(scene.plane_boundary),
        "line": _build_polyline_table(scene.line_boundary),
        "names": pd.DataFrame(
            [(0, 1.4, 0, 0, "x₁"), (0, 0, 1.25, 0, "x₂"), (0.9, 0, 0, max_w + 0.12, feature_label)],
            columns=["left", "front", "side", "w", "text"],
        ),
    }
    return build_chart(
        t,
        layers.properties(title=t.format_plain("titles.scene")),
        tables,
        alt=t.format_plain("alt.scene", feature=feature_label),
        live_signals=("lift", "turn", "tilt"),
        derived_signals=_build_camera_signals(scene),
        on_drag_start=DRAG_START_SIGNALS,
        on_drag=DRAG_SIGNALS,
    )


def build_top_view_chart(t: Translator, fit: FeatureMapFit) -> ChartSpec:
    """Return the rows of `fit` on the feature plane, with the regions and the boundary of the live stage."""
    split, box = fit.split, fit.bounding_box
    grid, stages = box.create_grid(), (FLAT_STAGE, LIFTED_STAGE)
    boundaries = [format_contour_path([model.decision_function(grid)], 0) for model in (fit.line, fit.plane)]
    tables = feature_plane.build_point_tables(t, split) | {
        "regions": feature_plane.build_region_table(stages, fit.predict_class_indices(grid)),
        "mistakes": feature_plane.build_misclassified_table(fit.curve),
        "lines": pd.DataFrame({"frame": stages, "boundary": boundaries}),
    }
    layers = alt.layer(
        feature_plane.draw_regions(box, "stage"),
        feature_plane.draw_points(split),
        feature_plane.draw_misclassified(split, "stage"),
        draw_contours(box, "stage", "boundary", stroke=PLANE_COLOR, strokeWidth=2.5),
    ).encode(*feature_plane.create_feature_axes(t, split, box))
    entries = [
        *get_class_entries(t, split.dataset),
        LegendEntry(t.format_plain("legend.validation"), style.GRAY),
        LegendEntry(t.format_plain("legend.wrong"), style.TEXT_COLOR, shape=feature_plane.CROSS),
        LegendEntry(t.format_plain("legend.boundary"), PLANE_COLOR, shape="stroke"),
    ]
    return build_chart(
        t,
        (layers + draw_legend(entries)).properties(title=t.format_plain("titles.top_view")),
        tables,
        alt=t.format_plain("alt.top_view"),
        live_signals=["lift"],
        derived_signals={"stage": f"lift > 0 ? {LIFTED_STAGE} : {FLAT_STAGE}"},
    )
