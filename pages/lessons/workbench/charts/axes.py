"""The axis of row labels that the workbench's charts share."""

import altair as alt


def create_label_axis(row_labels: list[str], max_width: str = "150", padding: float = 0.18) -> alt.Y:
    """Return a band for each of `row_labels`, `padding` apart. A few bands are centered and do not widen.

    `max_width` is an expression for the width of a label in pixels.
    """
    scale = alt.Scale(
        domain=row_labels, paddingInner=padding, paddingOuter=1 if len(row_labels) < 4 else 0.05
    )
    axis = alt.Axis(
        title=None, domain=False, ticks=False, labelLimit=alt.ExprRef(max_width), labelOverlap=False
    )
    return alt.Y("label:N", scale=scale, axis=axis)
