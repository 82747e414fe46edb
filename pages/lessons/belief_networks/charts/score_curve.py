"""A score as a function of the live signal, with labeled reference lines."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer, draw_halo_label, to_expression_refs
from pages.i18n.translator import Translator


def _compute_label_layout(
    reference_lines: Mapping[str, float], scores: Sequence[float], padding: float
) -> list[tuple[str, float, bool]]:
    """Return (label, y, is_left) for `reference_lines`, avoiding the curve of `scores` and each other.

    Lines closer than `padding` / 20 share a label, and those closer than `padding` / 2 alternate sides.
    """
    labels: list[tuple[str, float, bool]] = []
    for label, y in sorted(reference_lines.items(), key=lambda line: line[1]):
        spacing = y - labels[-1][1] if labels else padding
        if spacing < padding / 20:
            labels[-1] = (f"{labels[-1][0]} ≈ {label}", *labels[-1][1:])
        elif spacing < padding / 2:
            labels.append((label, y, not labels[-1][2]))
        else:
            distances = [abs(score - y) for score in scores]
            is_left = distances.index(min(distances)) > len(distances) / 3 or distances[0] == distances[-1]
            labels.append((label, y, is_left))
    return labels


def build_score_curve_chart(
    t: Translator,
    title_key: str,
    signal: str,
    scores: Mapping[int, float],
    reference_lines: Mapping[str, float],
    axis_format: str,
) -> ChartSpec:
    """Return `scores` by the value of `signal`, with horizontal `reference_lines` by label.

    `title_key` is a key under `titles` in the texts, and `axis_format` formats the y axis.
    """
    y_values, is_log_scale = [*scores.values(), *reference_lines.values()], signal == "n"
    padding = 0.16 * (max(y_values) - min(y_values)) or 1
    min_score = min(scores.values())  # a reference line below the entire curve is labeled underneath
    y_min = min(min_score - padding / 4, min(reference_lines.values()) - padding * 0.7)
    x_domain = (min(scores), max(*scores, 2 if is_log_scale else 1))
    x_scale = alt.Scale(type="log" if is_log_scale else "linear", domain=x_domain, nice=False)
    x_axis = alt.Axis(title=t.format_plain(f"axes.{signal}"), format="d", tickCount=5, tickMinStep=1)
    if is_log_scale:
        x_axis["values"] = [10**power for power in range(5)] if max(scores) >= 100 else [1, 2, 5, 10, 20, 50]
    x = alt.X("x:Q", scale=x_scale, axis=x_axis)
    y = alt.Y(
        "y:Q",
        scale=alt.Scale(domain=(y_min, max(y_values) + padding), nice=False, zero=False),
        axis=alt.Axis(title=None, format=axis_format, tickCount=4),
    )
    current = create_layer("scores").transform_filter(f"datum.x == {signal}")
    label_position = to_expression_refs(x="datum.left ? 6 : width", align="datum.left ? 'left' : 'right'")
    label_position |= {"dy": alt.ExprRef(f"datum.y < {min_score} ? 10 : -9")}
    title = t.format_plain(f"titles.{title_key}")
    chart = alt.layer(
        create_layer("levels").mark_rule(stroke=style.GRAY, strokeDash=[4, 4]).encode(y),
        create_layer("scores").mark_line(stroke=style.BLUE, strokeWidth=2.5).encode(x, y),
        draw_halo_label(create_layer("levels").encode(y, text="label:N"), **label_position),
        current.mark_point(size=150, fill=style.BLUE, stroke=style.BACKGROUND_COLOR, opacity=1).encode(x, y),
    ).properties(title=title)
    label_layout = _compute_label_layout(reference_lines, [*scores.values()], padding)
    tables = {
        "scores": pd.DataFrame(scores.items(), columns=["x", "y"]),
        "levels": pd.DataFrame(label_layout, columns=["label", "y", "left"]),
    }
    return build_chart(t, chart, tables, alt=t.format_plain("alt.curve", title=title), live_signals=[signal])
