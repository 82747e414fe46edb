"""Predictions for a second file and for a typed case, and the report's fields."""

import io
from dataclasses import replace
from functools import cache
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, r2_score
from streamlit.runtime import forward_msg_queue
from streamlit.testing.v1 import AppTest

from core import registry
from core.datasets import catalog
from core.datasets.uploaded import suggest_task
from core.exceptions import DataError
from core.model_selection import work_estimate
from core.model_selection.final_model import fit_final_model
from core.model_selection.progress import listen_to_progress
from core.model_selection.project import create_project
from core.model_selection.splits import SplitOptions
from core.tables import ReadOptions, read_table
from core.tables.new_rows import read_new_rows
from core.tables.schema import Correction
from core.workbench import inference
from pages.runtime import job_queue, streamlit_patches
from pages.runtime.job_queue import JobQueue
from pages.ui import job_progress, upload
from tests.helpers.app import find_widget, get_page_text, open_page, run_app, sample_cases, set_session_upload
from tests.helpers.import_cases import list_cases, read_case_file

# AppTest loses a button's value in the real app, so the dialog has a page of its own.
DIALOG_PAGE = """
import streamlit as st
from pages.i18n.translator import Translator
from pages.lessons.workbench.views import prediction_dialog
from pages.runtime import query_state

t = Translator(query_state.begin_run(), "workbench")
if st.button("Open", key="open"):
    prediction_dialog.open_dialog(t)
prediction_dialog.render_dialog(t, st.session_state["model"])
query_state.finish_run(t)
"""
SHIPPED_IDS = [entry.id for entry in catalog.load_catalog().values() if not entry.is_generated]


def fit_model(dataset):
    model_id = "tree" if dataset.classes else "linear"
    config = registry.get_models(dataset.task)[model_id].create_config()
    features = (*dataset.features, *dataset.text_features)
    return fit_final_model(create_project(dataset, features, SplitOptions(20, max_rows=300)), config)


@cache
def train_on_file(raw, filename="train.csv", task=None, options=ReadOptions()):  # noqa: B008
    """Return the upload of `raw`, with its last column as the target, and a model fitted on it."""
    file = upload.UploadedFile.from_bytes(filename, raw)
    table = read_table(raw, filename, options)
    target = table.frame.columns[-1]
    if not task:
        task = "regression" if table.column_types[target] == "number" else suggest_task(table.frame[target])
    uploaded = upload.build_upload(file, options, replace(upload.suggest_roles(table, target), task=task))
    return uploaded, fit_model(uploaded.dataset)


def predict_file(model, schema, raw, filename="new.csv", **options):
    """Return the predictions for the file `raw`, and the text of predictions.csv."""
    rows = read_new_rows(raw, filename, schema, model.project.features, ReadOptions(**options))
    result = inference.predict_rows(model, rows)
    target = model.project.dataset.target
    return result, inference.format_prediction_file(rows, "p", result.values, schema, target).decode(
        "utf-8-sig"
    )


def predict_after_training(training_raw, raw, task=None, **options):
    uploaded, model = train_on_file(training_raw, task=task)
    return predict_file(model, uploaded.schema, raw, **options)


@pytest.fixture
def open_dialog(monkeypatch):
    """A function that returns the dialog for `uploaded` and `model`, after it has received `raw`."""
    monkeypatch.setattr(
        forward_msg_queue, "_is_retained_on_clear", streamlit_patches._is_retained_by_streamlit
    )

    def open_with_file(uploaded, model, raw):
        app = AppTest.from_string(DIALOG_PAGE, default_timeout=180)
        app.query_params.update({name: text for name, text in uploaded.params.items() if text})
        set_session_upload(app, uploaded)
        app.session_state["model"] = model
        run_app(run_app(app).button(key="open").click())
        return run_app(app.file_uploader[0].set_value(("new.csv", raw, "text/csv")))

    return open_with_file


@pytest.mark.parametrize("case", list_cases("second_file"))
def test_second_file_has_expected_predictions(case):
    uploaded, model = train_on_file(read_case_file(case["file"]), case["file"])
    filename, expected = case["second_file"], case["expected"]
    result, text = predict_file(model, uploaded.schema, read_case_file(filename), filename)
    assert len(result.values) == expected["rows"]
    if "predictions" in expected:
        assert list(result.values) == pytest.approx(expected["predictions"])
    for name, cells in expected.get("values", {}).items():
        assert list(pd.read_csv(io.StringIO(text), dtype=str)[name]) == cells


@pytest.mark.parametrize("name", ["percent_train.xlsx", "km_train.csv", "region_train.csv", "sib_train.csv"])
def test_upload_as_own_second_file_gets_predictions_of_training_rows(name):
    uploaded, model = train_on_file(read_case_file(name), name)
    result, _ = predict_file(model, uploaded.schema, read_case_file(name), name)
    X = model.project.X_train
    assert list(result.values[X.index]) == pytest.approx(list(model.pipeline.predict(X)))


