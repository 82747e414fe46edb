"""Dates and durations as numbers."""

import pandas as pd

from core.tables.schema import DateOrder

TIME_PATTERN = r"(?:[ T,]+([0-9]{1,2}):([0-9]{2})(?::([0-9]{2}))?[.,0-9]*\s?([AaPp][Mm])?.{0,10})?"
MONTH_NAME = "[A-Za-zäÄ]{3,9}"
DATE_PATTERN = (
    r"(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{4}-(?:0[1-9]|1[0-2])"
    r"|[0-9]{1,2}(?:[-/]|\. ?)[0-9]{1,2}(?:[-/]|\. ?)(?:[0-9]{4}|[0-9]{2})"
    rf"|[0-9]{{1,2}}\.?[ -]{MONTH_NAME}\.?[ -](?:[0-9]{{4}}|[0-9]{{2}})"
    rf"|{MONTH_NAME}\.? [0-9]{{1,2}},? [0-9]{{4}})"
) + TIME_PATTERN.replace("([", "(?:[")
DURATION_PATTERN = r"[0-9]{1,4}:[0-5][0-9](?::[0-5][0-9])?(?:[.,][0-9]+)?"
# The first three letters of each month, in English and German.
MONTHS = (
    "jan jän",
    "feb",
    "mar mär mrz",
    "apr",
    "may mai",
    "jun",
    "jul",
    "aug",
    "sep",
    "oct okt",
    "nov",
    "dec dez",
)
MONTH_NUMBERS = {name: str(number) for number, names in enumerate(MONTHS, start=1) for name in names.split()}
LAST_SHORT_YEAR = 68  # as in POSIX, 68 is 2068 and 69 is 1969


def parse_dates(cells: pd.Series, order: DateOrder) -> pd.Series:
    """Return `cells` as timestamps, with NaT where there is none.

    `order` applies unless a cell starts with a four-digit year or names its month.
    """
    texts = pd.Series(cells[cells.str.fullmatch(DATE_PATTERN)].unique(), dtype="str")
    parts = texts.str.extract(rf"^(\w+)\W+(\w+?)(?:\W+([0-9]+))?{TIME_PATTERN}$").astype("str")
    months = [parts[i].str[:3].str.lower().map(MONTH_NUMBERS).astype(float) for i in (0, 1)]
    first, second, third, hour, minute, seconds = (pd.to_numeric(parts[i], errors="coerce") for i in range(6))
    is_year_first = (first > 999) | ((order == "ymd") & months[0].isna() & months[1].isna() & (third < 100))
    is_month_first = ~is_year_first & (months[0].notna() | ((order == "mdy") & months[1].isna()))
    year = first.where(is_year_first, third)
    hour = hour.where(parts[6].isna(), hour % 12 + 12 * (parts[6].str.lower() == "pm"))
    fields = {
        "year": year.where(year > 99, year + 1900 + 100 * (year <= LAST_SHORT_YEAR)),
        "month": first.fillna(months[0]).where(is_month_first, second.fillna(months[1])),
        "day": second.where(is_month_first, third.fillna(1).where(is_year_first, first)),
    }
    time_of_day = pd.to_timedelta(3600 * hour.fillna(0) + 60 * minute.fillna(0) + seconds.fillna(0), unit="s")
    timestamps = pd.to_datetime(pd.DataFrame(fields), errors="coerce") + time_of_day
    return pd.Series(timestamps.set_axis(texts).reindex(cells).to_numpy("datetime64[us]"), cells.index)


def parse_durations(cells: pd.Series) -> pd.Series:
    """Return `cells` such as 3:35 or 1:03:35 in units of their last part, with NaN for any other cell."""
    parts = cells.where(cells.str.fullmatch(DURATION_PATTERN)).str.replace(",", ".").str.split(":")
    durations = parts.dropna().map(lambda fields: sum(float(x) * 60**i for i, x in enumerate(fields[::-1])))
    return durations.reindex(cells.index).astype(float)
