"""Which cells stand for a missing value."""

import pandas as pd

# In lower case. Among numbers each is missing; among labels, see `find_label_codes`.
MISSING_MARKERS = (
    *(
        "",
        "?",
        "-",
        "--",
        "–",
        "—",
        ".",
        "..",
        "...",
        "…",
        ":",
        "na",
        "n/a",
        "n.a.",
        "nan",
        "null",
        "<na>",
        "none",
    ),
    *("missing", "k.a.", "k. a.", "#n/a", "#nv", "#div/0!", "#value!", "#wert!", "#num!", "#zahl!", "#ref!"),
)
# Numbers that surveys and sensors use for "no value".
NUMERIC_CODES = (
    -1,
    -9,
    -99,
    -200,
    -999,
    -9999,
    -99999,
    -99.9,
    -999.9,
    99,
    999,
    9999,
    99999,
    999999,
    999.9,
    9999.9,
)
SIGN_LABELS = ("+", "++", "+++", "±", "+/-")


def is_missing_marker(cells: pd.Series) -> pd.Series:
    """Return whether each of `cells` is empty or one of `MISSING_MARKERS`."""
    return cells.isna() | cells.str.lower().isin(MISSING_MARKERS)


def find_label_codes(labels: pd.Series) -> tuple[str, ...]:
    """Return the markers among the distinct `labels` of a text column, except those that are labels there.

    "None" is a label, as are "-" beside "+", and "NA" or "Na" beside codes of the same form.
    """
    is_marker = is_missing_marker(labels)
    others = labels[~is_marker]
    label_markers = {"None", "none", "NONE"}
    if others.isin(SIGN_LABELS).any():
        label_markers |= {"-", "--", "–"}
    for marker, pattern in (("NA", "[A-Z]{2}"), ("Na", "[A-Z][a-z]?"), ("na", "[a-z]{2}")):
        if others.str.fullmatch(pattern).sum() > len(others) / 2:
            label_markers.add(marker)
    return tuple(marker for marker in labels[is_marker] if marker and marker not in label_markers)


def find_numeric_code(values: pd.Series) -> tuple[float, bool] | None:
    """Return a number in `values` that may be a code for "no value", and whether that is likely.

    A code is one of `NUMERIC_CODES`, and lies far outside the other values or is the only negative one.
    """
    for code in (values.min(), values.max()):
        if code not in NUMERIC_CODES or (others := values[values != code].dropna()).nunique() < 2:
            continue
        low, high = others.min(), others.max()
        is_isolated = max(low - code, code - high) > high - low
        if (is_isolated and others.nunique() + abs(code) > 4) or (code < 0 <= low and others.nunique() > 3):
            return float(code), abs(code) >= 200 or (is_isolated and abs(code) >= 99)
    return None
