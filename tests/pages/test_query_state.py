"""The query parameters are the state."""

import pytest

from tests.helpers.app import find_widget, get_metric_texts, get_page_text, open_page, run_app


def test_control_and_url_update_each_other():
    app = run_app(find_widget(open_page("knn"), "metric").set_value("manhattan"))
    assert app.query_params == {"metric": "manhattan"}
    assert find_widget(open_page("knn?metric=manhattan"), "metric").value == "manhattan"


@pytest.mark.parametrize(
    "invalid_text",
    ["k=0", "k=51", "k=2.5", "k=", "qx=nan", "qy=1e999", "data=auto", "x=![a](b)", "seed=-1", "view=no"],
)
def test_invalid_value_falls_back_with_toast(invalid_text):
    app = open_page(f"knn?{invalid_text}")
    assert get_metric_texts(app) == get_metric_texts(open_page("knn"))
    assert [toast.value.split()[4] for toast in app.toast] == [invalid_text.partition("=")[0]]
    assert app.query_params == {}


def test_dataset_change_resets_dependent_params_silently():
    app = run_app(find_widget(open_page("knn?x=hue&qy=2&k=9"), "data").set_value("penguins"))
    assert app.query_params == {"data": "penguins", "k": "9"}
    assert not app.toast


def test_reset_keeps_seed_and_new_sample_increments_it():
    app = run_app(open_page("knn?k=9&data=iris&seed=7&lang=de").button(key="reset").click())
    assert app.query_params == {"seed": "7", "lang": "de"}
    [new_sample] = [button for button in app.button if button.label == "Neu ziehen"]
    assert run_app(new_sample.click()).query_params["seed"] == "8"


def test_language_switch_keeps_all_params():
    app = open_page("knn?data=penguins&metric=manhattan&y=body_mass&tab=explain")
    before = get_metric_texts(app)
    run_app(run_app(find_widget(app, "lang").set_value("de")))
    assert "Die Idee" in get_page_text(app)
    assert find_widget(app, "y").value == "body_mass"
    assert get_metric_texts(app)["Validierung"] == before["Validation"].replace(".", ",").replace(
        "%", "\u202f%"
    )


def test_language_carries_over_to_next_page():
    app = open_page("knn?lang=de")
    app.query_params.clear()
    assert "Lektion" in get_page_text(run_app(app.switch_page("pages/home.py")))
    assert app.query_params == {"lang": "de"}


def test_number_input_accepts_comma_and_rejects_text():
    app = run_app(find_widget(open_page("knn"), "qx").set_value("4,5"))
    assert app.query_params == {"qx": "4.5"}
    run_app(find_widget(app, "qx").set_value("four"))
    assert "“four” is not a number from" in app.toast[0].value
    assert find_widget(app, "qx").value == "4.5"
