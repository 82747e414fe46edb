"""Parsing of typed and pasted actual and predicted values."""

import json
import random
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, mean_absolute_error, r2_score, roc_auc_score

from core.exceptions import DataError
from core.metrics.pasted_values import (
    KIND,
    AmbiguousNumber,
    PastedValues,
    get_positive_parameter,
    parse_values,
)
from core.metrics.threshold import compute_auc, group_scores
from tests.helpers.import_cases import list_cases, read_case_file


@pytest.mark.parametrize("case", list_cases("pasted"))
@pytest.mark.parametrize("language_mark", ".,")
def test_import_case_has_expected_metric(case, language_mark):
    values = parse_values(**json.loads(read_case_file(case["file"])), language_mark=language_mark)
    name, metric = ("mae", mean_absolute_error) if values.is_numeric else ("accuracy", accuracy_score)
    assert len(values.actual) == case["expected"]["rows"]
    assert metric(values.actual, values.predicted) == pytest.approx(case["expected"][name])


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("−1,5", -1.5), ("1.234,5", 1234.5), ("1,234.5", 1234.5), ("1 234", 1234), ("1.234.567", 1234567),
        ("1,234", 1.234), ("2E3", 2000), (".5", 0.5), ("$1,234", 1234), ("12,50 €", 12.5),
    ],
)  # fmt: skip
def test_cells_accept_spreadsheet_formats(cell, expected):
    assert parse_values(f"{cell}\n2", "3\n4", kind="numbers").actual == (expected, 2)


@pytest.mark.parametrize("separator", ["\n", " / ", "/", " ", "; "])
def test_german_thousands_give_expected_r2(separator):
    columns = ["850", "1.200", "990", "1.450"], ["900", "1.150", "1.020", "1.380"]
    values = parse_values(*map(separator.join, columns), language_mark=",")
    assert round(r2_score(values.actual, values.predicted), 3) == 0.947
    assert values.ambiguous_number == AmbiguousNumber("1.200", 1200, 1.2)


@pytest.mark.parametrize(
    ("actual", "predicted", "language_mark", "option", "expected", "other_value"),
    [
        ("1.250 0.125", "2.500 1.500", ",", "auto", 1.25, 1250),
        ("1.250 0.125", "2.500 1.500", ".", "auto", 1.25, None),
        ("1.234 2.345", "3.456 2.100", ",", "auto", 1.234, 1234),
        ("1.234 2.345", "1 3", ",", "auto", 1.234, 1234),
        ("1.234 2.345", "3.456 2.100", ",", "comma", 1234, 1.234),
        ("[1.200 2.500]", "850 900", ",", "auto", 1.2, 1200),
        ("1.200 850", "900 1.150", ".", "auto", 1.2, 1200),
        ("1.200 850", "900 1.150", ",", "point", 1.2, 1200),
        ("1.234 € 2.345 €", "3.456 € 2.100 €", ",", "auto", 1234, 1.234),
        ("250,000 310,500", "240,000 300,000", ".", "auto", 250_000, 250),
        ("1,234 850.5", "900 800", ",", "auto", 1234, 1.234),
    ],
)
def test_decimal_mark_follows_option_proof_and_language(
    actual, predicted, language_mark, option, expected, other_value
):
    values = parse_values(actual, predicted, decimal_mark=option, language_mark=language_mark)
    assert values.actual[0] == expected
    assert (values.ambiguous_number and values.ambiguous_number.other_value) == other_value


@pytest.mark.parametrize(
    "text", ["$1,200 $15.50", "$1,200, $15.50", "$ 1200 $ 15.5", "1.200 € 15,50 €", "1 200 €, 15,50 €"]
)
def test_prices_on_one_line_are_numbers(text):
    assert parse_values(text, "1100 20").actual == (1200, 15.5)


PRINTERS = {
    "array_str": str,
    "array_repr": repr,
    "column_vector": lambda array: repr(array[:, None]),
    "list": lambda array: str(array.tolist()),
    "numpy_scalars": lambda array: str(list(array)),
    "series": lambda array: str(pd.Series(array, index=np.arange(len(array))[::-1] * 7, name="y")),
    "series_without_footer": lambda array: pd.Series(array).to_string(),
    "named_index": lambda array: str(pd.Series(array).rename_axis("row id")),
    "date_index": lambda array: str(
        pd.Series(array, index=pd.date_range("2020", periods=len(array), freq="h"))
    ),
    "categorical": lambda array: str(pd.Series(array, dtype="category")),
    "extension_array": lambda array: str(pd.array(array)),
}


