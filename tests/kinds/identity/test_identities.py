"""Which pages are one record: URLs that look alike never merge two products, and live text never splits one."""

import logging
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.kinds.examples.target import ExamplesTarget
from navspider.kinds.page.target import PageTarget
from navspider.options.options import Seed
from navspider.store.state import LASTING, SiteState
from tests.kinds.product_run import BOILERPLATE, SITE, Run, product

NAMES = ("Jack plane", "Bevel chisel", "Coping saw")
TEXTS = (
    "A cast iron sole and a thick blade take the twist out of rough boards in a few long strokes.",
    "Forged from one bar, with a boxwood handle that stands up to years under a heavy mallet.",
    "The frame is sprung steel, and turns so that the cut can follow any curve in thin stock.",
)


def tools(path, **alike):
    """Three products that differ in all but `alike`."""

    def parts(n):
        own = {
            "name": NAMES[n],
            "sku": f"T-{n}7",
            "price": f"{20 + n}.00",
            "picture": f"/{n}/big.jpg",
            "text": TEXTS[n],
        }
        return own | {key: value[n] if isinstance(value, tuple) else value for key, value in alike.items()}

    return [product(path[n] if isinstance(path, tuple) else path.format(510 + n), **parts(n)) for n in range(3)]


def twins(path, **differing):
    """Three pages without a code that are alike in all but `differing`."""
    alike = {"name": "Jack plane", "sku": None, "price": "45.00", "picture": "/plane.jpg", "text": BOILERPLATE}
    return tools(path, **alike | differing)


def each(text):
    return tuple(text.format(n) for n in (14, 27, 38))


FOLDERS = ("/bench/jack-plane", "/sale/jack-plane", "/gifts/jack-plane")
NAMESAKES = {"name": "Jack plane", "sku": "JP-5"}
APART = {
    **{
        f"the id is in {name}": tools(f"/item.php?{name}={{}}")
        for name in ("style_id", "color", "variant", "lang", "attribute_no", "utm_content")
    },
    "a view as the id, and no code": tools("/tools/look?size={}", sku=None),
    "a view as the id, at the root": tools("/?variant={}"),
    "a view as the id, beside a real view": tools("/item.php?color=red&style_id={}"),
    "a view as the id, and one name": tools("/item.php?cat=4&style_id={}", name="Jack plane"),
    "a view as the id, and one code": tools("/item.php?style_id={}", sku="JP-5"),
    "a view as the id, and the first as canonical": tools("/item.php?size={}", canonical="/item.php?size=510"),
    "a view as the id, and translations": tools(
        "/item.php?size={}", hreflang=tuple({"de": f"/item.php?size={n}&amp;lang=de"} for n in (510, 511, 512))
    ),
    "ids that differ in case": tools(("/p/aBc", "/p/Abc", "/p/abc"), **NAMESAKES),
    "one slug in three folders": tools(FOLDERS, name="Jack plane", sku=None),
    "one name and code": tools("/jack-plane-{}", **NAMESAKES),
    "one name and shop's id": tools("/jack-plane-{}", name="Jack plane", sku=None, code=9),
    "one name, code and text": tools(FOLDERS, **NAMESAKES, text=BOILERPLATE),
    "only the id and the price": twins("/jack-plane-{}", sku="JP-5", price=each("{}.00")),
    "a family's canonical": tools(
        ("/jack-plane", "/jack-plane-mini", "/jack-plane-maxi"),
        name=("Jack plane", "Jack plane mini", "Jack plane maxi"),
        canonical="/jack-plane",
    ),
    "only a size": twins(FOLDERS, more=each("<p>Size {}</p>")),
    "only a size in a table": twins(FOLDERS, more=each("<table><tr><td>Größe</td><td>{}</td></tr></table>")),
    "only a measure": twins(FOLDERS, more=each("<p>Sole of {} cm</p>")),
    "only a number in the description": twins(FOLDERS, text=each(BOILERPLATE + " Stays sharp for {} hours.")),
    "only a number and the id": twins("/jack-plane-{}", more=each("<p>For {} people</p>")),
    "only the price": twins(FOLDERS, price=each("{}.00")),
    "only the picture's folder": twins("/item.php?id={}", picture=each("/{}/big.jpg")),
}


@pytest.mark.parametrize("case", APART)
def test_products_are_apart_in_any_order_and_keep_their_ids(case):
    for pages in permutations(APART[case]):
        run = Run()
        ids = {finding.url: finding.id for finding in run.records(*pages)}
        assert len(set(ids.values())) == 3
        assert {finding.url: finding.id for finding in run.next().records(*pages[::-1])} == ids


@pytest.mark.parametrize("case", APART)
def test_no_product_is_called_an_alias_of_another(case):
    run = Run()
    assert not {page.url for page in APART[case]} & {url for page in APART[case] for url in run.judge(page).aliases}


@pytest.mark.parametrize("kind", [PageTarget, ExamplesTarget])
@pytest.mark.parametrize("case", ["the id is in style_id", "one name and code", "only a size"])
def test_other_targets_keep_them_apart_too(kind, case):
    target = kind("shop.example", Seed("shop.example", (f"{SITE}/",)), SiteState(), None)
    target.learn_examples(APART[case][:2])
    assert len({finding.id for page in APART[case] for finding in target.judge(page, 0).findings}) == 3


