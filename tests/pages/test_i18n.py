"""Texts, numbers and formulas in both languages."""

import re
from concurrent.futures import ThreadPoolExecutor
from string import Formatter

import pytest

from core.datasets import catalog
from core.expressions import Calculation, apply_operation, make_variable
from pages.i18n.latex import format_equation, format_expression, mask_results
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import LANGUAGES, TEXT_DIRECTORY, Translator, load_texts
from tests.helpers.calculator import assert_formulas_correct

EN, DE = Translator("en"), Translator("de")


def iter_entries(table, path=""):
    if any(isinstance(table.get(lang), str | list) for lang in LANGUAGES):
        yield path, table
    else:
        for key, value in table.items():
            if isinstance(value, dict):
                yield from iter_entries(value, f"{path}.{key}")


def get_placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(re.sub(r"\$[^$]*\$", "", text)) if name}


@pytest.mark.parametrize("file", sorted(path.stem for path in TEXT_DIRECTORY.glob("*.toml")))
def test_every_text_has_both_languages_with_equal_placeholders(file):
    for path, entry in iter_entries(load_texts(file)):
        assert set(entry) == set(LANGUAGES), path
        if isinstance(entry["en"], list):
            assert len(entry["en"]) == len(entry["de"]), path
        else:
            assert get_placeholders(entry["en"]) == get_placeholders(entry["de"]), path


@pytest.mark.parametrize("dataset_id", catalog.load_catalog())
def test_every_dataset_has_description_and_column_labels(dataset_id):
    texts, dataset = load_texts("sets")["sets"][dataset_id], catalog.load_dataset(dataset_id)
    assert set(texts) >= {"name", "description"}
    assert set(texts.get("columns", {"x", "y"})) == set(dataset.frame.columns)


@pytest.mark.parametrize(
    ("value", "spec", "english", "german"),
    [
        (0.9167, ".1%", "91.7%", "91,7\u202f%"),
        (1970, "", "1970", "1970"),
        (-180796.06, "", "−180,796", "−180\u202f796"),
        (0.00123456, "", "0.001235", "0,001235"),
        (2.5, "+.2f", "+2.50", "+2,50"),
        (-0.0001, ".2f", "0.00", "0,00"),
        (None, ".1%", "undefined", "nicht definiert"),
    ],
)
def test_numbers_are_localized(value, spec, english, german):
    assert (EN.format_number(value, spec), DE.format_number(value, spec)) == (english, german)


@pytest.mark.parametrize(
    "name", ["![x](http://a.b/c)", "**b**", "a _b_", "$x$", ":red[a]", "www.a.org", "a@b.org", "1. x"]
)
def test_markdown_syntax_becomes_code_span(name):
    assert escape_markdown(name) == f"`{name}`"
    assert f"`{name}`" in EN("code.instructions", file=name)


def test_ordinary_name_is_not_escaped():
    assert all(escape_markdown(name) == name for name in ("Schnabellänge (mm)", "total_bill", "−1.5"))
    assert escape_markdown("a`b\n\n# c") == "`a'b # c`"


def test_parentheses_follow_precedence():
    a, b, minus = make_variable("a", 1), make_variable("b", 2), make_variable("-3", -3)
    expressions = {
        "a - (a + b)": a - (a + b),
        r"(a - b) \cdot b": (a - b) * b,
        r"\frac{a + b}{b}": (a + b) / b,
        "{(-3)}^{b}": minus**b,
        "a - (-3)": a - minus,
        r"-3 \cdot a + b": minus * a + b,
        r"\log_2 (a + b)": apply_operation("log2", a + b),
    }
    assert [
        format_expression(expression, lambda leaf: leaf.symbol) for expression in expressions.values()
    ] == list(expressions)


def test_equation_has_symbols_numbers_and_result():
    calculation = Calculation("@accuracy", make_variable("@right", 1.5) / make_variable("n", 4), ".1%")
    assert format_equation(DE, calculation).endswith(
        r"\frac{\text{richtig}}{n} = \frac{1{,}5}{4} = \mathbf{37{,}5\,\%}$"
    )


def test_masked_equations_show_neither_their_own_nor_earlier_results():
    ratio = Calculation("r", make_variable("a", 2) / make_variable("b", 3))
    count = Calculation("n", make_variable("a", 2) + make_variable("b", 3))
    total = Calculation("s", make_variable("q", ratio.value) * count.result + make_variable("c", 5))
    with mask_results():
        equations = [format_equation(EN, calculation) for calculation in (ratio, count, total)]
    assert equations[0].endswith(r"r = \frac{a}{b} = \frac{2}{3} = \boxed{?}$")
    assert equations[2].endswith(r"s = q \cdot n + c = q \cdot n + 5 = \boxed{?}$")
    assert format_equation(EN, count).endswith(r"\mathbf{5.000}$")


def test_calculator_detects_wrong_last_digit():
    line = format_equation(
        EN,
        Calculation(
            "x", apply_operation("sqrt", make_variable("a", 2)) / apply_operation("ln", make_variable("b", 3))
        ),
    )
    assert_formulas_correct(line)
    with pytest.raises(AssertionError):
        assert_formulas_correct(line.replace("1.287", "1.288"))


def test_concurrent_sessions_parse_text_file_once(tmp_path, monkeypatch):
    (tmp_path / "concurrent.toml").write_text(
        "\n".join(f"key{i} = {i}" for i in range(20_000)), encoding="utf-8"
    )
    monkeypatch.setattr("pages.i18n.translator.TEXT_DIRECTORY", tmp_path)
    with ThreadPoolExecutor(4) as executor:
        results = list(executor.map(load_texts, ["concurrent"] * 4))
    assert all(result is results[0] for result in results)
