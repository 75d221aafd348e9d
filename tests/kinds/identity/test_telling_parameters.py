import pytest

from navspider.page import Page
from navspider.store.state import SiteState
from navspider.traps.traps import Traps

SITE = "http://shop.example"
TOKENS = [f"{n}f3a9c0d17be44a2b8c6e5d90a1b2c3d" for n in range(5)]


def keys_after(links):
    traps = Traps(SiteState(), exhaustive=False)
    page = Page("".join(f'<a href="{href}">{label}</a>' for href, label in links), f"{SITE}/list")
    traps.observe(page.url, None, 200, page, None)
    return traps, {traps.key(link.url) for link in page.links}


@pytest.mark.parametrize("name", ["sid", "utm_content", "cfid"])
@pytest.mark.parametrize("label", ["Tool {}", '<img src="/{}.jpg">'])
def test_a_mark_that_tells_the_items_of_a_list_apart_is_their_id(name, label):
    links = [(f"/item?{name}={token}&amp;_pos={n}", label.format(n)) for n, token in enumerate(TOKENS)]
    traps, keys = keys_after(links)
    assert keys == {f"{SITE}/item?{name}={token}" for token in TOKENS}
    assert traps.key(f"{SITE}/about?{name}={TOKENS[0]}") == f"{SITE}/about"


def test_marks_on_links_with_one_label_stay_ignored():
    assert keys_after([(f"/sale?utm_content=box{n}", "Shop now") for n in range(6)])[1] == {f"{SITE}/sale"}


def test_a_session_id_on_links_to_different_pages_stays_ignored():
    _, keys = keys_after([(f"/p/{n}?sid={token}", f"Tool {n}") for n, token in enumerate(TOKENS)])
    assert keys == {f"{SITE}/p/{n}" for n in range(5)}
