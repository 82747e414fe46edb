"""An exercise's plot as SVG. Shapes and dashes distinguish the series, so the text color is enough."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle

from markupsafe import Markup

from core.practice.exercise import Curves, Plot, Scatter
from core.rounding import round_up_step
from pages.i18n.translator import Translator

# All lengths are in pixels.
FONT_SIZE, LINE_HEIGHT = 14, 17
CHARACTER_WIDTH = 8  # a generous estimate
TOP_MARGIN, BOTTOM_MARGIN = 28, 42
MARKER_PATHS = {  # by the CSS class that colors the marker on screen
    "circle": "m-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
    "triangle": "m0-8l7.5 13h-15z",
    "square": "m-5.5-5.5h11v11h-11z",
}
CROSS_PATH = "m-6-6l12 12m0-12l-12 12"
DASH_PATTERNS = ("none", "8 5", "2 4", "10 4 2 4")


@dataclass(frozen=True)
class LinearScale:
    """Maps the domain [`low`, `high`] to `length` pixels that begin at `start`."""

    low: float
    high: float
    start: float
    length: float

    def __call__(self, value: float) -> float:
        """Return the pixel coordinate of `value`."""
        return round(self.start + (value - self.low) / (self.high - self.low) * self.length, 1)

    @property
    def ticks(self) -> list[float]:
        """Round values that divide the domain into at most ten intervals."""
        step = round_up_step((self.high - self.low) / 10 * 0.999)  # the factor absorbs floating-point error
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [i * step for i in range(first, last + 1)]


def _draw_text(x: float, y: float, text: str, anchor: str = "start") -> Markup:
    return Markup('<text x="{:g}" y="{:g}" text-anchor="{}">{}</text>').format(x, y + 5, anchor, text)


def _draw_path(path: str, width: float, dash_pattern: str = "none", opacity: float = 1) -> Markup:
    return Markup(
        '<path d="{}" fill="none" stroke="currentColor" stroke-width="{}" stroke-dasharray="{}"'
        ' opacity="{}"/>'
    ).format(path, width, dash_pattern, opacity)


def _draw_marker(x: float, y: float, shape: str) -> Markup:
    return Markup('<path class="{}" d="M{:g} {:g}{}"/>').format(shape, x, y, MARKER_PATHS[shape])


def _measure_tick_labels(t: Translator, scale: LinearScale) -> int:
    """Return the width of the longest tick label of `scale`."""
    return CHARACTER_WIDTH * max(len(t.format_number(tick)) for tick in scale.ticks)


def _draw_axes(t: Translator, plot: Plot, x_scale: LinearScale, y_scale: LinearScale) -> Iterator[Markup]:
    left, right = x_scale(x_scale.low), x_scale(x_scale.high)
    bottom, top = y_scale(y_scale.low), y_scale(y_scale.high)
    grid_lines = [f"M{x_scale(tick)} {top}V{bottom}" for tick in x_scale.ticks]
    grid_lines += [f"M{left} {y_scale(tick)}H{right}" for tick in y_scale.ticks]
    yield _draw_path("".join(grid_lines), 0.7, opacity=0.45)
    yield _draw_path(f"M{left} {top}V{bottom}H{right}", 1.3)
    has_label_overlap = _measure_tick_labels(t, x_scale) + 6 > x_scale.length / (len(x_scale.ticks) - 1)
    for tick in x_scale.ticks[::2] if has_label_overlap else x_scale.ticks:
        yield _draw_text(x_scale(tick), bottom + 12, t.format_number(tick), "middle")
    for tick in y_scale.ticks:
        yield _draw_text(left - 6, y_scale(tick), t.format_number(tick), "end")
    yield _draw_text((left + right) / 2, bottom + 31, plot.x_name, "middle")
    yield _draw_text(2, 9, plot.y_name)


def _draw_points(plot: Scatter, x_scale: LinearScale, y_scale: LinearScale) -> Iterator[Markup]:
    shapes = dict(zip(sorted({point.label for point in plot.points}), cycle(MARKER_PATHS)))
    for point in plot.points:
        yield _draw_marker(x_scale(point.x), y_scale(point.y), shapes[point.label])
        yield _draw_text(x_scale(point.x) + 5, y_scale(point.y) - 13, point.name)
    query_x, query_y = x_scale(plot.query[0]), y_scale(plot.query[1])
    yield _draw_path(f"M{query_x} {query_y}{CROSS_PATH}", 2.6)
    yield _draw_text(query_x + 9, query_y - 15, "q")
    label_end = x_scale(x_scale.high)
    for label in reversed(shapes):  # the legend is laid out from right to left
        label_start = label_end - len(label) * CHARACTER_WIDTH - 4
        yield _draw_marker(label_start - 12, 10, shapes[label]) + _draw_text(label_start, 9, label)
        label_end = label_start - 32


def _draw_curves(plot: Curves, x_scale: LinearScale, y_scale: LinearScale) -> Iterator[Markup]:
    for values, dash_pattern in zip(plot.curves.values(), cycle(DASH_PATTERNS)):
        vertices = (f"{x_scale(x)} {y_scale(y)}" for x, y in zip(plot.x, values, strict=True))
        yield _draw_path("M" + "L".join(vertices), 2.4, dash_pattern)
    # Each label is at the end of its curve, or one line above the previous label if they would overlap.
    label_y = y_scale(y_scale.low) + LINE_HEIGHT / 2
    for last_value, name in sorted((values[-1], name) for name, values in plot.curves.items()):
        label_y = min(y_scale(last_value), label_y - LINE_HEIGHT)
        yield _draw_text(x_scale(x_scale.high) + 7, label_y, name)


def render_svg(lang: str, plot: Plot, alt_text: str) -> Markup:
    """Return the translated `plot` as one line of SVG, with `alt_text` and numbers in `lang`.

    The image shrinks to fit its container, and needs no style sheet.
    """
    t = Translator(lang)
    (x_low, x_high), (y_low, y_high) = plot.x_range, plot.y_range
    if isinstance(plot, Scatter):
        width, height, right_margin = 260, 260 * (y_high - y_low) / (x_high - x_low), 14
    else:
        width, height, right_margin = 290, 200, 12 + CHARACTER_WIDTH * max(map(len, plot.curves))
    y_scale = LinearScale(y_low, y_high, TOP_MARGIN + height, -height)
    x_scale = LinearScale(x_low, x_high, 12 + _measure_tick_labels(t, y_scale), width)
    marks = (
        _draw_points(plot, x_scale, y_scale)
        if isinstance(plot, Scatter)
        else _draw_curves(plot, x_scale, y_scale)
    )
    return Markup(
        '<svg role="img" aria-label="{alt_text}" viewBox="0 0 {width:g} {height:g}" width="{width:g}"'
        ' style="max-width:100%" fill="currentColor" font-size="{font_size}">{elements}</svg>'
    ).format(
        alt_text=alt_text,
        width=x_scale.start + width + right_margin,
        height=TOP_MARGIN + height + BOTTOM_MARGIN,
        font_size=FONT_SIZE,
        elements=Markup().join([*_draw_axes(t, plot, x_scale, y_scale), *marks]),
    )
