import re

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import local_script_runner

from pages.runtime import memory
from pages.runtime.process import lock_lesson_imports
from pages.ui import navigation

with lock_lesson_imports():  # configures the process as the app does
    pytest.register_assert_rewrite("tests.helpers")
    from pages.ui import tabs
    from tests.helpers.app import run_experiment

pytest_plugins = ["tests.helpers.browser_fixtures", "tests.helpers.upload_dialog"]

# Each AppTest would search all installed packages for components, which takes longer than a page does.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None
memory.LOW_MEMORY_RSS_BYTES = 2e9  # a test process is larger than a server, and would collect all the time
tabs.FORMULA_DELAY_SECONDS = 0  # an AppTest has no browser to wait for


def join_script_thread(runner, timeout):
    """Wait for the script of `runner`. An AppTest would interrupt it every millisecond, to poll it."""
    runner._script_thread.join(timeout)
    assert runner.script_stopped(), f"the script has not stopped after {timeout} s"


local_script_runner.require_widgets_deltas = join_script_thread


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="every case of the sweeps, and the long tests")


def pytest_configure(config):
    if not config.option.thorough:
        expression = config.option.markexpr
        config.option.markexpr = f"({expression}) and not thorough" if expression else "not thorough"


def pytest_collection_modifyitems(items):
    """Order the tests by lesson. A worker gets a contiguous range, so its caches serve several tests."""
    pattern = re.compile(rf"(?:lessons/|\[)(?:\w+-)?({'|'.join(navigation.get_page_ids())})\b")
    items.sort(key=lambda item: pattern.findall(item.nodeid)[:1])


@pytest.fixture
def experiment_app(request):
    """The page after running the experiment that the test's `experiment` marker names."""
    return run_experiment(*request.node.get_closest_marker("experiment").args)
