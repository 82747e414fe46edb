"""The room's pages without a browser: what each side is sent, and what each browser stores."""

import io
import time

import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, mean_squared_error
from sklearn.tree import DecisionTreeClassifier

from core.datasets import catalog
from core.room.records import Collection, Competition, Question
from pages.i18n.translator import LANGUAGES, Translator, load_texts
from pages.lessons.room.views import results
from pages.runtime import room_session, rooms
from pages.ui import course, lesson_plans, navigation
from pages.ui.room import labels, tables
from tests.helpers.app import create_upload, get_metric_values, open_page, run_app
from tests.helpers.room import Device, join_room, restart_server

NEXT, SUBMIT = "action-room-next", "action-room-submit"


def ask_experiment(lang="en"):
    return Device(f"knn?tab=try&lang={lang}").press("action-room-ask-experiments.scaling")


def open_room(link="room", **options):
    return Device("room", **options).press("action-room-open").open_link(link)


def collect_from(link):
    return Device(link).press("toggle-room").press("action-room-collect")


def test_vote_goes_from_question_to_reason_and_survives_restart():
    host = ask_experiment()
    right, wrong = join_room(host).press("vote-1").press("vote-3"), join_room(host).press("vote-2")
    assert "**2 of 2**" in host.rerun().text
    assert not [element for element in host.app.get("html") if 'class="room-bar"' in element.proto.body]
    code, secret = host.room.code, host.room.secret
    for device in (right, wrong):
        assert not any(secret in text or "correct" in text for text in device.storage.values())
    assert secret not in host.text + str(host.params)

    restart_server()
    assert "has restarted" in right.open_link(f"room?code={code}").text
    assert "**2 of 2**" in host.open_link("knn").text
    assert "**C** is counted" in right.rerun().text
    assert host.room.code == code

    assert host.press(NEXT).list_buttons(NEXT)[0].label == "Discuss and vote again"
    assert "right answer" not in wrong.open_link(f"room?code={code}").text
    assert "**0 of 2**" in host.press(NEXT).text
    wrong.rerun().press("vote-3")
    host.press(NEXT).press(NEXT)
    assert host.params == {"view": "all", "scale": "0", "seed": "16"}
    assert "Unscaled, it is" not in host.text
    assert "Unscaled, it is 66.7%" in host.press(NEXT).text
    assert "You predicted it" in wrong.rerun().text

    table = pd.read_csv(io.BytesIO(results._build_csv(Translator("en", "room"), host.room)))
    assert table[["round", "answer", "correct"]].to_numpy().tolist() == [
        [1, "C", 1],
        [1, "B", 0],
        [2, "C", 1],
    ]
    host.open_link("room?view=results").press("confirm-close")
    assert "room is closed" in wrong.rerun().text
    assert not [key for device in (host, wrong) for key in device.storage if "lab/room" in key]
    assert not rooms._registry.rooms


def test_member_restores_vote_that_host_had_not_stored():
    host = ask_experiment()
    member, code = join_room(host).press("vote-2"), host.room.code
    restart_server()
    assert "**0 of 0**" in host.open_link("knn").text
    member.open_link(f"room?code={code}")
    assert "**1 of 1**" in host.rerun().text


def test_edited_storage_gives_neither_vote_nor_control():
    host = ask_experiment()
    member, code = join_room(host).press("vote-2"), host.room.code
    edited = {key: text.replace('"choice":2', '"choice":3') for key, text in member.storage.items()}
    edited[f"{room_session.HOST_STORE.id}secret"] = host.room.id
    restart_server()
    host.open_link("knn")
    member.open_link(f"room?code={code}", edited)
    assert "**0 of 1**" in host.rerun().text
    assert not member.list_buttons(NEXT)
    assert len(rooms._registry.rooms) == 1


