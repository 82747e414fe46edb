"""Fitted curves over the true function: many at once, or one with its training set.

A table of curves has a column for each complexity. The live value selects the column, so a slider move
changes the positions of the marks and never creates or removes any.
"""

from collections.abc import Callable

import altair as alt
import numpy as np
import pandas as pd

from core.bias_variance.simulation import Predictions, Simulation
from core.bias_variance.single_sample import VALIDATION_SLICE, Sample
from core.geometry import BoundingBox
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.line_styles import DASHED
from pages.charts.spec import POINTER_X, ChartSpec, build_chart, create_layer, create_single_mark
from pages.i18n.translator import Translator

BIAS_COLOR, VARIANCE_COLOR, NOISE_COLOR = style.BLUE, style.ORANGE, style.GREEN
DISPLAYED_FIT_COUNT = 20
MAX_PREVIOUS_FITS = 5


def _create_axes(t: Translator, simulation: Simulation) -> tuple[alt.X, alt.Y]:
    true_function, noise = simulation.true_function, simulation.training_sets.noise
    grid, values = true_function.grid, true_function.values
    x_title, y_title = "x", "y"
    if dataset := true_function.dataset:
        x_title = t.get_column_label(dataset, true_function.feature)
        y_title = t.get_column_label(dataset, dataset.target)
        noise = max(noise, true_function.default_noise)  # the real rows are drawn too
    x_margin, y_margin = 0.015 * np.ptp(grid), 0.15 * np.ptp(values) + 2.6 * noise
    box = BoundingBox(
        (grid[0] - x_margin, grid[-1] + x_margin), (values.min() - y_margin, values.max() + y_margin)
    )
    return feature_plane.create_axes(box, x_title, y_title, keep_aspect=False)


def _build_frame_columns(
    simulation: Simulation, get_values: Callable[[Predictions], np.ndarray]
) -> dict[str, np.ndarray]:
    """Return a column for each complexity of `simulation`, which `get_values` takes from its predictions."""
    return {
        f"at{value}": get_values(predictions).ravel().astype(np.float32)
        for value, predictions in simulation.predictions.items()
    }


def _build_curve_table(simulation: Simulation, set_slice: slice) -> pd.DataFrame:
    """Return the fits in `set_slice` as one line with gaps, which redraws much faster than separate lines."""
    columns = _build_frame_columns(
        simulation, lambda predictions: np.pad(predictions.on_grid[set_slice], ((0, 0), (0, 1)))
    )
    x = np.resize(np.r_[simulation.true_function.grid, np.nan], len(next(iter(columns.values()))))
    return pd.DataFrame({"x": x, **columns})


def _format_live_field(simulation: Simulation) -> str:
    """Return the Vega expression that reads the column of the live complexity."""
    return f"datum['at' + {simulation.parameter.name}] || 0"


def _create_live_y(simulation: Simulation) -> alt.ExprRef:
    return alt.ExprRef(f"scale('y', {_format_live_field(simulation)})")


def _draw_curves(
    simulation: Simulation, table_name: str, x: alt.X, color: str, width: float, opacity: float = 1
) -> alt.Chart:
    curves = create_layer(table_name).mark_line(
        y=_create_live_y(simulation),
        stroke=color,
        strokeWidth=width,
        opacity=opacity,
        strokeJoin="round",
        clip=True,
        order=False,
        invalid="break-paths-filter-domains",
    )
    return curves.encode(x).properties(name=table_name)


def _build_reference_tables(simulation: Simulation, set_index: int) -> dict[str, pd.DataFrame]:
    """Return the tables of the true function, of its real rows and of the training set at `set_index`."""
    true_function, training_sets = simulation.true_function, simulation.training_sets
    dataset = true_function.dataset
    real_rows = (
        dataset.frame[[true_function.feature, dataset.target]].to_numpy() if dataset else np.empty((0, 2))
    )
    return {
        "truth": pd.DataFrame({"x": true_function.grid, "y": true_function.values}),
        "real": pd.DataFrame(real_rows, columns=["x", "y"]),
        "training": pd.DataFrame({"x": training_sets.x, "y": training_sets.y[set_index]}),
    }