LISTED_COUNTERS = {
    "viewers": each("<p><b>{}</b> people are viewing this</p>"),
    "stock": each("<p>Only {} left</p>"),
    "sales": each("<p>{} sold in the last day</p>"),
    "a countdown": each("<p>Sale: <span>01</span>:<span>{}</span>:<span>09</span></p>"),
    "a countdown in cells": each('<div class="saleCountdown"><div>{}</div><div>min</div></div>'),
    "a delivery date": ("<p>Get it by Monday 3 May</p>", "<p>Get it by Friday 7 May</p>", "<p>Get it by 1 June</p>"),
    "a box of praise": tuple(f'<div class="testimonial"><p>{text}</p></div>' for text in TEXTS),
    "Russian": each("<p>Сейчас смотрят: {}</p>"),
    "Chinese": each("<p>{}人正在浏览</p>"),
}
UNLISTED = {"Swahili": each("<p>Watu {} wanaangalia sasa</p>"), "a tip": tuple(f"<p>{text}</p>" for text in TEXTS)}
ROUTES = {
    "one slug": FOLDERS,
    "numbered categories": each("/category/{}/jack-plane"),
    "one id": each("/item.php?cat={}&id=7"),
    "other forms": ("/jack-plane", "/view/id/7", "/item.php?id=7"),
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("live", LISTED_COUNTERS | UNLISTED)
def test_live_text_does_not_split_a_product(route, live):
    assert len(Run().records(*twins(ROUTES[route], more=(LISTED_COUNTERS | UNLISTED)[live]))) == 1


def test_under_one_id_even_a_notice_with_a_size_does_not_split_a_product():
    paths = tuple(f"{folder}-5120" for folder in FOLDERS)
    assert len(Run().records(*twins(paths, more=each("<p>Ida chose size {}</p>")))) == 1


@pytest.mark.parametrize("live", LISTED_COUNTERS)
def test_a_known_counter_does_not_split_a_product_with_unrelated_slugs(live):
    assert len(Run().records(*twins(("/a/one", "/a/two", "/a/three"), more=LISTED_COUNTERS[live]))) == 1


@pytest.mark.parametrize("path", ["/jack-plane?", "/p/412?", "/item.php?id=7&", "/item.php?style_id=7&"])
@pytest.mark.parametrize("views", [("color=ash", "color=elm", "color=oak"), each("variant=90{}")])
@pytest.mark.parametrize("names", ["Jack plane", ("Jack plane", "Jack plane - Elm", "Jack plane Oak")])
def test_variants_with_their_own_sku_price_and_picture_are_one_record(path, views, names):
    for pages in permutations(tools(tuple(path + view for view in views), name=names, text=BOILERPLATE)):
        assert len(Run().records(*pages)) == 1


def test_a_language_parameter_shows_the_same_product():
    pages = tools(("/p/412", "/p/412?lang=de", "/p/412?lang=2"), sku=None)
    assert len(Run().records(*pages)) == 1


def test_products_with_a_view_as_their_id_keep_their_ids_when_renamed():
    run = Run()
    ids = [finding.id for finding in run.records(*tools("/item.php?style_id={}", sku=None))]
    renamed = tools("/item.php?style_id={}", sku=None, name=each("Tool {}"), price="9.00")
    assert [finding.id for finding in run.next().records(*renamed[::-1])] == ids[::-1]


def test_a_new_product_under_a_known_name_and_code_does_not_take_the_old_ones_id():
    run, (old, new, _) = Run(), APART["one name and code"]
    (before,) = run.records(old)
    assert [finding.id == before.id for finding in run.next().records(new, old)] == [False, True]


@pytest.mark.parametrize("case", ["the id is in style_id", "one name and code"])
def test_a_record_from_a_store_without_fingerprints_keeps_its_id_for_its_own_page(case):
    run, pages = Run(), APART[case]
    (before,) = run.records(pages[0])
    kept = (f"{LASTING}identity.keys", f"{LASTING}identity.things")
    ids = [finding.id for finding in Run({name: run.resumed().saved[name] for name in kept}).records(*pages)]
    assert (ids[0], len(set(ids))) == (before.id, 3)


def test_pages_that_claim_one_address_keep_their_ids_in_any_order():
    def ids(state, pages):
        target = PageTarget("shop.example", Seed("shop.example", (f"{SITE}/",)), state, None)
        return {finding.url: finding.id for page in pages for finding in target.judge(page, 0).findings}

    state, pages = SiteState(), tools("/item.php?id={}", canonical="/item.php?id=511")
    first = ids(state, pages)
    lasting = {name: table for name, table in state.take_changes().items() if name.startswith(LASTING)}
    assert ids(SiteState(lasting), pages[::-1]) == first
    assert len(set(first.values())) == 3


@settings(derandomize=True, max_examples=80, deadline=None)
@given(st.lists(st.sampled_from(["color=", "lang=", "_sid=", "id=", "&", ";", "7", "%", "é", "/"]), max_size=6))
def test_any_query_leaves_products_with_other_names_and_codes_apart(parts):
    assert len(Run().records(*tools("/item.php?" + "".join(parts) + "{}"))) == 3


def test_the_log_says_which_pages_were_merged_and_on_what_evidence(caplog):
    caplog.set_level(logging.DEBUG, "navspider.kinds.identity")
    first, second, _ = twins(FOLDERS, sku="JP-5")
    Run().records(first, second)
    assert caplog.messages == [f"Pages merged: {second.url!r} into {first.url!r}: they share a sku"]


def test_the_log_says_why_pages_at_one_address_were_kept_apart(caplog):
    caplog.set_level(logging.DEBUG, "navspider.kinds.identity")
    first, second, _ = tools("/item.php?style_id={}")
    Run().records(first, second)
    apart, parameter = caplog.messages
    assert apart.startswith(f"Pages kept apart: {second.url!r} and {first.url!r} share an address")
    assert apart.endswith("name, picture, price, sku")
    assert parameter.startswith("Parameter found to be an id: 'style_id'")
