import pytest

from tests.helpers.room import restart_server


@pytest.fixture(autouse=True)
def empty_server():
    yield
    restart_server()
