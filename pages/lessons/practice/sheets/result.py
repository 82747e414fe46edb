"""The result sheet that a pupil hands in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from pages.lessons.practice.labels import get_kind_label, get_topic_label
from pages.lessons.practice.sheets.templating import render_template


@dataclass(frozen=True)
class ResultRow:
    """An attempted exercise. `outcome_label` is translated text, such as "solution seen"."""

    kind: str
    seed: int
    outcome_label: str
    earned_points: int
    max_points: int
    first_try_points: int
    mistake_names: Sequence[str] = ()


def render_result_sheet(
    lang: str,
    pupil_name: str,
    issue_date: date,
    topic_counts: Mapping[str, tuple[int, int]],
    rows: Sequence[ResultRow],
) -> str:
    """Return the HTML in `lang` that lists `rows` under `pupil_name` and `issue_date`.

    `topic_counts` has each topic's number of solved kinds and number of kinds.
    """
    return render_template(
        "result",
        lang,
        pupil_name=pupil_name,
        issue_date=f"{issue_date:%d.%m.%Y}" if lang == "de" else f"{issue_date:%d/%m/%Y}",
        topics=[(get_topic_label(lang, topic), *counts) for topic, counts in topic_counts.items()],
        rows=[(get_kind_label(lang, row.kind), row) for row in rows],
        earned_points=sum(row.earned_points for row in rows),
        first_try_points=sum(row.first_try_points for row in rows),
        max_points=sum(row.max_points for row in rows),
    )
