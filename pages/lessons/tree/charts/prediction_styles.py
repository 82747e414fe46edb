"""The color and shape of a prediction: those of its class or, for a number, a gradient color and a size."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from core.model_selection.splits import Split
from pages.charts import style
from pages.charts.legend import LegendEntry, get_class_entries
from pages.i18n.translator import Translator

# Higher values are darker and larger. Each color is visible on a white and on a black background.
GRADIENT_RGB = np.array([list(bytes.fromhex(color[1:])) for color in (style.ORANGE, style.PINK, style.BLUE)])
RADII = (0.55, 0.95, 1.35)  # the default circle has radius 1


@dataclass(frozen=True)
class PredictionStyles:
    """Styles by class or, if `classes` is empty, interpolated between the target values `gradient_stops`."""

    classes: tuple[str, ...]
    gradient_stops: tuple[float, ...]

    @classmethod
    def from_split(cls, split: Split) -> Self:
        """Return the styles for the target of `split`. A gradient spans its 5th to 95th percentile."""
        if split.dataset.classes:
            return cls(split.dataset.classes, ())
        low, high = np.quantile(split.y_train, [0.05, 0.95])
        return cls((), tuple(np.linspace(low, high, len(GRADIENT_RGB)).tolist()))

    def get_colors(self, predictions: Iterable[Any]) -> list[str]:
        """Return the hex color of each of `predictions`."""
        if self.classes:
            return [style.get_color(self.classes.index(label)) for label in predictions]
        values = list(predictions)
        channels = [np.interp(values, self.gradient_stops, channel) for channel in GRADIENT_RGB.T]
        return [f"#{rgb.tobytes().hex()}" for rgb in np.transpose(channels).astype(np.uint8)]

    def get_shapes(self, predictions: Iterable[Any]) -> list[str]:
        """Return the Vega symbol shape of each of `predictions`."""
        if self.classes:
            return [style.get_shape(self.classes.index(label)) for label in predictions]
        radii = np.interp(list(predictions), self.gradient_stops, RADII).round(2).tolist()
        return [f"M{r},0A{r},{r} 0 1 0 -{r},0A{r},{r} 0 1 0 {r},0Z" for r in radii]


def get_legend_entries(t: Translator, split: Split) -> list[LegendEntry]:
    """Return a legend entry for each class of `split` or, for regression, for each gradient stop."""
    if split.dataset.classes:
        return get_class_entries(t, split.dataset)
    styles = PredictionStyles.from_split(split)
    stops = {t.format_number(float(f"{stop:.3g}")): stop for stop in styles.gradient_stops}
    entries = zip(stops, styles.get_colors(stops.values()), styles.get_shapes(stops.values()), strict=True)
    return [LegendEntry(label, color, color, shape) for label, color, shape in entries]
