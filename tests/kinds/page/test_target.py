import json

import pytest

from navspider.kinds.page.target import PageTarget
from navspider.options.options import Seed
from navspider.page import Page
from navspider.store.state import SiteState
from tests.traps.site import product, prose

SITE = "http://site.test"
ESSAY = f"<h1>On glazes</h1>{prose(1, length=12)}"


def target(state=None):
    made = PageTarget("site.test", Seed("site.test", (f"{SITE}/",)), state or SiteState(), None)
    made.judge(Page("<h1>Welcome</h1>", f"{SITE}/"), 0)
    return made


def findings(judge, path, html, **headers):
    return judge.judge(Page(html, SITE + path, headers=headers), 0).findings


def test_a_record_has_the_pages_own_name_text_and_things():
    event = {"@type": "Event", "name": "Open kiln"}
    head = '<title>Open kiln | Valley</title><meta name="keywords" content="clay, fire,clay">'
    body = f'<header><h1><a href="/">Valley</a></h1></header><nav>Menu</nav><h2>Open kiln</h2><p>{"Hot. " * 200}</p>'
    [finding] = findings(
        target(), "/kiln", f'{head}<script type="application/ld+json">{json.dumps(event)}</script>{body}'
    )
    fields = finding.read()
    assert (fields["name"], fields["keywords"], fields["schema"]) == ("Open kiln", ["clay", "fire"], [event])
    assert fields["text"].startswith("Open kiln Hot.")
    assert fields["description"] == fields["text"][:512]
    assert fields["page_type"] in ("other", "thread", "product", "category", "board")


def test_the_meta_description_goes_before_the_text():
    [finding] = findings(target(), "/a", f'<meta name="Description" content=" In  short. ">{ESSAY}')
    assert finding.read()["description"] == "In short."


@pytest.mark.parametrize(
    ("path", "html", "distinct"),
    [
        ("/print/glazes", ESSAY, False),
        ("/glazes?ref=mail", f"{ESSAY}<p>Tip of the day: wedge it well.</p>", False),
        ("/news/glazes", f'<link rel="canonical" href="/glazes"><h1>On glazes</h1>{prose(9)}', False),
        ("/glazes?page=2", f'<link rel="canonical" href="/glazes"><h1>On glazes</h1>{prose(9)}', True),
        ("/slips", f'<link rel="canonical" href="/glazes">{ESSAY.replace("On glazes", "On slips")}', True),
    ],
)
def test_copies_and_near_copies_give_no_second_record_even_after_a_restart(path, html, distinct):
    state = SiteState()
    assert findings(target(state), "/glazes", f'<link rel="canonical" href="/glazes">{ESSAY}')
    resumed = target(SiteState(json.loads(json.dumps(state.take_changes()))))
    assert bool(findings(resumed, path, html)) == distinct


def test_a_product_gives_one_record_whatever_trail_and_suggestions_its_route_adds():
    def shown(number, trail):
        body = product(number, f'<form><input name="product_id" value="{number + 1}"></form>')
        return f"<title>{body.heading} - {trail}</title><p>{trail}</p><h1>{body.heading}</h1>{body.html}"

    judge = target()
    assert findings(judge, "/kitchen/red-jug.html", shown(0, "Kitchen"))
    assert not findings(judge, "/gifts/red-jug.html", shown(0, "Gifts"))
    assert findings(judge, "/gifts/blue-jug.html", shown(1, "Gifts"))


def test_the_id_is_the_same_by_any_route_and_after_an_edit():
    canonical = '<link rel="canonical" href="/glazes">'
    [one] = findings(target(), "/news/glazes?utm_source=x", canonical + ESSAY)
    [other] = findings(target(), "/glazes", f"{canonical}<h1>Rewritten</h1>")
    assert one.id == other.id


@pytest.mark.parametrize(
    ("head", "header", "recorded"),
    [
        ('<meta name="ROBOTS" content="follow, NOINDEX">', "", False),
        ('<meta name="robots" content="max-image-preview:none">', "", True),
        ('<meta name="googlebot" content="noindex">', "", True),
        ("", "noindex", False),
        ("", "googlebot: nofollow, noindex", True),
        ("", "otherbot: nofollow, navspider: noindex", False),
    ],
)
def test_noindex_keeps_a_page_out_if_it_speaks_to_us(head, header, recorded):
    assert bool(findings(target(), "/a", head + ESSAY, **{"x-robots-tag": header})) == recorded


def test_walls_and_soft_404s_give_no_record_and_the_notes_say_so():
    judge = target()
    assert findings(judge, "/a", "<h1>Page not found</h1>") == []
    assert findings(judge, "/b", '<h1>Log in</h1><input type="password">') == []
    assert judge.notes() == ['Pages that gave no record: "not found" with status 200 (1), login wall (1).']


@pytest.mark.parametrize(
    "html",
    [
        '<title>Ash glazes — Manual 2.0</title><h1>Ash glazes<a href="#ash">¶</a></h1>',
        "<title>Ash glazes – Valley Pottery</title><h1>Notes from the wheel</h1><h1>Ash glazes</h1>",
        "<title>Valley Pottery | Ash glazes</title><h1>Ash glazes</h1>",
        "<title>Ash glazes | Valley Pottery</title><p>No heading.</p>",
    ],
)
def test_the_name_is_the_pages_own(html):
    [finding] = findings(target(), "/a", html)
    assert finding.read()["name"] == "Ash glazes"
