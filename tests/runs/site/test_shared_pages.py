"""Pages that give several records."""

import logging
from collections import Counter

import pytest

from navspider.kinds.target import Finding, Target, Verdict
from navspider.page.pagination.pager import pager
from tests.support.replaying import Memory, replay
from tests.support.server import Answer


class People(Target):
    name = "product"

    def judge(self, page, layout):
        names = page.root.xpath("//li[@class='person']/text()")
        findings = [Finding(str(name), "person", page.url, self.site, dict, page) for name in names]
        return Verdict(" ".join(names), True, bool(pager(page)), findings) if names else Verdict()


class Firm:
    """Each team is a list of names, or the answer to give in its place."""

    def __init__(self, **teams):
        self.teams, self.memory = teams, Memory()

    def __call__(self, hit):
        menu = "".join(f'<a href="/team/{team}">Team {team}</a>' for team in self.teams)
        people = [] if hit.path == "/" else self.teams.get(hit.path.removeprefix("/team/"))
        if not isinstance(people, list):
            return people
        rows = "".join(f'<li class="person">{name}</li>' for name in people)
        tag = f'"{"-".join(people or self.teams)}"'
        if hit.headers["If-None-Match"] == tag:
            return Answer("", 304)
        return Answer(f"<html><body><nav>{menu}</nav><h1>People</h1><ul>{rows}</ul></body></html>", 200, {"ETag": tag})

    def run(self, **teams):
        self.teams |= teams
        self.last = replay(self, self.memory)
        kinds = sorted({finding.kind for finding in self.last.findings})
        return {kind: " ".join(sorted(one.id for one in self.last.findings if one.kind == kind)) for kind in kinds}


@pytest.fixture(autouse=True)
def people(monkeypatch):
    monkeypatch.setattr("navspider.runs.site.site.target_class", lambda name: People)


@pytest.fixture
def firm():
    firm = Firm(a=["ann", "bob", "cy"], b=["di", "ed"], c=["flo", "gus"])
    assert firm.run() == {"read": "ann bob cy di ed flo gus"}
    return firm


def test_the_navigator_is_paid_for_each_record(firm):
    assert firm.last.outcome.curve[-1][1] == firm.last.outcome.records == 7


def test_a_page_is_asked_for_once_and_its_304_vouches_for_all_its_records(firm):
    assert firm.run() == {"unchanged": "ann bob cy di ed flo gus"}
    assert max(Counter(firm.last.requested).values()) == 1
    assert firm.last.outcome.status == "complete"


def test_a_record_that_its_page_no_longer_gives_is_gone_once(firm, caplog):
    with caplog.at_level(logging.DEBUG, "navspider"):
        assert firm.run(a=["ann"]) == {"gone": "bob cy", "read": "ann", "unchanged": "di ed flo gus"}
    assert "Record bob of 'http://shop.example/team/a' is gone: no page gives it." in caplog.messages
    assert firm.run() == {"unchanged": "ann di ed flo gus"}
    assert firm.last.outcome.status == "complete"


def test_a_record_that_moves_to_another_page_is_not_gone(firm):
    assert firm.run(a=["ann", "cy"], b=["bob", "di", "ed"]) == {"read": "ann bob cy di ed", "unchanged": "flo gus"}
    assert firm.run(b=["di", "ed"])["gone"] == "bob"


@pytest.mark.parametrize("team", ["a", "b"])
def test_a_record_on_two_pages_stays_while_one_gives_it(team):
    firm = Firm(a=["ann", "bob"], b=["bob", "cy"])
    firm.run()
    assert "gone" not in firm.run(**{team: ["ann" if team == "a" else "cy"]})
    assert firm.run(a=["ann"], b=["cy"])["gone"] == "bob"


def test_the_records_of_an_absent_page_are_gone_unless_found_elsewhere(firm):
    assert firm.run(a=None, c=["cy", "flo", "gus"])["gone"] == "ann bob"
    assert firm.last.outcome.status == "complete"
    assert firm.run() == {"unchanged": "cy di ed flo gus"}


def test_all_records_of_a_page_that_fails_are_owed(firm):
    assert firm.run(a=Answer("", 500)) == {"unchanged": "di ed flo gus"}
    assert (firm.last.outcome.status, firm.last.outcome.missing) == ("partial", 3)
    assert firm.run(a=["ann", "bob", "cy"]) == {"unchanged": "ann bob cy di ed flo gus"}


def test_the_records_of_a_page_that_stays_empty_are_gone_in_the_end(firm):
    later = [(firm.run(b=[]).get("gone"), firm.last.outcome.status) for _ in range(4)]
    assert later == [(None, "partial"), (None, "partial"), ("di ed", "complete"), (None, "complete")]


def test_a_page_that_moves_keeps_its_records(firm):
    assert "gone" not in firm.run(a=Answer("", 301, {"Location": "/team/z"}), z=["ann", "bob", "cy"])
    assert firm.run(z=["ann", "cy"])["gone"] == "bob"
    assert firm.last.outcome.status == "complete"


def test_a_page_with_one_record_may_come_to_have_several():
    firm = Firm(a=["ann"], b=["di", "ed"])
    firm.run()
    assert firm.run(a=["bob", "cy"]) == {"gone": "ann", "read": "bob cy", "unchanged": "di ed"}
    assert firm.run() == {"unchanged": "bob cy di ed"}


def test_a_mass_loss_from_one_page_is_believed_only_if_the_next_run_agrees():
    firm = Firm(a=[f"p{n}" for n in range(30)], b=["di", "ed"])
    firm.run()
    assert "gone" not in firm.run(a=["p0", "p1"])
    assert firm.last.outcome.status == "partial"
    assert len(firm.run()["gone"].split()) == 28