@pytest.mark.parametrize("dataset_id", sample_cases(SHIPPED_IDS, 5))
def test_shipped_file_gets_predictions_of_training_rows(dataset_id):
    dataset = catalog.load_dataset(dataset_id)
    model = fit_model(dataset)
    result, _ = predict_file(model, inference.build_schema(dataset), dataset.source.read_bytes())
    expected = model.pipeline.predict(dataset.frame[model.project.features])
    assert list(result.values) == pytest.approx(list(expected))
    score = accuracy_score if dataset.classes else r2_score
    assert result.score.model.value == pytest.approx(score(dataset.frame[dataset.target], expected))


def test_labels_of_built_in_dataset_are_not_missing_values():
    frame = pd.DataFrame({"pool": ["NA", "None", "large"] * 10, "mpg": [1.0, 2.0, 3.0] * 10})
    dataset = replace(catalog.load_dataset("auto"), frame=frame, target="mpg")
    result, _ = predict_file(fit_model(dataset), inference.build_schema(dataset), b"pool\nlarge\nNA\nNone\n")
    assert list(result.values) == pytest.approx([3, 1, 2])


def test_other_order_case_missing_values_and_unknown_categories_are_accepted():
    dataset = catalog.load_dataset("titanic")
    lines = [
        "name;SEX;port;age;fare;ticket_class;siblings_spouses;parents_children",
        "=1+1;FEMALE;Cherbourg;030;80,50;1;0;0",
        "Bo;male;Linz;;7,5;3;0;0",
    ]
    result, text = predict_file(
        fit_model(dataset), inference.build_schema(dataset), "\n".join(lines).encode()
    )
    assert (result.missing_count, result.unknown_count, result.score) == (1, 1, None)
    assert text.splitlines() == [f"{lines[0]};p", f"'{lines[1]};survived", f"{lines[2]};died"]


def test_ambiguous_label_is_not_matched():
    labels = pd.Series(["aA", "Aa", "RED", None], dtype="str")
    assert list(inference.match_labels(labels, ["AA", "Aa", "red"]).fillna("")) == ["aA", "Aa", "red", ""]


@pytest.mark.parametrize("raw", [b"region,age\nAS,\n", b"age,region\n,AS\n", b"region,age\nAS,?\n"])
def test_blank_column_of_one_row_file_is_imputed(raw):
    result, _ = predict_after_training(read_case_file("region_train.csv"), raw)
    assert (list(result.values), result.missing_count) == (pytest.approx([30]), 1)


@pytest.mark.parametrize(
    "last_line", [b"Anna Maria von Berg,AS,", b"\nBo,AS,", b"Bo,AS,unknown", b"Total,AS,99"]
)
def test_sparse_last_row_is_kept(last_line):
    raw = b"name,region,age,remark\nAl,EU,30,new\nCy,NA,41,old\n" + last_line + b",\n"
    result, _ = predict_after_training(read_case_file("region_train.csv"), raw)
    assert list(result.values) == pytest.approx([10, 50, 30])


@pytest.mark.parametrize(
    ("raw", "expected_line"),
    [
        (b"km;alter\n100.000;3\n", "100.000;3;15000,5"),
        (b"km\talter\n100.000\t3\n", "100.000\t3\t15000,5"),
        (b"km,alter\n100000,3\n", "100000,3,15000.5"),
    ],
)
def test_predictions_have_separator_and_decimal_mark_of_file(raw, expected_line):
    assert predict_after_training(read_case_file("km_train.csv"), raw)[1].splitlines()[1] == expected_line


def test_numeric_classes_are_scored_without_rows_that_lack_a_target():
    training_raw = b"x,y\n" + b"".join(b"%d,%d\n" % (2 * x, 1 if x > 9 else -1) for x in range(40))
    raw = b"x,Y\n0,-1\n70,1.0\n60,\n50,-1\n2,-1\n"
    result, text = predict_after_training(training_raw, raw, "classification")
    score = result.score
    assert (score.row_count, score.model.value, score.baseline.value) == (4, 3 / 4, 1 / 4)
    assert text == "x,Y,p\n0,-1,-1\n70,1.0,1\n60,,1\n50,-1,1\n2,-1,-1\n"


def test_fractional_class_has_decimal_mark_of_file():
    training_raw = b"x;y\n" + b"".join(b"%d;%s\n" % (2 * x, b"1,3" if x > 9 else b"2,7") for x in range(40))
    assert predict_after_training(training_raw, b"id;x\na;70\n", "classification")[1] == "id;x;p\na;70;1,3\n"


def test_absent_column_and_changed_type_raise_data_error():
    training_raw = read_case_file("region_train.csv")
    with pytest.raises(DataError, match="absent_columns"):
        predict_after_training(training_raw, b"region,size\nEU,1\nAS,2\n")
    with pytest.raises(DataError, match="changed_type"):
        predict_after_training(training_raw, b"region,age\nEU,x\n", columns=(Correction(2, "type", "text"),))


@pytest.mark.parametrize(("encoding", "expected"), [("cp850", "cp850"), ("utf-8", ""), ("utf-16", "")])
def test_only_encoding_and_decimal_mark_are_inherited(encoding, expected):
    training = ReadOptions(encoding="cp850", decimal=",", separator=";", header=3, without=(5,))
    options = inference.inherit_read_options(training, "Größe\n1\n".encode(encoding))
    assert options == ReadOptions(encoding=expected, decimal=",")


