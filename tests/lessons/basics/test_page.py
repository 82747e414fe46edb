"""The basics lesson's experiments and guide, and the lesson index in docs/lessons.md."""

import re

import pytest

from core.basics import centroids
from core.datasets import catalog
from core.model_selection.splits import SplitOptions, split_dataset
from pages.i18n.translator import LANGUAGES, load_texts
from pages.runtime.links import parse_query
from pages.ui import navigation
from tests.helpers.app import (
    assert_page_valid,
    assert_script_prints_metrics,
    find_widget,
    get_metric_values,
    get_page_text,
    open_page,
    run_app,
)
from tests.helpers.drawings import LARGE_DRAWING, MINIMAL_DRAWING, build_drawing_link
from tools.browser import ROOT

LESSON_TEXTS = load_texts("basics")
LESSON_INDEX = (ROOT / "docs" / "lessons.md").read_text(encoding="utf-8")
INDEX_URLS = re.findall(r"`/(\w+\?view=[^`]*)`", LESSON_INDEX)


def get_row_labels(app):
    """Return the first cell of each row in the table of `app`, as plain text."""
    return re.findall(r"^\| \[\*\*(.*?)\*\*\]", get_page_text(app), re.MULTILINE)


def test_learned_filters_are_hidden_until_requested():
    app = open_page("basics")
    assert get_metric_values(app) == {"Your rule": 64.7, "Baseline": 57.8}
    assert not re.search(r"81\.1|88\.5|lookup", get_page_text(app))
    assert len(app.get("vega_lite_chart")) == 1
    assert get_metric_values(run_app(find_widget(app, "learned").set_value(True)))["Learned"] == 81.1


@pytest.mark.parametrize("kind", ["unsupervised", "reinforcement"])
def test_kinds_view_shows_one_chart_with_legend_and_script(kind):
    link = f"basics?view=kinds&kind={kind}&step=4"
    app = open_page(link)
    assert_page_valid(app)
    assert len(app.get("vega_lite_chart")) == 1
    assert any(f"**{term}**" in text.value for text in app.main.markdown for term in ("clusters", "agent"))
    assert_script_prints_metrics(link)


@pytest.mark.experiment("basics", "strict")
def test_strict_rule_has_high_recall_and_many_false_positives(experiment_app):
    text = get_page_text(experiment_app)
    counts = re.findall(r"\*\*(\d+)\*\*", get_page_text(open_page("basics?exclamation=0&dollar=0")))[:3]
    true_positives, false_negatives, false_positives = map(int, counts)
    assert f"Only {false_negatives} spam emails get through, but {false_positives} legitimate" in text
    assert "clearly better than your rule" in text
    assert true_positives > 5 * false_negatives
    assert false_positives > true_positives / 2
    assert get_metric_values(experiment_app)["Your rule"] < get_metric_values(experiment_app)["Learned"]


@pytest.mark.experiment("basics", "memory")
def test_lookup_table_scores_perfectly_in_training_and_baseline_in_validation(experiment_app):
    assert "From 100.0% on the training set" in get_page_text(experiment_app)
    metrics = get_metric_values(experiment_app)
    assert metrics["Lookup"] == metrics["Baseline"] < metrics["Tree"] - 20


@pytest.mark.experiment("basics", "larger")
def test_larger_area_changes_predicted_value_but_not_class(experiment_app):
    before, after = (
        re.search(r"a number, \*\*(.*?)\*\*.*?a class, \*\*(.*?)\*\*", get_page_text(app)).groups()
        for app in (open_page("basics?view=tasks&qx=120"), experiment_app)
    )
    assert float(before[0]) < float(after[0])
    assert before[1] == after[1] == "high"


@pytest.mark.experiment("basics", "rings")
def test_k_means_clusters_mix_both_circles(experiment_app):
    assert float(re.search(r"their accuracy is (.*?)%", get_page_text(experiment_app))[1]) < 65
    split = split_dataset(catalog.load_dataset("circles"), ("x1", "x2"), SplitOptions())
    cluster_labels = centroids.fit_centroid_trace(split, 30).steps[30].cluster_labels
    assert all(0.3 < cluster_labels[split.y_train == label].mean() < 0.7 for label in split.dataset.classes)


@pytest.mark.experiment("basics", "first")
def test_first_episode_ends_in_trap(experiment_app):
    assert "falls into a trap" in get_page_text(experiment_app)


@pytest.mark.parametrize("view", ["tasks", "kinds"])
def test_script_prints_metrics_for_drawing(view):
    assert_script_prints_metrics(build_drawing_link(f"basics?view={view}", LARGE_DRAWING))


def test_tasks_view_reports_no_target_above_median():
    assert "no class “high”" in get_page_text(
        open_page(build_drawing_link("basics?view=tasks", MINIMAL_DRAWING))
    )


@pytest.mark.parametrize("lang", LANGUAGES)
def test_guide_renders_every_part(lang):
    apps = [
        open_page(f"basics?view=guide&lang={lang}&part={part}") for part in LESSON_TEXTS["guide"]["parts"]
    ]
    assert not any(app.toast for app in apps)
    assert len({get_page_text(app) for app in apps}) == len(apps)
    # A link for each step, and Next, Practise this and Glossary.
    assert len(apps[0].get("page_link")) == 7 + 3


def test_guide_filters_algorithms():
    app = open_page("basics?view=guide&part=choose")
    assert len(get_row_labels(app)) == len(LESSON_TEXTS["algorithms"])
    run_app(find_widget(app, "answer").set_value("class"))
    run_app(find_widget(app, "readable").set_value("yes"))
    assert get_row_labels(app) == ["Decision tree", "Logistic regression", "Naive Bayes"]


def test_quick_reference_runs(capsys):
    [code] = open_page("basics?view=guide&part=sklearn").code
    exec(code.value, {})
    assert "r2_score" in capsys.readouterr().out


def test_urls_name_existing_lessons_and_views():
    urls = [entry["url"] for table in ("workflow", "algorithms") for entry in LESSON_TEXTS[table].values()]
    urls += [
        f"{lesson}?view={view}" for lesson, views in load_texts("glossary")["terms"].items() for view in views
    ]
    assert len(INDEX_URLS) > len(navigation.get_lesson_ids())
    for url in urls + INDEX_URLS:
        lesson, _, query = url.partition("?")
        assert lesson in navigation.get_page_ids(), url
        assert parse_query(query)["view"] in navigation.get_view_ids(lesson), url


def test_lesson_index_matches_menu():
    index_entries = re.findall(r"\]\((\S+\.md)\) \| `/(\w+)` \|", LESSON_INDEX)
    assert tuple(lesson for _, lesson in index_entries) == navigation.get_page_ids()
    assert all((ROOT / "docs" / page).exists() for page, _ in index_entries)
