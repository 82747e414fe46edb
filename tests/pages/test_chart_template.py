"""A chart's template does not depend on its data."""

import pytest

from pages.charts.template import extract_constants
from tests.helpers.app import open_page, sample_cases
from tests.helpers.charts import read_alt

MAIN_VIEWS = [
    "knn?view=map",
    "tree?view=grow",
    "regression?view=line",
    "bias_variance?view=fits",
    "metrics?view=threshold",
]


@pytest.mark.parametrize(
    ("expression", "expected", "expected_values"),
    [
        ("a - 1.5 * -2e-07", "a - c0 * c1", [1.5, -2e-07]),
        ("-0.5 + pow(-1.25, 2) + x1.5", "c0 + pow(c1, 2) + x1.5", [-0.5, -1.25]),
        ("a -0.5", "a -c0", [0.5]),
        (r"format(a, '.1%') + 'it\'s 1.5' + [3.0][0]", r"format(a, '.1%') + 'it\'s 1.5' + [c0][0]", [3.0]),
    ],
)
def test_real_numbers_leave_an_expression(expression, expected, expected_values):
    spec = {"params": [], "config": {}, "transform": [{"filter": expression}]}
    template, constants = extract_constants(spec, "text")
    assert template["layer"][0]["transform"][0]["filter"].replace("constants.", "") == expected
    assert list(constants.values()) == [*expected_values, "text"]


@pytest.mark.parametrize("link", sample_cases(MAIN_VIEWS, 2))
def test_new_seed_changes_only_tables(link):
    first, second = (open_page(f"{link}&seed={seed}").get("vega_lite_chart") for seed in (0, 1))
    assert [chart.proto.spec for chart in first] == [chart.proto.spec for chart in second]
    assert first[0].proto.datasets != second[0].proto.datasets
    assert all(map(read_alt, first))
