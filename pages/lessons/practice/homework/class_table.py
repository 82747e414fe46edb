"""A class's marked hand-ins as a table, as a list of mistakes and as a gradebook."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from statistics import mean
from unicodedata import combining, normalize

import pandas as pd

from core.numbers import DECIMAL_MARK_BY_LANGUAGE
from core.practice.homework.marking import MarkedExercise, MarkedHandIn
from core.tables.writer import format_csv
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import get_kind_label
from pages.lessons.practice.mistakes import Mistake, list_mistakes


@dataclass(frozen=True)
class PupilRow:
    label: str  # the pupil's name, with a number if it occurs more than once
    path: str
    marked: MarkedHandIn


def _get_sort_key(name: str) -> str:
    """Return `name` without case and accents, so that Özil comes before Paul."""
    return "".join(character for character in normalize("NFKD", name.casefold()) if not combining(character))


def build_rows(marked_files: Iterable[tuple[str, MarkedHandIn]]) -> list[PupilRow]:
    """Return a row for each path and hand-in in `marked_files`, sorted by name."""
    rows, name_counts = [], Counter[str]()
    for path, marked in sorted(marked_files, key=lambda pair: _get_sort_key(pair[1].hand_in.name)):
        name = marked.hand_in.name
        name_counts[name] += 1
        rows.append(
            PupilRow(f"{name} ({name_counts[name]})" if name_counts[name] > 1 else name, path, marked)
        )
    return rows


def group_by_mistake(rows: Iterable[PupilRow]) -> list[tuple[Mistake, list[str]]]:
    """Return each typical mistake in `rows` with the labels of who made it, the most common first."""
    labels_by_mistake = defaultdict(list)
    for row in rows:
        for mistake in list_mistakes(row.marked.exercises):
            labels_by_mistake[mistake].append(row.label)
    return sorted(labels_by_mistake.items(), key=lambda pair: -len(pair[1]))


def _format_cell(
    t: Translator, scores: Sequence[MarkedExercise | MarkedHandIn], is_finished: bool = True
) -> str:
    """Return a cell with the mean points of `scores`, shaded by the share that the first try has missed."""
    first_try = mean(score.first_try_points for score in scores)
    final = mean(score.final_points for score in scores)
    number_format, separator = (".0f", " | ") if len(scores) == 1 else (".1f", "<br>")
    first_text, final_text = t.format_numbers([first_try, final], number_format)
    missed_share = 1 - first_try / scores[0].max_points
    marker = "" if is_finished else "*"
    return f'<td style="--missed: {missed_share:.2f}"><b>{first_text}</b>{separator}{final_text}{marker}</td>'


def _format_row(t: Translator, row: PupilRow) -> str:
    marked = row.marked
    note = f" <i>({escape(t.format_plain('edited'))})</i>" if marked.hand_in.is_edited else ""
    total = _format_cell(t, [marked], marked.finished_count == len(marked.exercises))
    cells = (
        _format_cell(t, [exercise], exercise.is_finished) if exercise.entries else "<td>–</td>"
        for exercise in marked.exercises
    )
    return f'<tr><th scope="row"><bdi>{escape(row.label)}</bdi>{note}</th>{total}{"".join(cells)}</tr>'


def format_class_table(t: Translator, rows: Sequence[PupilRow]) -> str:
    """Return the HTML table of `rows` by exercises, with the class's means. `t` has the marking texts."""
    hand_ins = [row.marked for row in rows]
    columns = [hand_ins, *zip(*(hand_in.exercises for hand_in in hand_ins), strict=True)]
    titles = [t.format_plain("total"), *map(str, range(1, len(columns)))]
    header = "".join(
        f'<th scope="col">{title}<br><span>{t.format_plain("of_points", n=column[0].max_points)}</span></th>'
        for title, column in zip(titles, columns, strict=True)
    )
    means = "".join(_format_cell(t, column) for column in columns)
    return (
        f'<div class="class-table" tabindex="0" role="region" aria-label="{t.format_plain("table")}"><table>'
        f'<thead><tr><th scope="col">{t.format_plain("name")}</th>{header}</tr></thead>'
        f"<tbody>{''.join(_format_row(t, row) for row in rows)}</tbody>"
        f'<tfoot><tr><th scope="row">{t.format_plain("mean")}</th>{means}</tr></tfoot></table></div>'
    )


def _build_gradebook_record(t: Translator, row: PupilRow) -> dict[str, object]:
    marked = row.marked
    fields = {
        "name": row.label,
        "first_try": marked.first_try_points,
        "final": marked.final_points,
        "max_points": marked.max_points,
        "finished_count": marked.finished_count,
    }
    record = {t.format_plain(f"columns.{key}"): value for key, value in fields.items()}
    for number, exercise in enumerate(marked.exercises, 1):
        values = {"number": number, "title": get_kind_label(t.lang, exercise.kind), "n": exercise.max_points}
        record[t.format_plain("columns.exercise_first_try", **values)] = exercise.first_try_points
        record[t.format_plain("columns.exercise_final", **values)] = exercise.final_points
    mistake_names = (mistake.format_name(t.lang) for mistake in list_mistakes(marked.exercises))
    return record | {
        t.format_plain("columns.mistakes"): " | ".join(mistake_names),
        t.format_plain("columns.note"): t.format_plain("edited") if marked.hand_in.is_edited else "",
        t.format_plain("columns.path"): row.path,
    }


def export_gradebook(t: Translator, rows: Iterable[PupilRow]) -> bytes:
    """Return `rows` as a CSV file for Excel in the language of `t`, which has the marking texts.

    Points are plain integers, because Excel reads 3/4 as a date.
    """
    separator = ";" if DECIMAL_MARK_BY_LANGUAGE[t.lang] == "," else ","
    return format_csv(pd.DataFrame([_build_gradebook_record(t, row) for row in rows]), separator=separator)
