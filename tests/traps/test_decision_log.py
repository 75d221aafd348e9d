"""At DEBUG, the log says which traps were found and released, and why."""

import logging

import pytest

from navspider.store.state import LASTING, SiteState
from navspider.traps import known_traps
from tests.traps.driver import START, Redirect, crawl, navigate
from tests.traps.endless import ALIASES, SESSIONS, TRAPS, aliases, with_sessions
from tests.traps.site import Site
from tests.traps.test_traps import saved


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.DEBUG, "navspider")
    return lambda start: [line for line in caplog.messages if line.startswith(start)]


def test_a_trap_is_logged_with_its_evidence_and_again_when_it_expires(logged, monkeypatch):
    state = SiteState()
    [trap] = crawl(Site(**TRAPS["retold_chapters"]()), state).traps
    assert logged("Trap") == [f"Trap found: endless-chapters at '/saga/#', such as {trap.example!r}: {trap.evidence!r}"]
    later = known_traps.time() + known_traps.LIFETIME_SECONDS + 1
    monkeypatch.setattr(known_traps, "time", lambda: later)
    known_traps.KnownTraps(SiteState(saved(state, only=LASTING)))
    [line] = logged("Trap released: endless-chapters at '/saga/#'")
    assert line.endswith("it was found too long ago")


def test_a_redirect_chain_is_logged(logged):
    crawl(lambda url: Redirect(f"/hop/{int(url.rpartition('/')[2]) + 1}"), start=f"{START}hop/1")
    [line] = logged("Trap found: redirect-chain at '/hop/#'")
    assert line.endswith("7 redirects in a row")


def test_a_session_id_is_logged_with_the_pages_that_showed_it(logged):
    navigate(with_sessions(Site(lambda path, query: None, []), SESSIONS["a parameter"]))
    [line] = logged("Parameter found irrelevant: '/** zz'")
    assert "pages stayed the same when it changed, and 0 did not" in line


def test_an_alias_rule_is_logged_with_its_score(logged):
    navigate(Site(**aliases(ALIASES["any slug"])))
    assert logged("Alias rule learned: '/product/* id'")[0].endswith("10 right, 0 wrong")
    assert logged("Duplicate page")
