import logging
from decimal import Decimal

import pytest

from navspider.errors import KindError
from navspider.kinds import Kind, Price, Url, registry
from navspider.options.options import Seed
from navspider.page import Page
from navspider.store import journal
from navspider.store.state import SiteState


class Site:
    """Its pages give whatever a test says."""

    def __init__(self, monkeypatch):
        site = self

        class Given(Kind):
            name = "given"
            fields = ("name", "role", Price("fee"), Url("link"))

            def parse(self, page):
                return site.items

        monkeypatch.setattr(registry, "_registered", {"given": Given()})
        self.state, self.entries = SiteState(), []
        self.next_run()

    def next_run(self):
        self.entries.append(journal.entry(len(self.entries), self.state.take_changes()))
        self.state = SiteState(journal.replay(self.entries, len(self.entries)))
        self.target = registry.target_class("given")("a.example", Seed("a.example", ()), self.state, None)

    def judge(self, items, path="/team"):
        self.items = items
        return self.target.judge(Page("<p>Team</p>", f"https://a.example{path}"), 0)

    def ids(self, *people, path="/team"):
        found = self.judge([{"name": name, "role": role} for name, role in people], path).findings
        return {finding.read()["role"]: finding.id for finding in found}


@pytest.fixture
def site(monkeypatch):
    return Site(monkeypatch)


@pytest.mark.parametrize("items", [None, [], [None], [{"name": " ", "role": None}]])
def test_a_page_without_values_gives_no_record(site, items):
    assert site.judge(items).shows is None


def test_values_are_converted_and_every_declared_field_is_there(site):
    (finding,) = site.judge({"fee": Decimal("12.5"), "link": "/cv", "name": " Ann\n Lee", "tags": {"b", "a"}}).findings
    expected = {"name": "Ann Lee", "role": None, "fee": "12.50", "link": "https://a.example/cv", "tags": ["a", "b"]}
    assert list(finding.read().items()) == list(expected.items())


@pytest.mark.parametrize("ann", [{"name": "Ann"}, {"id": 7, "name": "Ann"}])
def test_a_record_on_two_pages_has_one_id_and_is_new_once(site, ann, caplog):
    caplog.set_level(logging.DEBUG, "navspider.kinds.custom")
    first, again = site.judge([ann, ann]), site.judge([ann], "/all")
    assert (len(first.findings), again.new, again.shows) == (1, False, first.shows)
    assert [finding.id for finding in again.findings] == [first.findings[0].id]
    assert "'https://a.example/all' gave 1 records, of which 0 are new" in caplog.text


def test_namesakes_keep_their_ids_when_another_comes_before_them(site):
    first = site.ids(("Ann", "Lead"), ("Ann", "Agent"))
    site.next_run()
    second = site.ids(("Ann", "Intern"), ("Ann", "Agent"), ("Ann", "Lead"))
    assert first.items() < second.items()
    assert len(set(second.values())) == 3


def test_a_record_keeps_its_id_when_it_moves_and_a_pages_only_record_when_it_is_renamed(site):
    first = site.ids(("Ann", "Lead"))
    site.next_run()
    assert site.ids(("Ann", "Lead"), path="/partners") == first
    site.next_run()
    assert site.ids(("Ann Lee", "Lead"), path="/partners") == first


@pytest.mark.parametrize(("items", "message"), [([{"url": "/a"}], "fills in 'url' itself"), (["Ann"], "TypeError")])
def test_what_is_no_record_is_an_error_of_that_page(site, items, message):
    with pytest.raises(KindError, match=message):
        site.judge(items)