@pytest.mark.parametrize("printer", PRINTERS)
@pytest.mark.parametrize(
    "array",
    [
        np.array([0, 1, -1], dtype=np.int8),
        np.array([1.0, 0.0, 25.0]),
        np.array([1.234, -20.5, 300.125], dtype=np.float32),
        np.array([True, False]),
        np.array(["red fox", "a, b; c", "it's"]),
    ],
    ids=lambda array: str(array.dtype),
)
def test_printed_output_round_trips(array, printer):
    array, is_numeric = np.resize(array, 40), array.dtype.kind in "if"
    text = PRINTERS[printer](array)
    values = parse_values(text, text, kind="numbers" if is_numeric else "auto", language_mark=",")
    assert list(values.actual) == (pytest.approx(array.tolist()) if is_numeric else list(map(str, array)))


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (str(np.arange(2000)), "abbreviated"),
        (repr(np.arange(2000)), "abbreviated"),
        (str(pd.Series(range(100))), "abbreviated"),
        (str(pd.Series(["red fox"] * 100)), "abbreviated"),
        (str(np.full((3, 2), 0.5)), "array_columns"),
    ],
    ids=lambda value: value[:12],
)
def test_incomplete_or_two_dimensional_printout_is_refused(text, key):
    with pytest.raises(DataError) as error:
        parse_values(text, text)
    assert error.value.key == key


def test_quoted_labels_keep_spaces_and_separators():
    assert parse_values("'red fox' 'dog'", '"red fox", "a, b"').predicted == ("red fox", "a, b")
    assert parse_values('"a, b",dog\ndog,dog', "").actual == ("a, b", "dog")


@pytest.mark.parametrize(
    ("actual", "predicted"),
    [
        ("label\ncat\ndog", "guess\ncat\ncat"),
        ("species\ncat\ndog", "predicted_species\ncat\ncat"),
        ("True\ncat\ndog", "Predicted\ncat\ncat"),
        ("y_test\ncat\ndog", "['cat' 'cat']"),
        ("animal\ncat\ndog", "p\n0.2\n0.9"),
    ],
)
def test_header_over_short_list_is_removed(actual, predicted):
    assert parse_values(actual, predicted).actual == ("cat", "dog")


def test_possible_header_and_disjoint_labels_are_reported():
    assert parse_values("cat\ndog", "fox\ndog").assumptions == ("no_header",)
    assert parse_values("yes no yes", "1 0 1").assumptions == ("disjoint_labels",)


@pytest.mark.parametrize(
    ("negative", "positive"), [("0", "1"), ("-1", "1"), ("False", "True"), ("ham", "spam"), ("nein", "ja")]
)
def test_auc_of_pasted_scores_matches_scikit_learn(negative, positive):
    rng = np.random.default_rng(0)
    y = rng.random(80) < 0.4
    scores = (0.3 * y + 0.7 * rng.random(80)).round(1)  # with ties
    values = parse_values("\n".join(np.where(y, positive, negative)), str(scores))
    assert values.has_scores
    class_scores = group_scores(values.actual, values.predicted, get_positive_parameter(values).default)
    assert compute_auc(class_scores).value == pytest.approx(roc_auc_score(y, scores))


def test_scores_need_labels_and_fractions_unless_kind_overrides():
    assert parse_values("0 1 1", "20% 85% 1e-12").predicted == (0.2, 0.85, 1e-12)
    assert parse_values("0.1 0.9 0.9", "0.2 0.8 0.6").is_numeric
    assert parse_values("0 1 1", "0.2 1.1 0.6").is_numeric
    assert parse_values("0 1 1", "0.2 0.8 0.6", kind="numbers").is_numeric
    assert parse_values("2 4 4", "0 1 0", kind="scores").has_scores
    with pytest.raises(DataError, match="not_a_score"):
        parse_values("0 1", "0.2 1.1", kind="scores")


