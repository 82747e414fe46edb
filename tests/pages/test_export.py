"""The generation of scripts and notebooks."""

import ast
import html
import json

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from core.datasets import catalog
from core.tables.writer import CsvFile
from pages.export import cells as shared_cells
from pages.export import plot_cells
from pages.export.download import CONSOLE_ENCODING, CREDITS_FILE_NAME, CodeDownload
from pages.export.notebook import DISABLE_MATHTEXT, build_notebook, escape_text
from pages.export.script import LINE_LENGTH, Cell, build_script, format_literal, wrap_items
from pages.i18n.translator import Translator
from tests.helpers.app import run_script
from tests.helpers.downloads import list_unrendered_mathtext, read_archive, read_script_metadata

T = Translator("en", "knn")
PLOT_CELL = Cell("Plot.", "plt.plot([1, 2])", is_plot=True)


def list_code_cells(cells):
    notebook = json.loads(build_notebook(T, "map", cells))
    return [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]


@pytest.mark.parametrize("value", ['a"\\\n{b}ü', (1,), [0.1, None, True], {"a": (1, 2)}])
def test_literal_round_trips(value):
    assert ast.literal_eval(format_literal(value)) == value


def test_long_list_is_wrapped():
    code = wrap_items("[", map(str, range(100)), "]")
    assert ast.literal_eval(code) == list(range(100))
    assert max(map(len, code.splitlines())) <= LINE_LENGTH


def test_script_and_notebook_have_same_code_but_only_notebook_plots():
    cell = Cell("Scale.", "X = StandardScaler().fit_transform(np.eye(2))")
    imports = "import numpy as np\nfrom sklearn.preprocessing import StandardScaler"
    assert build_script([cell, PLOT_CELL]).endswith(f"# ///\n\n{imports}\n\n# Scale.\n{cell.code}\n")
    installation, notebook_imports, *code = list_code_cells([cell, PLOT_CELL])
    assert installation.startswith('%pip install --quiet "matplotlib" "numpy" "scikit-learn>=1.6"\n')
    plot_lines = {"import matplotlib.pyplot as plt", "", DISABLE_MATHTEXT}
    assert set(notebook_imports.splitlines()) == {*imports.splitlines(), *plot_lines}
    assert list(filter(None, code)) == [cell.code, PLOT_CELL.code]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print(1)", []),
        ("pd.DataFrame(np.eye(2))", ["numpy", "pandas>=2.2"]),
        ("LinearRegression(), LogisticRegression(tol=1), Ridge(alpha=1)", ["scikit-learn>=1.6"]),
        ("make_pipeline(LinearRegression(tol=1))", ["scikit-learn>=1.7"]),
        ("LinearRegression(tol=1), LogisticRegression(alpha=1)", ["scikit-learn>=1.10"]),
    ],
)
def test_script_declares_only_what_it_needs(code, expected):
    metadata = read_script_metadata(build_script([Cell("", code), PLOT_CELL]))
    assert metadata == {"requires-python": ">=3.12", "dependencies": expected}


def test_installation_cell_asks_for_restart_only_if_loaded_version_is_stale(monkeypatch):
    version_check = list_code_cells([PLOT_CELL])[0].partition("\n")[2]
    exec(version_check, {})
    monkeypatch.setattr("sklearn.__version__", "1.6.1")
    with pytest.raises(RuntimeError, match="Restart"):
        exec(version_check, {})


@pytest.mark.parametrize("text", ["# a *b* `c`", "- $x$ and $y$", "<img src=x> [a](b)", "_a_ max_depth &lt;"])
def test_notebook_text_renders_literally(text):
    assert MarkdownIt().render(escape_text(text)) == f"<p>{html.escape(text, quote=False)}</p>\n"
    assert "$" not in escape_text(text)


@pytest.fixture
def draw_notebook(monkeypatch):
    """Return a function that runs the notebook of its cells after the installation, and returns the axes."""

    def draw_cells(*cells):
        exec("\n".join(list_code_cells(cells)[1:]), {})
        plt.gcf().draw_without_rendering()
        return plt.gca()

    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    with plt.rc_context():
        yield draw_cells
    plt.close("all")


def test_notebook_plot_draws_dollar_signs_in_names_literally(draw_notebook):
    columns, classes = ["price_$_in_$", "$x$"], ["$$", "$5 to $10"]
    code = f"""X_train, y_train = pd.DataFrame(np.eye(2), columns={columns}), pd.Series({classes})
model = KNeighborsClassifier(1).fit(X_train, y_train)"""
    axes = draw_notebook(Cell("", code), plot_cells.build_decision_regions_cell(T))
    texts = [axes.xaxis.label, axes.yaxis.label, *axes.get_legend().get_texts()]
    assert [text.get_text() for text in texts] == columns + classes
    assert not any(text.get_parse_math() for text in texts)


@pytest.mark.parametrize("axis", ["x", "y"])
@pytest.mark.parametrize("values", [[0.001, 1000], [2, 5]])  # the second range has only minor ticks
def test_notebook_renders_tick_labels_of_log_axis(draw_notebook, axis, values):
    code = f"plt.semilog{axis}({values}, {values})"
    assert list_unrendered_mathtext(draw_notebook(Cell("", code, is_plot=True)))
    plt.close("all")
    cell = Cell("", f"{code}\n{plot_cells.format_log_ticks(axis)}", is_plot=True)
    assert not list_unrendered_mathtext(draw_notebook(cell))


def test_script_prints_any_character_on_cp1252_console():
    file = CsvFile("my_table.csv", pd.DataFrame({"label": ["łódź"]}))
    for cell, expected in [
        (Cell("", 'print("α ≤ ü")'), "α ≤ ü\n"),
        (Cell("", 'print(pd.read_csv("my_table.csv").iloc[0, 0])', (file,)), "łódź\n"),
    ]:
        assert run_script(CodeDownload(T, "map", "lesson", [cell])) == expected
    assert "reconfigure" not in CodeDownload(T, "map", "lesson", [Cell("α", 'print("ü")')]).build_script()


@pytest.mark.parametrize("dataset_id", [e.id for e in catalog.load_catalog().values() if not e.is_generated])
def test_download_carries_what_license_of_data_requires(dataset_id):
    entry, dataset = catalog.load_catalog()[dataset_id], catalog.load_dataset(dataset_id)
    files = read_archive(CodeDownload(T, "map", "lesson", [shared_cells.build_read_cell(T, dataset)]))
    assert files[f"{dataset_id}.csv"].encode(CONSOLE_ENCODING)  # so that a script can print its values
    assert entry.license or len(dataset.frame) < 15  # only a few published or invented numbers need none
    assert (CREDITS_FILE_NAME in files) == bool(entry.credit)
    notice = files.get(CREDITS_FILE_NAME, "")
    assert entry.credit in notice
    if entry.license.startswith("BSD"):
        assert "Redistribution and use in source and binary forms" in notice
        assert "POSSIBILITY OF SUCH DAMAGE" in notice
    elif entry.license and entry.license != "MIT":  # which is the project's own
        assert all(part in notice for part in ("https://creativecommons.org/", "Address: ", "Changes: "))


def test_long_import_is_wrapped():
    names = "f1_score, r2_score, recall_score, roc_auc_score, accuracy_score, precision_score"
    script = build_script([Cell("", names)])
    exec(script, {})
    assert max(map(len, script.splitlines())) <= LINE_LENGTH