def test_dialog_predicts_pasted_percentages(open_dialog):
    name = "percent_train.xlsx"
    app = open_dialog(*train_on_file(read_case_file(name), name), read_case_file("percent_new.txt"))
    assert "**The first predictions:** 50 and 80" in get_page_text(app)
    assert app.get("download_button")


def test_dialog_offers_no_download_while_question_is_open(open_dialog):
    name = "percent_train.xlsx"
    app = open_dialog(*train_on_file(read_case_file(name), name), b"pupil,attendance\nP1,0.6\nP2,0.9\n")
    assert not app.get("download_button")
    assert "50 and 80" in get_page_text(run_app(app.radio[0].set_value(0)))
    assert app.get("download_button")


def test_dialog_reads_training_file_with_training_options_and_scores_it(open_dialog):
    raw = read_case_file("region_train.csv") + b"EU,30,9000\n"
    uploaded, model = train_on_file(raw, options=ReadOptions(without=(raw.count(b"\n"),)))
    actual = read_table(read_case_file("region_train.csv"), "train.csv").frame.price
    baseline = r2_score(actual, np.full(len(actual), model.project.y_train.mean()))
    text = get_page_text(open_dialog(uploaded, model, raw)).replace("−", "-")
    assert f"1.000. Baseline: {baseline:z.3f}.** Scored on the {len(actual)} rows" in text


@pytest.mark.parametrize(("lang", "text"), [("en", "3,500"), ("de", "3.500")])
def test_typed_value_follows_language(lang, text):
    app = open_page(f"workbench?view=use&data=iris&lang={lang}")
    assert float(run_app(find_widget(app, "f1").set_value(text)).query_params["f1"]) == 3500


def test_report_fields_outlive_step_and_stay_out_of_url():
    app = open_page("workbench?view=use&data=iris&rows=60&seed=71")
    params = dict(app.query_params)
    run_app(app.text_input(key="report-names").set_value("<b>Group 4"))
    run_app(app.text_input(key="report-conclusion").set_value("<script>Petals decide."))
    assert dict(app.query_params) == params
    run_app(find_widget(app, "view").set_value("problem"))
    run_app(find_widget(app, "view").set_value("use"))
    with patch("streamlit.delta_generator.DeltaGenerator.download_button") as download_button:
        run_app(app.button(key="create-report").click())
    assert app.text_input(key="report-conclusion").value == "<script>Petals decide."
    html = next(call.args[1] for call in download_button.call_args_list if "report.html" in call.args)()
    assert "&lt;b&gt;Group 4" in html
    assert "<p>&lt;script&gt;Petals decide.</p>" in html


def test_full_queue_refuses_report_with_a_message(monkeypatch):
    app = open_page("workbench?view=use&data=iris&rows=60&seed=72")
    monkeypatch.setattr(job_queue, "shared_queue", JobQueue(0))
    run_app(app.button(key="create-report").click())
    assert app.warning[0].value.startswith("The server is busy")
    assert app.metric
    assert app.button(key="create-report")


def test_long_predictions_are_queued_limited_and_private(open_dialog, monkeypatch):
    raw = read_case_file("region_train.csv")
    uploaded, model = train_on_file(raw)  # the dialog's page selects no dataset, like one that is shared
    monkeypatch.setattr(job_progress, "MIN_QUEUED_SECONDS", 0)
    with patch.object(inference, "predict_rows", wraps=inference.predict_rows) as predict_rows:
        apps = [open_dialog(uploaded, model, raw) for _ in range(2)]
        assert "The first predictions" in get_page_text(run_app(apps[1]))
    assert predict_rows.call_count == len(apps)
    monkeypatch.setattr(job_queue, "shared_queue", JobQueue(0))
    assert open_dialog(uploaded, model, raw).warning[0].value.startswith("The server is busy")
    monkeypatch.setattr(work_estimate, "MAX_JOB_SECONDS", 0)
    assert "would take too long" in open_dialog(uploaded, model, raw).warning[0].value


def test_predictions_report_their_progress():
    dataset, fractions = catalog.load_dataset("iris"), []
    model, rows = fit_model(dataset), dataset.frame.sample(40_000, replace=True, random_state=0)
    with listen_to_progress(fractions.append):
        model.predict(rows)
    assert list(dict.fromkeys(fractions)) == [0, 0.25, 0.5, 0.75]


@pytest.mark.parametrize(
    "link", ["workbench?view=problem", "workbench?view=prepare", "validation?view=tuning"]
)
def test_long_preprocessing_is_queued(link, monkeypatch):
    monkeypatch.setattr(work_estimate, "NUMERIC_CELL_SECONDS", 1e-3)
    monkeypatch.setattr(job_queue, "shared_queue", JobQueue(0))
    app = open_page(f"{link}&data=iris&seed=73")
    assert app.warning[0].value.startswith("The server is busy")
