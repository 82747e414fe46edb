"""The number grammar, for single texts and for columns."""

import random

import pandas as pd
import pytest

from core.numbers import DECIMAL_MARKS, find_unit, infer_decimal_mark, list_readings, parse_number
from core.tables.number_cells import match_numbers


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [
        ("3,500", 3500, 3.5),
        ("3.500", 3.5, 3500),
        ("3,5", 3.5, 3.5),
        ("0.875", 0.875, 0.875),
        ("1.234.567,5", 1234567.5, 1234567.5),
        ("1\u202f250,75 €", 1250.75, 1250.75),
        ("−$1,200.50", -1200.5, -1200.5),
        ("(12)", -12, -12),
        ("12,-", 12, 12),
        ("1e-3", 0.001, 0.001),
        ("60 %", 60, 60),
    ],
)
def test_number_follows_decimal_mark_only_where_ambiguous(text, with_point, with_comma):
    assert (parse_number(text, "."), parse_number(text, ",")) == (with_point, with_comma)


@pytest.mark.parametrize(
    "text", ["", "2-", "3+", "1,2,3", "1.2.3", "14.6 9", "nan", "inf", "1_000", "٣", "€", "0x1"]
)
def test_other_text_is_no_number(text):
    assert list_readings(text) == {}


def test_decimal_mark_is_inferred_only_from_consistent_evidence():
    samples = (["1.200", "2,5"], ["1.200", "7"], ["1.5", "2,5"])
    assert [infer_decimal_mark(texts) for texts in samples] == [",", None, None]


def test_unit_is_found_on_either_side():
    assert [find_unit(text) for text in ("$5", "5 km/h", "(5 €)", "5")] == ["$", "km/h", "€", ""]


@pytest.mark.parametrize("decimal_mark", DECIMAL_MARKS)
def test_column_parser_equals_scalar_parser(decimal_mark):
    rng = random.Random(0)
    tokens = [*"0123456789..,,-+ '()e%€$m−\u00a0", "000", "250", "kg"]
    texts = ["".join(rng.choices(tokens, k=rng.randint(1, 7))).strip() for _ in range(5000)]
    expected = pd.Series([parse_number(text, decimal_mark) for text in texts], dtype=float)
    assert expected.count() > 500
    actual = match_numbers(pd.Series(texts, dtype="str")).parse_values(decimal_mark)
    pd.testing.assert_series_equal(actual, expected)