def _get_reference_entries(t: Translator, simulation: Simulation) -> list[LegendEntry]:
    """Return the legend entries for the true function of `simulation` and its real rows, if any."""
    entries = [
        LegendEntry(t.format_plain("legend.true_function"), style.TEXT_COLOR, shape=DASHED.legend_path)
    ]
    if simulation.true_function.dataset:
        entries.append(LegendEntry(t.format_plain("legend.real_rows"), style.GRAY, shape="cross"))
    return entries


def _draw_reference_layers(simulation: Simulation) -> tuple[alt.Chart, alt.Chart, alt.Chart]:
    """Return the layers of the real rows, the true function and the training rows."""
    size = style.POINT_SIZE * min(1.0, (30 / len(simulation.training_sets.x)) ** 0.6)
    return (
        create_layer("real").mark_point(
            shape="cross", size=30, fill=style.GRAY, strokeWidth=0, opacity=0.35, clip=True
        ),
        create_layer("truth").mark_line(stroke=style.TEXT_COLOR, strokeWidth=2, strokeDash=[6, 4]),
        create_layer("training").mark_point(
            size=size, fill=style.TRAINING, stroke=style.BACKGROUND_COLOR, strokeWidth=1, opacity=1, clip=True
        ),
    )


def build_many_fits_chart(t: Translator, simulation: Simulation, *, has_x_marker: bool = False) -> ChartSpec:
    """Return some fits of `simulation` and the mean of all. `has_x_marker` adds a draggable line at x."""
    x, y = _create_axes(t, simulation)
    real_rows, true_curve, training_rows = _draw_reference_layers(simulation)
    tables = _build_reference_tables(simulation, 0)
    tables["fits"] = _build_curve_table(simulation, slice(DISPLAYED_FIT_COUNT))
    mean_columns = _build_frame_columns(simulation, lambda predictions: predictions.on_grid.mean(axis=0))
    tables["mean"] = tables["truth"].assign(**mean_columns)
    bias = create_layer("mean").transform_calculate(y2=_format_live_field(simulation))
    layers = [
        real_rows.encode(x, y),
        bias.mark_area(fill=BIAS_COLOR, opacity=0.2, clip=True).encode(x, y, y2="y2:Q"),
        _draw_curves(simulation, "fits", x, VARIANCE_COLOR, 1.1, 0.65),
        _draw_curves(simulation, "mean", x, BIAS_COLOR, 3.5),
        true_curve.encode(x, y),
        training_rows.encode(x, y),
    ]
    if has_x_marker:
        marker = create_single_mark().transform_calculate(x="qx").encode(x)
        layers += [
            marker.mark_rule(stroke=style.TEXT_COLOR, strokeWidth=2),
            marker.mark_point(
                y=12, size=480, fill=style.TEXT_COLOR, stroke=style.BACKGROUND_COLOR, opacity=1
            ),
            marker.mark_text(y=11, text="x", color=style.BACKGROUND_COLOR, fontWeight=700, fontSize=16),
        ]
    entries = [
        *_get_reference_entries(t, simulation),
        LegendEntry(t.format_plain("legend.first_sample"), style.TRAINING, style.TRAINING),
        LegendEntry(t.format_plain("legend.fits", n=DISPLAYED_FIT_COUNT), VARIANCE_COLOR, shape="stroke"),
        LegendEntry(t.format_plain("legend.mean"), BIAS_COLOR, shape="stroke"),
        LegendEntry(t.format_plain("board.bias"), style.TRANSPARENT, f"{BIAS_COLOR}40", "square"),
    ]
    return build_chart(
        t,
        alt.layer(*layers, draw_legend(entries)),
        tables,
        alt=t.format_plain("alt.many_fits", n=DISPLAYED_FIT_COUNT),
        live_signals=[simulation.parameter.name, "qx"],
        on_drag={"qx": POINTER_X} if has_x_marker else None,
    )


