"""The charts that the browser computes or plays, against `core`."""

import pytest

from core.neural_network import gates
from tests.helpers.browser_page import assert_matches_fresh_load, find_marks, get_metric_texts
from tools.browser import SLIDER, open_url, wait_until_idle

pytestmark = pytest.mark.thorough


def read_attributes(page, name, attribute):
    return find_marks(page, name).evaluate_all(
        f"marks => marks.map(mark => mark.getAttribute('{attribute}'))"
    )


def test_sliders_solve_xor_and_probabilities_match_core(page, other_page, server_url):
    open_url(page, f"{server_url}/neural_network?view=hidden")
    assert find_marks(page, "mistakes").count() == 1
    for index, value in enumerate((6, 6, -9)):
        page.locator(SLIDER).nth(index).fill(str(value))
    page.wait_for_url("**b2=-9**")
    result = gates.evaluate_gate(gates.HIDDEN_NETWORK, gates.XOR_SOLUTION, "xor")
    # Altair adds a suffix to the name of a nested layer.
    labels = wait_until_idle(page).locator("g[class*=probabilities_] > text").all_text_contents()
    assert labels == [f"p = {outputs[-1]:.2f}" for outputs in result.outputs]
    assert not find_marks(page, "mistakes").count()
    assert get_metric_texts(page)[0] == "100.0%"

    page.get_by_role("radio", name="Output p").click()
    page.locator(f"{SLIDER}[name=c]").fill("10")
    page.wait_for_url("**c=10**")
    assert find_marks(wait_until_idle(page), "mistakes").count() == 2
    assert_matches_fresh_load(page, other_page)


def test_epochs_play_forwards_and_back(page, server_url):
    def read_frame():
        marks = (("regions", "d"), ("maps", "d"), ("weights", "stroke-width"))
        return [read_attributes(page, *mark) for mark in marks]

    open_url(page, f"{server_url}/neural_network?view=training&epochs=10")
    first_frame = read_frame()
    assert list(map(len, first_frame)) == [4, 12, 12]
    page.locator(".live button").nth(2).click()
    page.wait_for_url("**epochs=11**")
    wait_until_idle(page)
    assert all(before != after for before, after in zip(first_frame, read_frame(), strict=True))
    page.locator(".live button").nth(0).click()
    page.wait_for_url("**epochs=10**")
    wait_until_idle(page)
    assert read_frame() == first_frame

    page.locator(SLIDER).fill("95")
    page.locator(".live button").nth(1).click()
    page.wait_for_url("**epochs=100**")
    accuracy = float(get_metric_texts(wait_until_idle(page))[1].rstrip("%"))
    assert find_marks(page, "mistakes").count() == round(60 * (1 - accuracy / 100))
    loss = find_marks(page, "losses").all_text_contents()[1].split()[-1]
    assert f"validation loss is {loss}" in page.locator(".st-key-sentence").inner_text()
