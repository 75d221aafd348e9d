import json

from navspider.kinds.target import Finding
from navspider.page import Page
from navspider.store.state import SiteState
from navspider.traps.held_records import MAX_HELD_ON_A_SITE, HeldRecords
from navspider.traps.traps import Traps
from tests.traps.look_alikes import LOOK_ALIKES
from tests.traps.site import Site


def read_three_chapters(traps):
    site, referer, admitted = Site(**LOOK_ALIKES["book"]()[0]), None, []
    for url in ("http://site.test/", *(f"http://site.test/book/{n}" for n in range(1, 5))):
        traps.observe(url, referer, 200, Page(site(url), url), None)
        admitted += traps.admit([Finding(url, "page", url, "site.test", lambda url=url: {"name": url})])
        referer = url
    return [finding.url for finding in admitted]


def test_records_wait_while_their_family_is_probed_and_survive_a_restart():
    state = SiteState()
    traps = Traps(state, exhaustive=True)
    assert read_three_chapters(traps) == ["http://site.test/"]
    assert traps.probe().startswith("http://site.test/book/")
    resumed = Traps(SiteState(json.loads(json.dumps(state.take_changes()))), exhaustive=True)
    assert sorted(finding.read()["name"] for finding in resumed.finish()) == [
        f"http://site.test/book/{n}" for n in range(1, 5)
    ]
    assert resumed.finish() == []


def test_past_the_limit_the_quietest_family_goes_out_with_its_pages():
    held = HeldRecords(SiteState())
    for n in range(MAX_HELD_ON_A_SITE + 1):
        url = f"http://site.test/{n}"
        held.hold(Finding(url, "page", url, "site.test", dict, Page(f"<h1>{n}</h1>", url)), f"/{n}/#", barren=False)
    assert [finding.page.text for finding in held.take_cleared()] == ["0"]
