"""The fitted curve and its R² at each degree."""

import altair as alt
import numpy as np
import pandas as pd

from core.geometry import fit_bounding_box
from core.regression import DEGREE
from core.regression.feature_engineering import DegreeFits, build_prediction_grids
from pages.charts import feature_plane, scatter, style
from pages.charts.legend import draw_legend
from pages.charts.line_styles import DASHED, DOTTED, SOLID
from pages.charts.score_curves import build_score_chart
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator

# A line style and a color for each of three values of z.
CURVE_STYLES = ((SOLID, scatter.FITTED_COLOR), (DASHED, style.GREEN), (DOTTED, style.ORANGE))


def build_curve_chart(t: Translator, degree_fits: DegreeFits) -> ChartSpec:
    """Return the scatter plot with the curve of `degree_fits` at the live degree."""
    split, grids = degree_fits.split.chart_sample, build_prediction_grids(degree_fits.split)
    points = pd.DataFrame({"x": split.X.iloc[:, 0], "y": split.y, "held": scatter.get_validation_mask(split)})
    all_points = np.c_[degree_fits.split.X.iloc[:, 0], degree_fits.split.y]
    box = fit_bounding_box(all_points, fixed_box=split.dataset.fixed_box)
    clip_margin = 20 * (box.y[1] - box.y[0])  # far outside the axes, and still small enough for a browser
    min_y, max_y = box.y[0] - clip_margin, box.y[1] + clip_margin
    inputs = pd.concat([grid.assign(cut=i) for i, grid in enumerate(grids)])
    X, degrees = inputs.drop(columns="cut"), [fit.feature_map.degree for fit in degree_fits.fits]
    predictions = np.concatenate([fit.predict(X) for fit in degree_fits.fits])
    curves = pd.concat([inputs[["x", "cut"]]] * len(degrees)).assign(
        frame=np.repeat(degrees, len(inputs)), y=np.clip(predictions, min_y, max_y)
    )
    live_curves = create_layer("curves").transform_filter(
        f"datum.frame == min(degree, {len(degree_fits.fits)})"
    )
    lines, legend_entries = [], scatter.get_scatter_entries(t, split)
    for i, (grid, (line_style, color)) in enumerate(zip(grids, CURVE_STYLES, strict=False)):
        curve = live_curves.transform_filter(f"datum.cut == {i}")
        lines.append(curve.mark_line(strokeJoin="round", **line_style.get_mark_properties(color)))
        label = f"z = {t.format_exact(grid['z'][0])}" if "z" in grid else t.format_plain("line.least_squares")
        legend_entries.append(line_style.to_legend_entry(label, color))
    x_title = t.get_column_label(split.dataset, split.features[0])
    y_title = t.get_column_label(split.dataset, split.dataset.target)
    chart = alt.layer(scatter.draw_scatter(split), *lines).encode(
        *feature_plane.create_axes(box, x_title, y_title, keep_aspect=False)
    )
    return build_chart(
        t,
        chart + draw_legend(legend_entries),
        {"rows": points, "curves": curves},
        alt=t.format_plain("alt.curve", x=x_title, y=y_title),
        live_signals=["degree"],
    )


def build_r2_chart(t: Translator, degree_fits: DegreeFits) -> ChartSpec:
    """Return the R² of `degree_fits` by degree, clipped at 0 since a validation R² has no lower bound."""
    rows = []
    for degree in range(DEGREE.low, DEGREE.high + 1):
        scores = degree_fits.get_fit(degree).scores
        validation_r2 = scores.validation.r2.value if scores.validation else None
        rows.append((degree, scores.training.r2.value, validation_r2))
    table = pd.DataFrame(rows, columns=["x", "training", "validation"], dtype=float).clip(lower=0)
    x = alt.X(
        "x:Q",
        scale=alt.Scale(domain=(DEGREE.low, DEGREE.high), nice=False),
        axis=alt.Axis(title=t.format_plain("parameters.degree.label"), values=[1, 3, 5, 10, 15]),
    )
    y_axis = alt.Axis(title="R²", tickCount=5, grid=True, labelExpr="datum.value ? datum.label : '≤ 0'")
    y = alt.Y("y:Q", scale=alt.Scale(domain=(0, 1)), axis=y_axis)
    return build_score_chart(t, "degree", table, x, y, alt_text=t.format_plain("alt.r2"))