def test_rooms_are_separate_and_wrong_codes_are_slowed_by_session():
    host, other_host = ask_experiment(), open_room()
    assert not join_room(other_host).list_buttons("vote-")
    guesser = Device("room?code=AAAAAA")
    for code in ("BBBBBB", "CCCCCC", host.room.code):
        assert "No open room" in guesser.rerun().text
        guesser.set_params(code=code)
    assert "Too many wrong codes" in guesser.text
    assert Device(f"room?code={host.room.code.lower()}").list_buttons("vote-")


def test_idle_room_expires_and_is_not_restored(monkeypatch):
    host = open_room()
    member, room = join_room(host), host.room
    later = time.time() + rooms.IDLE_SECONDS + room_session.SEEN_RESOLUTION_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    rooms._watch_expiry(room)
    assert room.is_closed
    restart_server()
    for device in (host, member):
        assert not [key for key in device.open_link("room").storage if "lab/room" in key]
    assert not rooms._registry.rooms


def test_typed_question_stays_text():
    host, text = open_room(), "![x](http://a.b/c)"
    assert "at least two answers" in host.press("ask-typed").text
    for key, typed in (("question", text), ("A", "=1+1"), ("C", "**b**")):
        host.app.text_input(key=f"typed-{key}").set_value(typed)
    member = join_room(host.press("ask-typed")).press("vote-2")
    assert f"`{text}`" in member.text
    assert [button.label for button in member.list_buttons("vote-")] == ["**A** `=1+1`", "**B** `**b**`"]


def test_page_outside_room_has_no_room_element():
    app = open_page("knn")
    assert not [block for block in app.main if str(getattr(block, "key", "")).startswith("room-")]


def test_every_experiment_and_live_moment_can_be_asked():
    sources = [
        f"{id_}/experiments.{key}"
        for id_ in navigation.get_lesson_ids()
        for key in load_texts(id_)["experiments"]
    ]
    for plan_id in course.get_views_by_plan():
        [live_step] = [step for step in lesson_plans.list_steps("en", plan_id) if step.is_live]
        sources.append(live_step.slides[0].question_source)
    for source in sources:
        entry = labels.find_question_entry(source)
        choice_count = len(entry["choices"]["en"])
        question = Question(source=source, choice_count=choice_count, correct_choice=entry["correct_choice"])
        for lang in LANGUAGES:
            texts = labels.get_question_texts(Translator(lang), question)
            assert all((texts.question, *texts.choices)), source


@pytest.mark.thorough
def test_live_moment_ends_on_its_answer_slide():
    host = Device("basics?view=rules&plan=1&slide=1").press("action-room-ask")
    assert "This rule sorts" in join_room(host).text
    host.press(NEXT).press(NEXT)
    assert (host.params["slide"], host.params["learned"]) == ("2", "1")


@pytest.mark.thorough
def test_sent_screen_reaches_late_member_once_and_without_presenter_parameters():
    host = Device("knn?k=9&projector=1&lang=de").press("toggle-room").press("action-room-send")
    member = join_room(host)
    assert (member.page_id, member.params) == ("knn", {"k": "9", "view": "map"})
    assert member.open_link("tree").page_id == "tree"


@pytest.mark.thorough
def test_collected_lines_have_scikit_learn_mse():
    host = collect_from("regression?view=line&data=flats&rows=20&slope=9")
    member = join_room(host)
    assert "slope" not in member.params
    member.set_params(slope="1", intercept="90").press(SUBMIT).set_params(slope="1.5", intercept="50").press(
        SUBMIT
    )
    assert not member.set_params(seed="1").list_buttons(SUBMIT)
    frame = catalog.generate_dataset("flats", 20, catalog.load_catalog()["flats"].noise, 0).frame
    expected = mean_squared_error(frame["price"], 50 + 1.5 * frame["area"])
    assert get_metric_values(host.rerun().app).keys() == {"Best of the class", "Baseline"}
    metrics = get_metric_values(host.press(NEXT).app)
    assert metrics["Minimum"] < metrics["Best of the class"] == pytest.approx(expected, rel=1e-3)

    [submission] = host.room.state.list_submissions(host.room.state.find_active(Collection))
    assert submission.scores == {"mse": pytest.approx(expected)}
    host.open_link("room?view=results")
    run_app(host.app.selectbox(key="removed-submission").set_value(submission.name))
    assert "**0 of 1**" in host.press("action-room-remove").text


