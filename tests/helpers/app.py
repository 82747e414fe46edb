"""Opens a page without a browser, and reads its elements."""

import contextlib
import io
import json
import os
import re
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest
from streamlit.testing.v1 import AppTest

from core.datasets.uploaded import ColumnRoles, build_dataset
from core.tables import read_table
from pages.export.download import CodeDownload
from pages.i18n.translator import load_texts
from pages.runtime import browser_file, browser_storage, query_state
from pages.runtime.links import parse_query
from pages.runtime.table_budget import SessionMemory
from pages.runtime.table_store import UploadedFile
from pages.ui import navigation
from pages.ui.upload import Upload
from tests.helpers.calculator import assert_formulas_correct
from tools.browser import ROOT

# A view that is marked `reference` has no figure, and has its own tests.
VIEWS = [
    f"{lesson}?view={view}"
    for lesson in navigation.get_lesson_ids()
    for view, view_texts in load_texts(lesson)["views"].items()
    if not view_texts.get("reference")
]
ESCAPE_PATTERN = re.compile(r"\\u[0-9a-f]{4}|\\U[0-9a-f]{8}")
FROZEN_LINKS_PATH = ROOT / "tests" / "frozen_links.json"
_frozen_links = json.loads(FROZEN_LINKS_PATH.read_text(encoding="utf-8"))
DATA_VIEWS = [view for view in VIEWS if "data" in _frozen_links.get(view, {}).get("settings", ())]
# Bias is measured against a known function, which an uploaded table does not have.
UPLOAD_VIEWS = [view for view in DATA_VIEWS if not view.startswith("bias_variance")]


def sample_cases(cases, stride, start=0):
    """Return `cases` as test parameters. Only every `stride`-th from `start` runs by default."""
    marks = [() if i % stride == start else pytest.mark.thorough for i in range(len(cases))]
    return [
        pytest.param(*(c if type(c) is tuple else [c]), marks=m) for c, m in zip(cases, marks, strict=True)
    ]


def set_session_upload(app, upload):
    """Give the session of `app` the `upload`, if any, and a browser that has reported no stored file."""
    app.session_state["memory"] = SessionMemory(files={"upload": upload} if upload else {})
    app.session_state["browser_storage"] = browser_storage._StorageState(
        loaded_store_ids={browser_file.STORE.id}
    )


def get_session_upload(app):
    return app.session_state["memory"].files.get("upload")


def open_page(link, upload=None):
    """Return the page at `link`, such as "knn?k=1", as the first request of a session that has `upload`."""
    page, _, query = link.partition("?")
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=180)
    app.query_params.update(parse_query(query))
    set_session_upload(app, upload)
    return run_app(app.switch_page(f"pages/{page}.py") if page else app)


def capture_parameters(link):
    """Return the page at `link`, and each parameter that it reads with its value, except the display ones."""
    return _capture_during(lambda: open_page(link))


def capture_run(widget):
    """Return what `capture_parameters` does, for a run with the changed `widget`."""
    return _capture_during(lambda: run_app(widget))


def _capture_during(run):
    captured, get_param = {}, query_state.get_param

    def capture_param(parameter):
        captured[parameter.name] = parameter, get_param(parameter)
        return captured[parameter.name][1]

    with patch.object(query_state, "get_param", capture_param):
        app = run()
    return app, {
        name: entry
        for name, entry in captured.items()
        if name not in (*query_state.DISPLAY_PARAMS, query_state.PIN.name)
    }


def create_upload(frame, target, task):
    """Return `frame` as an upload with `target`, `task` and all other columns as features."""
    file = UploadedFile.from_bytes("mine.csv", frame.to_csv(index=False).encode())
    roles = ColumnRoles(target, task, tuple(frame.columns.drop(target)))
    link = {
        "data": "upload",
        "file": file.digest,
        "predict": target,
        "task": task,
        "use": f"1-{frame.shape[1]}",
    }
    table = read_table(file.raw, file.name)
    return Upload(file, build_dataset(table, roles), link, table.schema)


