"""On a seeded random walk, the screen equals a fresh load of its link, and no work vanishes unreported."""

from random import Random
from urllib.parse import urlsplit

import pytest

from pages.i18n.translator import Translator, load_texts
from pages.runtime.query_state import DISPLAY_PARAMS
from pages.ui import navigation
from tests.helpers.browser_page import (
    assert_matches_fresh_load,
    get_query_params,
    open_from_menu,
    read_screen,
    select_view,
)
from tests.helpers.connection import SOCKET_SCRIPT, reconnect
from tools.browser import SLIDER, create_page, open_url, wait_until_idle

OPTIONS = ".stSidebar :is([role=radio][aria-checked=false], .stCheckbox label):not(.st-key-sidebar-header *)"
START_QUERIES = {
    "tree": "view=build&data=iris&tree=x5.5_Ly2.8",
    "knn": "data=drawn&points=" + "AAooBBooAoAoBoBo" * 4,
}


class Walk:
    """Drives `page`, and remembers the work that each view must show when the walk returns to it."""

    def __init__(self, page, rng):
        self.page, self.rng = page, rng
        self.work_by_view, self.last_params_by_page, self.history = {}, {}, []

    @property
    def page_id(self):
        return urlsplit(self.page.url).path.strip("/")

    @property
    def params(self):
        return {
            name: text for name, text in get_query_params(self.page).items() if name not in DISPLAY_PARAMS
        }

    @property
    def view(self):
        """The key of the work on screen. The workbench's steps share theirs."""
        is_shared = load_texts(self.page_id).get("has_shared_params")
        first_view_id = navigation.get_view_ids(self.page_id)[0]
        return self.page_id, first_view_id if is_shared else self.params.get("view", first_view_id)

    @property
    def work(self):
        return {name: text for name, text in self.params.items() if name != "view"}

    def change_control(self):
        page, before = self.page, self.work
        data_box = page.locator(".st-key-data [role=combobox]")
        controls = [page.locator(SLIDER), page.locator(OPTIONS).filter(visible=True), data_box]
        control = self.rng.choice([control for control in controls if control.count()] or [None])
        if control is controls[0]:
            control.first.press("ArrowLeft" if self.rng.random() < 0.5 else "ArrowRight")
        elif control is data_box:
            data_box.click()
            options = page.get_by_role("option")
            options.first.wait_for()
            options.nth(self.rng.randrange(options.count())).click()
        elif control:
            control.nth(self.rng.randrange(control.count())).click()
        wait_until_idle(page)
        t = Translator("en", self.page_id)
        for name in before.keys() - self.work.keys():
            if before[name] and t.find_entry(key := f"parameters.{name}.discarded"):
                assert t.format_plain(key) in " ".join(page.evaluate("[...toasts]"))
        if self.work != before:
            self.work_by_view[self.view] = self.work

    def switch_view(self):
        if view_count := self.page.locator(".st-key-heading").get_by_role("radio").count():
            select_view(self.page, self.rng.randrange(view_count))
        assert self.work == (self.work_by_view.get(self.view) or self.work)

    def open_other_page(self):
        visited = [page_id for page_id in self.last_params_by_page if page_id != self.page_id]
        unvisited = [
            page_id for page_id in navigation.get_page_ids() if page_id not in self.last_params_by_page
        ]
        open_from_menu(self.page, self.rng.choice(visited or unvisited))
        assert self.params == self.last_params_by_page.get(self.page_id, self.params)

    def go_back(self):
        if len(self.history) > 1:
            self.history.pop()
            self.page.go_back()
            assert wait_until_idle(self.page).url == self.history[-1]
            self.work_by_view[self.view] = self.work

    def reload_page(self):
        before = read_screen(self.page), self.page.url
        self.page.reload()
        assert (read_screen(self.page), self.page.url) == before

    def cut_connection(self):
        before = read_screen(self.page), self.page.url
        reconnect(self.page, expire_session=self.rng.random() < 0.7)
        assert (read_screen(self.page), self.page.url) == before

    def record_step(self):
        self.last_params_by_page[self.page_id] = self.params
        if self.history[-1:] != [self.page.url]:
            self.history.append(self.page.url)


TOAST_SCRIPT = """window.toasts = new Set();
new MutationObserver(() => {
  for (const toast of document.querySelectorAll("[data-testid=stToast]")) toasts.add(toast.innerText);
}).observe(document, { subtree: true, childList: true });"""
PAGE_IDS = navigation.get_page_ids()


@pytest.mark.thorough
@pytest.mark.parametrize("page_id", PAGE_IDS)
def test_random_walk_loses_nothing(browser, other_page, server_url, page_id):
    rng = Random(page_id)
    with create_page(browser) as page:
        page.add_init_script(f"{SOCKET_SCRIPT}; {TOAST_SCRIPT}")
        walk = Walk(open_url(page, f"{server_url}/{page_id}?{START_QUERIES.get(page_id, 'seed=1')}"), rng)
        walk.work_by_view[walk.view] = walk.work
        walk.record_step()
        actions = [walk.go_back, walk.reload_page, walk.cut_connection, *[walk.open_other_page] * 2]
        actions += [walk.change_control, walk.switch_view] * 3
        for index, action in enumerate(rng.sample(actions, len(actions)), start=1):
            action()
            print(action.__name__, page.url)
            walk.record_step()
            if index in (len(actions) // 2, len(actions)):
                assert_matches_fresh_load(page, other_page)