@pytest.mark.thorough
@pytest.mark.parametrize("lang", LANGUAGES)
def test_collected_trees_have_the_scores_that_members_saw(lang):
    host = collect_from(f"tree?view=build&lang={lang}")
    members = [join_room(host).set_params(tree=tree).press(SUBMIT) for tree in ("x3.8", "x3.8_Ry2.3")]
    expected = get_metric_values(members[1].app)
    shown = [metric.value.replace(",", ".").replace("\u202f", "") for metric in host.press(NEXT).app.metric]
    assert shown[:2] == [f"{score}%" for score in list(expected.values())[:2]]


@pytest.mark.thorough
def test_each_member_fits_own_sample():
    host = collect_from("bias_variance?view=sample&degree=3&uncover=1")
    members = [join_room(host).press(SUBMIT) for _ in range(3)]
    assert [member.params for member in members] == [
        {"view": "sample", "degree": "3", "sample": number} for number in "123"
    ]
    assert "only through their samples" in host.rerun().text
    assert get_metric_values(host.press(NEXT).app).keys() == {"Fits", "Variance", "Bias²"}


@pytest.mark.thorough
def test_given_table_is_shared_and_returns_after_restart():
    upload = create_upload(catalog.load_dataset("iris").frame, "species", "classification")
    host = open_room(upload=upload)
    assert host.list_buttons("action-room-give")[0].disabled
    run_app(host.app.checkbox[0].check())
    members = [join_room(host.press("action-room-give")), join_room(host)]
    datasets = [m.open_link("knn?data=class").app.session_state["run_context"].dataset for m in members]
    assert datasets[0] is datasets[1]
    assert len(datasets[0].frame) == len(upload.dataset.frame)
    assert "belongs to a live room" in Device("knn?data=class").text

    host.open_link(f"tree?{upload.query}").press("toggle-room").press("action-room-send")
    assert members[0].rerun().params == {"data": "class", "view": "grow"}
    restart_server()
    assert "does not have this table" in members[0].open_link("knn?data=class&k=3").text
    host.open_link("room")
    assert members[0].rerun().app.metric
    assert members[0].params == {"data": "class", "k": "3"}


@pytest.mark.thorough
@pytest.mark.parametrize("lang", LANGUAGES)
def test_competition_counts_submissions_and_hides_private_scores(lang):
    host = open_room(f"room?view=competition&lang={lang}")
    run_app(host.app.slider(key="submission-limit").set_value(2))
    member = join_room(host.press("action-room-compete"))
    assert (member.page_id, member.params["data"]) == ("workbench", "competition")
    data = tables.get_competition_data(host.room)
    member.set_params(view="tune", model="tree", features="sex", level="1").press(SUBMIT)
    assert "already submitted" in member.press(SUBMIT).text
    model = DecisionTreeClassifier().fit(
        data.training.frame[["sex"]] == "male", data.training.frame["outcome"]
    )
    expected = {
        name: accuracy_score(rows["outcome"], model.predict(rows[["sex"]] == "male"))
        for name, rows in (("public", data.public), ("private", data.private))
    }
    assert f"{expected['public']:.1%}" in member.text

    restart_server()
    host.open_link(f"room?view=competition&lang={lang}")
    member.open_link("workbench?view=tune&data=competition&model=logistic").press(SUBMIT)
    assert member.list_buttons(SUBMIT)[0].disabled
    assert "hidden until" in member.open_link("workbench?data=titanic").text
    assert "private" not in str(member.storage) + str(host.rerun().storage)

    host.press(NEXT)
    first, _ = host.room.state.list_submissions(host.room.state.find_active(Competition))
    assert {name: first.scores[name] for name in expected} == expected
    assert "Private" in member.open_link("room").text
