"""The loss of a model with one weight, the path of a run on it, and the model's curve on the data."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from core.descent.nonconvex_loss import START, STEP_COUNT, LossCurve, LossPoint
from core.geometry import BoundingBox, fit_bounding_box
from pages.charts import feature_plane, style
from pages.charts.spec import POINTER_X, ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator
from pages.lessons.descent.charts import trace_layers
from pages.lessons.descent.charts.trace_layers import MINIMUM_COLOR

MODEL_COLORS = {"nonconvex": style.RED, "convex": style.GREEN}
PREDICTION_EXPRESSIONS = {"nonconvex": "sin(datum.w * datum.x)", "convex": "datum.w * sin(datum.x)"}
BOTTOM_PADDING = 26  # pixels below a loss of 0, for the label of the global minimum
# Whether the label of a local minimum does not overlap the previous one.
HAS_LABEL_SPACE = f"datum.gap * width / {START.high - START.low} > 42"


def _build_point_table(points: Sequence[LossPoint]) -> pd.DataFrame:
    rows = [(index, point.w, point.loss) for index, point in enumerate(points)]
    return pd.DataFrame(rows, columns=["step", "x", "y"])


def build_loss_curve_chart(t: Translator, curve: LossCurve, trace: tuple[LossPoint, ...]) -> ChartSpec:
    """Return `curve` with its minima, the draggable start and the path of `trace`."""
    curve_table, global_minimum = _build_point_table(curve.points), curve.global_minimum
    max_y = 1.25 * curve_table.y.max()
    curve_layer, local_layer = create_layer("ground"), create_layer("dips")
    global_layer = feature_plane.create_mark_at(str(global_minimum.w), str(global_minimum.loss))
    start = curve_layer.transform_filter(f"abs(datum.x - start) < {START.step / 2}")
    layers = [
        curve_layer.mark_area(fill=style.SKY, opacity=0.16),
        curve_layer.mark_line(stroke=MINIMUM_COLOR, strokeWidth=2),
        local_layer.mark_point(size=45, stroke=MINIMUM_COLOR, fill=style.BACKGROUND_COLOR, opacity=1),
        local_layer.transform_filter(HAS_LABEL_SPACE).mark_text(
            text=t.format_plain("chart.local_minimum"), dy=20
        ),
        trace_layers.draw_minimum(global_layer),
        global_layer.mark_text(text=t.format_plain("chart.global_minimum"), dy=18, fontWeight=600),
        *trace_layers.draw_start_handle(start, t.format_plain("chart.start")),
        *trace_layers.draw_trace(MODEL_COLORS[curve.model_id]),
    ]
    box = BoundingBox((START.low, START.high), (0, max_y))
    x, y = feature_plane.create_axes(box, t.format_plain("axes.weight"), "MSE", keep_aspect=False)
    min_y = alt.ExprRef(f"-{max_y} * {BOTTOM_PADDING} / max(height - {BOTTOM_PADDING}, 1)")
    y["scale"]["domain"], y["axis"]["labelExpr"] = [min_y, max_y], "datum.value < 0 ? '' : datum.label"
    chart = alt.layer(*layers).encode(x, y).properties(title=t.format_plain(f"models.{curve.model_id}"))
    local_minima = [point for point in curve.local_minima if point != global_minimum]
    minima_table = _build_point_table(local_minima).astype(float)
    minima_table["gap"] = minima_table.x.diff().fillna(START.high - START.low)
    return build_chart(
        t,
        chart,
        {"ground": curve_table, "trace": _build_point_table(trace), "dips": minima_table},
        alt=t.format_plain(f"alt.{curve.model_id}"),
        live_signals=("step", "start"),
        derived_signals=trace_layers.build_step_signals(STEP_COUNT),
        on_drag={"start": POINTER_X},
    )


def build_sine_fit_chart(t: Translator, curve: LossCurve, trace: tuple[LossPoint, ...]) -> ChartSpec:
    """Return the data of `curve` with the model's predictions at the live step of `trace`."""
    points = pd.DataFrame({"x": curve.data.x, "y": curve.data.y})
    box = BoundingBox(fit_bounding_box(points.to_numpy()).x, (-2.5, 2.5))
    predictions = (
        trace_layers.create_current_step_layer()
        .transform_calculate(w="datum.x", x=f"sequence({box.x[0]}, {box.x[1]}, 0.07)")
        .transform_flatten(["x"])
        .transform_calculate(y=PREDICTION_EXPRESSIONS[curve.model_id])
    )
    chart = alt.layer(
        create_layer("points").mark_point(size=32, fill=style.TRAINING, strokeWidth=0, opacity=0.9),
        predictions.mark_line(stroke=MODEL_COLORS[curve.model_id], strokeWidth=2.5, clip=True),
    ).encode(*feature_plane.create_axes(box, "x", "y", keep_aspect=False))
    return build_chart(
        t,
        chart,
        {"points": points, "trace": _build_point_table(trace)},
        alt=t.format_plain("alt.sine_fit"),
        live_signals=["step"],
        derived_signals=trace_layers.build_step_signals(STEP_COUNT),
    )