def run_app(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    return app


def find_widget(app, name):
    """Return the widget of the parameter `name`."""
    [widget] = find_widgets(app, name)
    return widget


def find_widgets(app, name):
    widget_types = (
        "selectbox",
        "multiselect",
        "slider",
        "select_slider",
        "toggle",
        "text_input",
        "button_group",
    )
    return [
        w
        for widget_type in widget_types
        for w in app.get(widget_type)
        if re.fullmatch(rf"{name}-\d+", w.key or "")
    ]


def find_action(app, name):
    """Return the action button `name`, whose key ends with a checksum of its state."""
    [button] = [button for button in app.button if re.fullmatch(rf"action-{name}-\d+", button.key or "")]
    return button


def parse_number(text):
    """Return the value of English `text`. A percentage stays in percent."""
    return float(text.replace("−", "-").replace(",", "").rstrip("%"))


def get_metric_texts(app):
    return {re.sub(r"^:color\[.\]\{.*?\} ", "", metric.label): metric.value for metric in app.metric}


def get_metric_values(app):
    return {label: parse_number(value) for label, value in get_metric_texts(app).items()}


def get_page_text(app):
    return "\n".join(element.value for element in (*app.markdown, *app.subheader, *app.warning))


def assert_page_valid(app, *, allow_toasts=False, allow_error=False):
    """Assert that the page shows valid metrics or, with `allow_error`, an error message in their place."""
    assert allow_toasts or not app.toast
    assert app.metric or (allow_error and app.warning), get_page_text(app)
    text = re.sub(r"`[^`]*`", "", get_page_text(app)) + " ".join(get_metric_texts(app).values())
    assert not re.search(r"\b(nan|inf)\b|@[a-z]", text)
    if app.session_state["query_state"].params.get("lang", "en") == "en":
        assert_formulas_correct(text)


def run_experiment(lesson, experiment_id):
    """Select the correct prediction, run the experiment and return the resulting page."""
    app = open_page(f"{lesson}?tab=try")
    correct_choice = load_texts(lesson)["experiments"][experiment_id]["correct_choice"]
    run_app(app.radio(key=f"guess-{experiment_id}-en").set_value(correct_choice))
    return run_app(app.button(key=f"run-{experiment_id}").click())


def capture_download(link, upload=None):
    """Return the Code tab of `link`, and its `CodeDownload`, or None if the page has no tabs."""
    spy = patch.object(CodeDownload, "build_script", autospec=True, side_effect=CodeDownload.build_script)
    with spy as build_script:
        app = open_page(f"{link}&tab=code", upload)
    return app, build_script.call_args and build_script.call_args.args[0]


@contextlib.contextmanager
def unpack_download(download):
    """Change into a new directory with the files of `download`. Yield a cp1252 console that takes stdout."""
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    with TemporaryDirectory() as directory, contextlib.chdir(directory), contextlib.redirect_stdout(console):
        zipfile.ZipFile(io.BytesIO(download.build_archive())).extractall()
        yield console


def run_script(download):
    """Return the output of the script of `download`, with the characters that cp1252 lacks restored."""
    with unpack_download(download) as console:
        exec(Path(f"{download.name}.py").read_text(encoding="utf-8"), {})
    printed = console.buffer.getvalue().decode("cp1252").replace(os.linesep, "\n")
    return ESCAPE_PATTERN.sub(lambda match: chr(int(match[0][2:], 16)), printed)


def run_exported_script(link, upload=None):
    """Return the Code tab of `link`, and the output of its download when run in an empty directory."""
    app, download = capture_download(link, upload)
    return app, run_script(download) if download else ""


def assert_metrics_printed(metric_texts, printed):
    """Assert that there are `metric_texts`, and that `printed` has a line `label: value` for each."""
    assert metric_texts
    for label, value in metric_texts.items():
        line = f"{label.replace('`', '')}: {value.replace('−', '-').replace(',', '')}"
        assert line in printed.splitlines(), f"{line}\n{printed}"


def assert_script_prints_metrics(link, upload=None):
    app, printed = run_exported_script(link, upload)
    assert app.metric, get_page_text(app)
    assert_metrics_printed(get_metric_texts(app), printed)