def test_fuzzed_input_raises_only_data_error():
    rng = random.Random(0)
    tokens = [
        *"01[]()'\",;./-%€\t\n\n  ", "    ", " / ", "0.5", "1.200", "1,250", "850", "1e999", "...", "True",
        "cat", "pred", "array([", "])", "np.int64(", "\ndtype: int64", "nan", "\x00", "\u00a0", "٣",
    ]  # fmt: skip
    parsed_count = 0
    for _ in range(4000):
        texts = ["".join(rng.choices(tokens, k=rng.randrange(9))) for _ in range(2)]
        options = rng.choice(KIND.options), rng.choice(["auto", "yes"]), "auto", rng.choice(".,")
        with suppress(DataError):
            values = parse_values(texts[0], rng.choice(texts), *options)
            assert len(values.actual) == len(values.predicted) > 0
            assert None not in values.actual + values.predicted
            parsed_count += 1
    assert parsed_count > 200


@pytest.mark.parametrize(
    ("actual", "predicted", "assumptions"),
    [
        ("1.5\n3", "2\n4.5", ()),
        ("1,5\r\n3\r\n\r\n", "\n2\r\n4,5", ("decimal_comma",)),
        ("1,5\n3", "2\n4.5", ("mixed_decimal_marks",)),
        ("1.5, 3", "[2, 4.5]", ()),
        ("1,5; 3", "2 4,5", ("decimal_comma",)),
        ("1.5\t3", "2,4.5", ("commas",)),
        ("Ist\tSoll\r\n1,5\t2\r\n3\t4,5\r\n\t\r\n", "old", ("both_in_actual", "header", "decimal_comma")),
        ("", "predicted,actual\n2,1.5\n4.5,3", ("both_in_predicted", "commas", "header", "swapped")),
    ],
)
def test_parse_values_reads_equal_numbers_from_all_layouts(actual, predicted, assumptions):
    assert parse_values(actual, predicted) == PastedValues((1.5, 3), (2, 4.5), True, assumptions)


def test_single_comma_is_decimal_mark_unless_other_input_is_list():
    assert parse_values("1,5", "2,5") == PastedValues((1.5,), (2.5,), True, ("decimal_comma",))
    assert parse_values("1,5", "2.5,4") == PastedValues((1, 5), (2.5, 4), True, ("commas",))


def test_labels_differing_in_case_or_whitespace_are_merged():
    values = parse_values("Red  fox\ndog", " red fox \nDOG")
    assert values == PastedValues(("Red fox", "dog"), ("Red fox", "dog"), False, ("merged",))


def test_header_detection_keeps_rare_classes_and_can_be_overridden():
    assert parse_values("truth\tprediction\na\tb", "").actual == ("a",)
    assert parse_values("cat\ndog", "fox\ndog").actual == ("cat", "dog")
    assert parse_values("cat\ndog", "fox\ndog", header="yes").actual == ("dog",)
    assert parse_values("truth\tprediction\na\tb", "", header="no").actual == ("truth", "a")


def test_integer_codes_are_classes_unless_kind_overrides():
    assert parse_values("0 1 1", "0 1.0 0") == PastedValues(
        ("0", "1", "1"), ("0", "1", "0"), False, ("codes", "merged")
    )
    assert parse_values("0 1 1", "0 1 0", kind="numbers").is_numeric
    assert not parse_values("1.5 7", "2 7", kind="classes").is_numeric


@pytest.mark.parametrize(
    ("actual", "predicted", "key", "row"),
    [
        ("1\n2\n3", "1\n2", "length_mismatch", 3),
        ("1,2,3", "1,5", "list_length_mismatch", 3),
        ("y\n1\n2\n3", "p\n1\nabc\n3", "non_numeric_predicted", 3),
        ("n/a\n2\n3", "1\n2\n3", "non_numeric_actual", 1),
        ("a\n\nb", "a\nb\nb", "missing_actual", 2),
        ("1\t2\n3\n5\t6", "", "column_count", 2),
        ("1\t2\t3\n4\t5\t6", "", "column_count", 1),
        ("1 1e999", "1 2", "out_of_range", 2),
        ("2\nnan\n3", "1\n2\n3", "non_numeric_actual", 2),
        ("1km 20km", "900m 19km", "mixed_units", None),
        ("12% 30%", "0.15 0.25", "mixed_units", None),
        ("a b c", "0.1 0.5 0.9", "score_classes", None),
        (" \n", "", "no_values", None),
        ("1\n" * 501, "1\n" * 501, "row_limit", None),
        ("1" * 6001, "1", "text_too_long", None),
        (" ".join("abcdefghijklmnopqrstu"), "a " * 21, "class_limit", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_invalid_input_error_reports_row_number(actual, predicted, key, row):
    with pytest.raises(DataError) as error:
        parse_values(actual, predicted)
    assert (error.value.key, error.value.values.get("row")) == (key, row)