def build_single_fit_chart(t: Translator, sample: Sample, is_validation_shown: bool) -> ChartSpec:
    """Return the fit to `sample`, and those to the previous few samples.

    `is_validation_shown` adds the true function and the validation points.
    """
    simulation, set_index = sample.simulation, sample.number - 1
    x, y = _create_axes(t, simulation)
    real_rows, true_curve, training_rows = _draw_reference_layers(simulation)
    tables = _build_reference_tables(simulation, set_index)
    tables["fit"] = _build_curve_table(simulation, slice(set_index, set_index + 1))
    tables["earlier"] = _build_curve_table(
        simulation, slice(max(0, set_index - MAX_PREVIOUS_FITS), set_index)
    )
    layers = [
        _draw_curves(simulation, "earlier", x, VARIANCE_COLOR, 1.1, 0.5),
        _draw_curves(simulation, "fit", x, VARIANCE_COLOR, 3.5),
        training_rows.encode(x, y),
    ]
    fit_label = t.format_plain("legend.fit_and_previous" if set_index else "legend.fit")
    entries = [
        LegendEntry(t.format_plain("legend.sample", n=sample.number), style.TRAINING, style.TRAINING),
        LegendEntry(fit_label, VARIANCE_COLOR, shape="stroke"),
    ]
    if is_validation_shown:
        columns = _build_frame_columns(
            simulation, lambda predictions: predictions.on_grid[set_index, VALIDATION_SLICE]
        )
        tables["new"] = pd.DataFrame({"x": sample.x_valid, "y": sample.y_valid, **columns})
        validation = create_layer("new").encode(x, y)
        layers = [
            real_rows.encode(x, y),
            true_curve.encode(x, y),
            validation.mark_rule(
                y2=_create_live_y(simulation), stroke=style.VALIDATION, opacity=0.6, clip=True
            ),
            validation.mark_point(
                size=50, stroke=style.VALIDATION, fill=style.BACKGROUND_COLOR, opacity=1, clip=True
            ).properties(name="new"),
            *layers,
        ]
        entries.append(LegendEntry(t.format_plain("legend.new_points"), style.VALIDATION))
        entries += _get_reference_entries(t, simulation)
    else:
        tables = {name: tables[name] for name in ("earlier", "fit", "training")}
    chart = alt.layer(*layers, draw_legend(entries))
    return build_chart(
        t, chart, tables, alt=t.format_plain("alt.single_fit"), live_signals=[simulation.parameter.name]
    )


def build_class_fits_chart(
    t: Translator, simulation: Simulation, predictions: Predictions, is_revealed: bool
) -> ChartSpec:
    """Return each fit in `predictions` and, if `is_revealed`, their mean and the function of `simulation`."""
    x, y = _create_axes(t, simulation)
    grid, curves = simulation.true_function.grid, predictions.on_grid
    numbers = np.arange(len(curves)).repeat(len(grid))
    tables = {"fits": pd.DataFrame({"x": np.tile(grid, len(curves)), "y": curves.ravel(), "fit": numbers})}
    fits = create_layer("fits").mark_line(stroke=VARIANCE_COLOR, strokeWidth=1.6, opacity=0.6, clip=True)
    layers = [fits.encode(x, y, detail="fit:N").properties(name="class_fits")]
    entries = [LegendEntry(t.format_plain("class_work.fits", n=len(curves)), VARIANCE_COLOR, shape="stroke")]
    if is_revealed and len(curves):
        tables["mean"] = pd.DataFrame({"x": grid, "y": curves.mean(axis=0)})
        tables["truth"] = pd.DataFrame({"x": grid, "y": simulation.true_function.values})
        layers += [
            create_layer("mean").mark_line(stroke=BIAS_COLOR, strokeWidth=4, clip=True).encode(x, y),
            create_layer("truth").mark_line(**DASHED.get_mark_properties(style.TEXT_COLOR)).encode(x, y),
        ]
        entries.append(LegendEntry(t.format_plain("legend.mean"), BIAS_COLOR, shape="stroke"))
        entries.append(DASHED.to_legend_entry(t.format_plain("legend.true_function"), style.TEXT_COLOR))
    chart = alt.layer(*layers, draw_legend(entries))
    return build_chart(t, chart, tables, alt=t.format_plain("class_work.alt"))
