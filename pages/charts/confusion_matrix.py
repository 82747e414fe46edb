"""The confusion matrix: rows counted by actual and by predicted class."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd

from core.model_selection.validation_curve import ValidationCurve
from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator


def build_matrix_chart(
    t: Translator, class_labels: Sequence[str], frames: Mapping[int, np.ndarray], signal: str, title: str
) -> ChartSpec:
    """Return the matrix in `frames` whose key equals the live `signal`, or the only one if that is empty."""
    cells = pd.DataFrame(
        [
            (frame, class_labels[i], class_labels[j], count, count / max(1, counts[i].sum()), i == j)
            for frame, counts in frames.items()
            for (i, j), count in np.ndenumerate(counts)
        ],
        columns=["frame", "actual", "predicted", "n", "share", "right"],
    )
    axis_options = {"domain": False, "ticks": False, "labelLimit": 130, "labelOverlap": False}
    scale = alt.Scale(domain=list(class_labels), paddingInner=0.04)
    label_angle = 0 if len(class_labels) <= 4 else -40
    x_axis = alt.Axis(title=t.format_plain("matrix.predicted"), labelAngle=label_angle, **axis_options)  # type: ignore[arg-type]
    y_axis = alt.Axis(title=t.format_plain("matrix.actual"), **axis_options)  # type: ignore[arg-type]
    current = create_layer("cells").transform_filter(f"datum.frame == {signal}" if signal else "true")
    current = current.encode(
        alt.X("predicted:N", scale=scale, axis=x_axis), alt.Y("actual:N", scale=scale, axis=y_axis)
    )
    rectangles = current.mark_rect(
        cornerRadius=6,
        fill=alt.ExprRef(f"datum.n == 0 ? '{style.GRAY}' : datum.right ? '{style.GREEN}' : '{style.RED}'"),
        fillOpacity=alt.ExprRef("datum.n == 0 ? 0.08 : 0.2 + 0.3 * datum.share"),
    )
    counts = current.mark_text(
        fontSize=max(style.FONT_SIZE, 80 // len(class_labels) if len(class_labels) > 2 else 30),
        fontWeight=600,
        opacity=alt.ExprRef("datum.n == 0 ? 0.45 : 1"),
    )
    chart = (rectangles + counts.encode(text="n:Q")).properties(title=title)
    return build_chart(
        t, chart, {"cells": cells}, alt=t.format_plain("alt.matrix"), live_signals=[signal] if signal else []
    )


def build_validation_matrix_chart(t: Translator, curve: ValidationCurve, live: str) -> ChartSpec:
    """Return the confusion matrix of the validation rows for the fit of `curve` at the live `signal`."""
    dataset = curve.split.dataset
    frames = {value: curve.compute_confusion_matrix(value) for value in curve.fits}
    title = t.format_plain("matrix.title", rows=len(curve.split.y_valid))
    return build_matrix_chart(
        t, [t.get_value_label(dataset, name) for name in dataset.classes], frames, live, title
    )
