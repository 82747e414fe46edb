"""Solid, dashed and dotted lines, which distinguish curves without color."""

from dataclasses import dataclass
from typing import Any

from pages.charts.legend import LegendEntry


@dataclass(frozen=True)
class LineStyle:
    dashes: tuple[float, ...]
    legend_path: str  # an SVG path

    def get_mark_properties(self, color: Any, width: float = 3) -> dict[str, Any]:
        """Return the properties of a line or rule mark with `color` and `width`."""
        return {"stroke": color, "strokeWidth": width, "strokeDash": list(self.dashes), "clip": True}

    def to_legend_entry(self, label: str, color: Any) -> LegendEntry:
        """Return a legend entry with `label` that shows this style in `color`."""
        return LegendEntry(label, color, shape=self.legend_path)


SOLID = LineStyle((), "M-1.6,0H1.6")
DASHED = LineStyle((8, 5), "M-1.6,0H-0.4M0.4,0H1.6")
DOTTED = LineStyle((3, 3), "M-1.6,0h0.5M-0.25,0h0.5M1.1,0h0.5")
