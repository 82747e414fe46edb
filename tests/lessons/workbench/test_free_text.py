"""An upload's free-text column: its detection, its vocabulary, and the workbench's steps on it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from core import registry
from core.datasets import free_text, uploaded
from core.datasets.catalog import DatasetRequirements, load_dataset
from core.exceptions import DataError
from core.model_selection.final_model import fit_final_model
from core.model_selection.model_evaluation import preprocess_folds
from core.model_selection.project import create_project
from core.model_selection.splits import SplitOptions
from core.tables import read_table
from core.tables.new_rows import read_new_rows
from core.workbench import inference
from core.workbench.parameters import create_rows_parameter
from pages.i18n.translator import load_texts
from tests.helpers.app import assert_page_valid, assert_script_prints_metrics, create_upload, open_page

MESSAGES = load_dataset("messages_en").frame
MIXED = MESSAGES.assign(
    message=MESSAGES.message.mask(MESSAGES.index % 25 == 0), length=MESSAGES.message.str.len()
)


def create_text_project(frame):
    dataset = create_upload(frame, "label", "classification").dataset
    return create_project(dataset, dataset.all_features, SplitOptions(20))


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (MESSAGES, ("message",)),
        (MESSAGES[:30], ("message",)),
        (MESSAGES.reset_index(names="id"), ("message",)),
        (MIXED, ("length",)),  # a link without `use` keeps its features
    ],
)
def test_sentences_are_default_features_only_in_absence_of_others(frame, expected):
    table = read_table(frame.to_csv(index=False).encode(), "a.csv")
    assert uploaded.suggest_features(table, uploaded.find_poor_features(table), "label") == expected


def test_other_lessons_ignore_text_or_say_why_not():
    assert create_text_project(MIXED).dataset.features == ("length",)
    violation = DatasetRequirements(("classification",)).find_violation(load_dataset("messages_en"))
    assert violation.key == "only_text"


def test_vocabulary_is_largest_within_limit_and_learned_in_each_fold():
    project = create_text_project(MIXED)
    texts, min_df = project.X_train.message, project.vectorizers["message"].keywords["min_df"]
    kept, wider = (
        len(CountVectorizer(min_df=value).fit(texts).vocabulary_) for value in (min_df, min_df - 1)
    )
    assert kept <= free_text.MAX_WORD_COLUMNS < wider
    fold = preprocess_folds(project).folds[0]
    expected = CountVectorizer(min_df=min_df).fit_transform(texts.iloc[fold.training_indices])
    assert np.array_equal(fold.X_train[:, 1:], expected.toarray())


@pytest.mark.parametrize("texts", [[f"a{i} b{i}" for i in range(200)], ["!?" * i for i in range(1, 201)]])
def test_text_without_recurring_words_is_refused(texts):
    with pytest.raises(DataError, match="no_words"):
        preprocess_folds(create_text_project(MESSAGES.assign(message=texts)))


def test_long_texts_are_sampled_or_refused(monkeypatch):
    monkeypatch.setattr(free_text, "MAX_CHARACTER_COUNT", 8000)
    dataset = load_dataset("messages_en")
    row_count = create_rows_parameter(dataset, ("message",)).default
    assert create_project(dataset, ("message",), SplitOptions(20, max_rows=row_count)).row_count < 100
    with pytest.raises(DataError, match="too_much_text"):
        create_project(dataset, ("message",), SplitOptions(20))


def test_new_rows_are_classified_by_their_words():
    upload = create_upload(MESSAGES, "label", "classification")
    project = create_project(upload.dataset, ("message",), SplitOptions(20))
    model = fit_final_model(project, registry.get_models("classification")["logistic"].create_config())
    raw = b"id,message\n1,Click the link now to claim your free prize\n2,See you at school tomorrow\n3,\n"
    rows = read_new_rows(raw, "new.csv", upload.schema, ("message",))
    assert inference.predict_rows(model, rows).values.tolist() == ["spam", "ham", "ham"]


@pytest.mark.thorough
@pytest.mark.parametrize("view", load_texts("workbench")["views"])
def test_each_step_works_and_its_script_prints_metrics(view):
    upload, link = (
        create_upload(MIXED, "label", "classification"),
        f"workbench?view={view}&data=upload&x=message",
    )
    assert_page_valid(open_page(link, upload))
    assert_script_prints_metrics(link, upload)


@pytest.mark.thorough
def test_text_alone_predicts_number():
    upload = create_upload(pd.DataFrame({"message": MESSAGES.message, "y": MIXED.length}), "y", "regression")
    assert_script_prints_metrics("workbench?view=evaluate&data=upload", upload)
