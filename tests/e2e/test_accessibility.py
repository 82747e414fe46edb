"""Screen readers and keyboards."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from pages.ui.tabs import TAB
from tests.helpers.app import VIEWS, sample_cases
from tools.browser import open_url

OTHER_LINKS = [
    "",
    "practice",
    "teacher?view=worksheets",
    "teacher?exercises=gini",
    "teacher?view=marking",
    "teacher?view=builder",
    "basics?view=guide",
    "knn?data=drawn",
    "knn?projector=1&tab=try",
    "knn?pin=k%3D1",
    "course",
    "glossary",
    "knn?k=3&plan=2&slide=1",
]
LINKS = [*OTHER_LINKS, *(f"{view}&tab={TAB.options[i % 4]}" for i, view in enumerate(VIEWS))]


@pytest.mark.parametrize(
    ("link", "theme"), sample_cases([(link, theme) for link in LINKS for theme in ("light", "dark")], 61)
)
def test_axe_finds_no_serious_violation(show_link, link, theme):
    options = {"resultTypes": ["violations"], "iframes": False}  # no script can enter a sandboxed frame
    violations = Axe().run(show_link(link, color_scheme=theme), options=options).response["violations"]
    serious = (violation for violation in violations if violation["impact"] in ("serious", "critical"))
    assert [
        (violation["id"], node["html"][:200], node["failureSummary"])
        for violation in serious
        for node in violation["nodes"]
    ] == []


@pytest.mark.thorough
@pytest.mark.parametrize("link", sample_cases(VIEWS, 50, 8))
def test_tab_key_reaches_every_figure_control(page, server_url, link):
    open_url(page, f"{server_url}/{link}")
    page.evaluate("addEventListener('focusin', ({target}) => (target.dataset.reached = 1))")
    for _ in range(120):
        page.keyboard.press("Tab")
    # Within a row of buttons, the arrow keys lead on.
    missed = """all => all.filter(e => e.checkVisibility() && !e.disabled && !e.dataset.reached
        && !e.closest('[role=radiogroup], [role=toolbar], [role=group]')?.querySelector('[data-reached]')
    ).map(e => e.outerHTML)"""
    controls = page.locator(".st-key-figure :is(input, button, [class*=st-key-draggable])")
    assert controls.evaluate_all(missed) == []
