"""Access to the sample files in tests/import_cases."""

import json

import pytest

from tools.browser import ROOT

DIRECTORY = ROOT / "tests" / "import_cases"


def read_case_file(name):
    return (DIRECTORY / name).read_bytes()


def list_cases(kind):
    """Return the cases of `kind` as test parameters."""
    cases = (case for case in json.loads(read_case_file("cases.json")) if case["kind"] == kind)
    return [pytest.param(case, id=case.get("second_file", case["file"])) for case in cases]


def assert_expected_table(frame, expected):
    """A number in `expected["values"]` is a column's mean, and a list its labels. A key may be a position."""
    assert frame.shape == (expected["rows"], expected["columns"])
    for key, value in expected["values"].items():
        column = frame[key] if key in frame else frame.iloc[:, int(key)]
        if isinstance(value, list):
            assert sorted(column.dropna().unique()) == value
        else:
            assert column.mean() == pytest.approx(value)
