import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from navspider.page import Page
from navspider.page.boilerplate import Boilerplate
from navspider.page.spans import spans_of


def menu(name, current=None, entries=300):
    items = (
        f'<li class="{"on" if n == current else name}"><a href="/{name}/{n}">{name} {n}</a></li>'
        for n in range(entries)
    )
    return f"<nav><ul>{''.join(items)}</ul></nav>"


def page(name, before=None, after=None, head=""):
    before, after = before or menu("shelf"), after or menu("help")
    own = f"<main><h1>{name}</h1><p>{'The same in every box. ' * 20}</p></main>"
    return Page(f"<html><head>{head}</head><body>{before}{own}{after}</body></html>", f"http://shop.example/{name}")


def learned(one, other):
    main = one.body.find("main")
    return Boilerplate(one, (main, main[-1]), other.html)


def test_a_skimmed_page_lacks_the_menus_and_keeps_its_own_content_and_layout():
    third = page("Säge")
    skimmed = learned(page("Plane"), page("Rasp")).skim(third)
    assert skimmed.text.startswith(f"Säge {'The same in every box. ' * 20}")
    assert len(skimmed.links) < 5
    assert (skimmed.layout, skimmed.whole.html) == (third.layout, third.html)


def test_a_marker_in_a_menu_costs_only_the_piece_that_it_is_in():
    boilerplate = learned(page("Plane", menu("shelf", 5)), page("Rasp", menu("shelf", 5)))
    skimmed = boilerplate.skim(third := page("Saw", menu("shelf", 200)))
    assert "shelf 200" in skimmed.text
    assert len(skimmed.links) < len(third.links) / 3
    assert skimmed.layout == third.layout


def test_what_two_pages_shared_by_chance_is_given_up():
    boilerplate = learned(*(page(name, after=menu("related")) for name in ("Plane", "Rasp")))
    at_first = len(boilerplate)
    boilerplate.skim(page("Saw"))
    assert 0 < len(boilerplate) < 0.6 * at_first


@pytest.mark.parametrize(
    "markup",
    [
        '<meta property="og:site_name" content="Elm">',
        '<link rel="canonical" href="/">',
        '<script>var currency = "CAD"</script>',
        '<div itemscope itemtype="https://schema.org/Organization"></div>',
        "<h1>Elm</h1>",
    ],
)
def test_what_is_read_wherever_it_stands_is_kept(markup):
    first, second, third = (page(name, after=f"<footer>{markup}{menu('help')}</footer>") for name in "abc")
    skimmed = learned(first, second).skim(third)
    assert markup in skimmed.html
    assert "help 150" not in skimmed.text


def test_tags_in_comments_scripts_and_attributes_are_no_elements():
    html = """<div title="a>b<i>"><!-- <b> --><script>"</div>"</script><br><p>open</DIV>"""
    assert [(span.tag, span.end and html[span.start : span.end][-6:]) for span in spans_of(html)] == [
        ("div", "</DIV>"),
        ("script", "cript>"),
        ("br", "<br>"),
        ("p", None),
    ]


SCRAPS = [
    "<div>",
    "</div>",
    "<p>",
    "<a href='",
    "'>",
    "<!--",
    "-->",
    "<script>",
    "</script>",
    "<",
    "é",
    "\ud83d",
    menu("m", entries=9),
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(*[st.lists(st.sampled_from(SCRAPS), max_size=8).map("".join)] * 2)
def test_whatever_surrounds_it_the_own_content_is_never_left_out(before, after):
    first, second, third = (page(name, before, after) for name in ("Plane", "Rasp", "Saw"))
    main = next(first.root.iter("main"), None)
    assume(main is not None)
    assert "<main><h1>Saw</h1><p>The same" in Boilerplate(first, (main, main[-1]), second.html).skim(third).html
