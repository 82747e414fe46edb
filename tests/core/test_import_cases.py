"""The files in tests/import_cases give the results in its cases.json."""

import pandas as pd
import pytest

from core.datasets import uploaded
from core.tables import ReadOptions, read_table
from core.tables.schema import Correction
from tests.helpers.import_cases import assert_expected_table, list_cases, read_case_file


@pytest.mark.parametrize("case", list_cases("read"))
def test_file_gives_expected_table(case):
    raw, options = read_case_file(case["file"]), ReadOptions()
    table = read_table(raw, case["file"])
    assert bool(table.questions) == case.get("ambiguous", False)
    if "cp1254" in case["file"]:
        [turkish] = (
            reading for reading in table.questions[0].readings if "Iğdır" in reading.values["sample"]
        )
        options = options.with_corrections(turkish.corrections)
    assert_expected_table(read_table(raw, case["file"], options).frame, case["expected"])


def test_unnamed_running_id_is_left_out():
    table = read_table(read_case_file("id_without_header.csv"), "a.csv")
    assert uploaded.find_poor_features(table) == {"column_1": "id"}


def test_integer_codes_are_pointed_out_and_can_be_categories():
    raw = read_case_file("integer_codes.csv")
    [note] = read_table(raw, "a.csv").notes
    assert (note.key, note.values["numbers"][0]) == ("integer_codes", 1)
    table = read_table(raw, "a.csv", ReadOptions(columns=(Correction(1, "type", "text"),)))
    pd.testing.assert_series_equal(
        table.frame["school_type"][:3], pd.Series(["1", "2", "3"], name="school_type")
    )
