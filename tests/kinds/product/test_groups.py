from collections import Counter

import pytest

from tests.kinds.product_run import SITE, Run, product
from tests.support.crawling import crawl
from tests.support.product_pages import fields_of, json_ld, offer
from tests.support.product_pages import product as declared
from tests.support.replaying import replay
from tests.support.server import Answer, serving

PRICES = {"red": "30.00", "blue": "25.00"}


def records(run, *pages):
    return run.target.review(run.records(*pages), True)


def swatches(attribute="", stem="/stool"):
    return f"<div class=swatches {attribute}>{''.join(f'<a href={stem}-{c}>{c}</a>' for c in PRICES)}</div>"


def stool(colour, more="", canonical=None, price=None, **properties):
    name = f"Oak stool - {colour}"
    more += json_ld(declared(name, **properties)) if properties else ""
    price = price or PRICES[colour]
    return product(f"/stool-{colour}", name, sku=f"S1-{colour}", price=price, more=more, canonical=canonical)


@pytest.mark.parametrize("order", [list(PRICES), list(reversed(PRICES))])
@pytest.mark.parametrize(
    "signs",
    [
        {"inProductGroupWithID": "S1"},
        {"isVariantOf": {"@type": "ProductGroup", "productGroupID": "S1"}},
        {"isVariantOf": f"{SITE}/stool"},
        {"more": swatches("data-group-id=77")},
        {"more": swatches(), "canonical": "/stool"},
    ],
)
def test_pages_that_the_site_calls_variants_are_one_record_in_any_order(signs, order):
    [finding] = records(Run(), *(stool(colour, **signs) for colour in order))
    fields = finding.read()
    assert (finding.url, fields["name"], fields["price"]) == (f"{SITE}/stool-red", "Oak stool", "25.00")
    assert fields["sku"] in (None, "S1")
    assert [(one["options"], one["sku"], one["price"]) for one in fields["variants"]] == [
        ({"variant": colour}, f"S1-{colour}", price) for colour, price in PRICES.items()
    ]


def test_a_parent_page_joins_its_variants():
    parent = product("/stool", "Oak stool", sku="S1", price="25.00", more=swatches())
    [finding] = records(Run(), parent, *(stool(colour, swatches(), "/stool") for colour in PRICES))
    fields = finding.read()
    assert (finding.url, fields["sku"], len(fields["variants"])) == (f"{SITE}/stool", "S1", 2)


@pytest.mark.parametrize("signs", [{}, {"more": swatches()}, {"canonical": "/stool"}])
def test_pages_that_only_look_alike_stay_apart(signs):
    assert len(records(Run(), *(stool(colour, **signs) for colour in PRICES))) == 2


def test_an_id_that_all_products_share_joins_none():
    saw = product("/saw", "Tenon saw", more=json_ld(declared("Tenon saw", inProductGroupWithID="none")))
    bench = product("/bench-red", "Oak stool - tall", sku="B1", more=swatches("data-group-id=1", "/bench"))
    assert len(records(Run(), stool("red", inProductGroupWithID="none"), saw)) == 2
    assert len(records(Run(), stool("red", swatches("data-group-id=1")), bench)) == 2


def test_records_that_an_earlier_run_stored_apart_keep_their_ids():
    run = Run()
    before = [finding.id for finding in records(run, *map(stool, PRICES))]
    after = records(run.next(), *(stool(colour, inProductGroupWithID="S1") for colour in PRICES))
    assert [finding.id for finding in after] == before


def test_a_group_survives_a_resume():
    run = Run()
    assert run.target.review(run.judge(stool("red", inProductGroupWithID="S1")).findings, False) == []
    [finding] = records(run.resumed(), stool("blue", inProductGroupWithID="S1"))
    assert len(finding.read()["variants"]) == 2


def test_variants_declared_beside_their_group_are_its_own():
    group = {"@type": "ProductGroup", "@id": "#g", "name": "Trail Kettle"}
    sizes = [declared(f"Trail Kettle {n} l", size=f"{n} l", isVariantOf={"@id": "#g"}, offers=offer(n)) for n in (1, 2)]
    fields = fields_of(head=json_ld(group, *sizes))
    assert (fields["price"], len(fields["variants"])) == ("1", 2)


def test_later_runs_tell_a_changed_a_failing_and_a_removed_variant_apart(tmp_path):
    pages = {f"/stool-{colour}": stool(colour, inProductGroupWithID="S1").html for colour in PRICES}
    pages["/saw"] = product("/saw", "Tenon saw").html
    links = "".join(f"<li><a href={path}><img src=a.jpg>{path}</a> £9.00" for path in pages)
    pages["/"] = f"<html lang=en><h1>Shop</h1><ul>{links}</ul>"
    with serving(lambda hit: pages.get(hit.path)) as server:

        def night():
            records = crawl(tmp_path, {"RETRY_ENABLED": False}, start=server.url).records
            assert Counter(one["name"].startswith("Oak stool") for one in records) == {True: 1, False: 1}
            return next(one for one in records if one["name"] != "Tenon saw")

        first = night()
        assert replay(lambda hit: pages.get(hit.path)).outcome.records == 2
        pages["/stool-blue"] = stool("blue", price="20.00", inProductGroupWithID="S1").html
        cheaper = night()
        working, pages["/stool-blue"] = pages["/stool-blue"], Answer("Error", 500)
        failing = night()
        pages["/stool-blue"] = working
        del pages["/stool-red"]
        fewer = night()
        del pages["/stool-blue"]
        last = night()
    assert len({one["id"] for one in (first, cheaper, failing, fewer, last)}) == 1
    assert (cheaper["change"], cheaper["previous"]["price"], failing["change"]) == ("changed", "25.00", "unchecked")
    assert (fewer["change"], fewer["sku"]) == ("changed", "S1-blue")
    assert last["change"] == "gone"


@pytest.mark.parametrize("code", ["0", "null", "N/A", "{{ product.group }}"])
def test_a_placeholder_for_a_group_id_joins_no_pages(code):
    assert len(records(Run(), *(stool(colour, inProductGroupWithID=code) for colour in PRICES))) == 2
