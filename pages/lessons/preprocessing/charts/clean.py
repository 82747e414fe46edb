"""Charts of some training rows before and after cleaning, and of the score of each cleaning strategy."""

import pandas as pd

from core.preprocessing import cleaning
from core.preprocessing.cleaning import ENCODING, MISSING_STRATEGY, CleaningComparison
from pages.charts import style
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.lessons.preprocessing.charts.score_bars import build_score_bar_chart
from pages.lessons.preprocessing.charts.table import Column, Table, build_table_chart, format_cell

MAX_ROWS, MAX_COLUMNS = 5, 6
DROPPED_CELL_TEXT = "–"


def _build_raw_table(t: Translator, comparison: CleaningComparison, title: str) -> Table:
    X_raw, dataset = cleaning.extract_preview(comparison, MAX_ROWS, MAX_COLUMNS), comparison.partition.dataset
    columns = [
        Column(
            t.get_column_label(dataset, name),
            [format_cell(t, dataset, value) for value in X_raw[name]],
            [style.RED if is_missing else style.TRANSPARENT for is_missing in X_raw[name].isna()],
        )
        for name in X_raw
    ]
    return Table({0: title}, list(X_raw.index), columns)


def build_raw_table_chart(t: Translator, comparison: CleaningComparison) -> ChartSpec:
    """Return the table of some training rows of `comparison` before cleaning."""
    return build_table_chart(t, [_build_raw_table(t, comparison, t.format_plain("clean.before"))])


def build_cleaned_table_chart(
    t: Translator, comparison: CleaningComparison, strategy: str, encoding: str
) -> ChartSpec:
    """Return the preview of `comparison` at the live `stage`: raw, after `strategy` or after `encoding`."""
    X_raw, split = cleaning.extract_preview(comparison, MAX_ROWS, MAX_COLUMNS), comparison.splits[strategy]
    X_complete, dataset = split.X_train.reindex(X_raw.index)[X_raw.columns], split.dataset
    kept_mask, row_indices = X_raw.index.isin(split.X_train.index), list(X_raw.index)

    def build_column(name: str, category: str | None, values: pd.Series, *, is_encoded: bool) -> Column:
        def get_text_and_fill(value: float | str, is_kept: bool, is_imputed: bool) -> tuple[str, str]:
            if not is_kept:
                return DROPPED_CELL_TEXT, style.GRAY
            text = format_cell(t, dataset, value)
            if is_imputed:
                return text, style.GREEN
            is_code = is_encoded and name in dataset.categorical_features and (category is None or value == 1)
            return text, style.SKY if is_code else style.TRANSPARENT

        cells = map(get_text_and_fill, values, kept_mask, X_raw[name].isna(), strict=True)
        texts, fills = zip(*cells, strict=True)
        category_label = "" if category is None else t.get_value_label(dataset, category)
        return Column(t.get_column_label(dataset, name), texts, fills, category_label)

    complete_columns = [build_column(name, None, X_complete[name], is_encoded=False) for name in X_raw]
    encoded_columns = [
        build_column(name, category, values, is_encoded=True)
        for (name, category), values in cleaning.encode_features(split, X_complete, encoding).items()
    ]
    complete_title = t.format_plain(f"clean.strategies.{strategy}")
    encoding_label = t.format_plain(f"parameters.encoder.options.{encoding}")
    encoded_title = t.format_plain("clean.encoded", strategy=complete_title, encoding=encoding_label)
    if len(encoded_columns) > MAX_COLUMNS + 1:
        encoded_title = t.format_plain(
            "clean.truncated", title=encoded_title, shown_count=MAX_COLUMNS, total_count=len(encoded_columns)
        )
        encoded_columns = encoded_columns[:MAX_COLUMNS]
    tables = [
        _build_raw_table(t, comparison, t.format_plain("clean.unchanged")),
        Table({0: complete_title}, row_indices, complete_columns),
        Table({0: encoded_title}, row_indices, encoded_columns),
    ]
    return build_table_chart(t, tables, "stage", ["stage"])


def build_strategy_score_chart(
    t: Translator, comparison: CleaningComparison, strategy: str, encoding: str
) -> ChartSpec:
    """Return the bar chart of the scores of `comparison`, with `strategy` and `encoding` highlighted."""
    groups = {}
    for option, split in comparison.splits.items():
        label = t.format_plain(f"parameters.gaps.options.{option}")
        title = t.format_plain("clean.group_title", strategy=label, training_count=len(split.y_train))
        groups[title] = {
            t.format_plain(f"parameters.encoder.options.{name}"): comparison.scores[option, name]
            for name in ENCODING.options
        }
    group_index, bar_index = MISSING_STRATEGY.options.index(strategy), ENCODING.options.index(encoding)
    highlight_test = f"datum.group == {group_index} && datum.bar == {bar_index}"
    baseline = comparison.splits[strategy].baseline_score
    return build_score_bar_chart(t, comparison.partition.dataset, groups, baseline, highlight_test)
