"""A score as it is displayed under a figure."""

from collections.abc import Hashable
from dataclasses import dataclass

from core.expressions import Calculation
from pages.i18n.translator import Translator


@dataclass(frozen=True)
class Metric:
    """A displayed score. `help` says on which rows it was measured.

    `subject` says what it measures, where a lesson's own parameter selects that, such as the positive class.
    A comparison shows the difference of two metrics only if their subjects are equal.

    `chart_mark` names the `draw_metric_text` mark that computes the score while a control is dragged.
    """

    label: str
    value: Calculation | str
    help: str = ""
    color: str = ""
    subject: Hashable = None
    chart_mark: str = ""

    def format_value(self, t: Translator) -> str:
        """Return the value as it is displayed in the language of `t`."""
        return t.format_number(self.value) if isinstance(self.value, Calculation) else self.value
