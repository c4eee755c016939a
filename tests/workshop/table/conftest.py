import pytest

from edgar_sim.cave.file import load_cave
from edgar_workshop.table import server
from tests.support.browser import Tables, launched_chromium


@pytest.fixture(scope="module")
def chromium():
    with launched_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def built_in_pictures():
    return server.pictures(load_cave())


@pytest.fixture
def tables(chromium, built_in_pictures, monkeypatch):
    """Every test also proves that the page reports no error and asks nothing of other servers."""
    draw, fields = server.pictures, load_cave().fields  # drawing takes a second
    monkeypatch.setattr(
        server, "pictures", lambda cave: built_in_pictures if cave.fields == fields else draw(cave)
    )
    monkeypatch.setattr(server, "_FRAME_S", 0.06)  # drawing frames is most of the cost
    monkeypatch.setattr(server, "_MOST_STEPS_A_FRAME", 72)
    with Tables(chromium) as opened:
        yield opened
    assert opened.troubles == []
