import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.page import Page
from navspider.page.structured import all_things, things, types_of
from navspider.page.structured_json import lenient_json
from tests.support.product_pages import URL, json_ld


def things_in(*blocks: str) -> list[dict]:
    return things(Page("".join(f'<script type="application/ld+json">{block}</script>' for block in blocks), URL))


@pytest.mark.parametrize(
    "block",
    [
        '{"@type": "Product", "name": "Kettle"};',
        '{"@type": "Product", "name": "Kettle",}',
        '[{"@type": "Product", "name": "Kettle"},]',
        '{"@type": "Product", "description": "two\nlines", "name": "Kettle"}',
        '//<![CDATA[\n{"@type": "Product", "name": "Kettle"}\n//]]>',
        '/* <![CDATA[ */ {"@type": "Product", "name": "Kettle"} /* ]]> */',
        '<!-- {"@type": "Product", "url": "https://a.example/", "name": "Kettle"} -->',
        "{&quot;@type&quot;: &quot;Product&quot;, &quot;name&quot;: &quot;Kettle&quot;}",
        '{"@type": "Product", // the kind\n "name": "Kettle"}',
        '{"@type": "Product", "gtin": 0012345678905, "name": "Kettle"}',
        '{"@type": "Product", "sku": , "name": "Kettle"}',
        '{"@type": "Product"\n "name": "Kettle"}',
        '{"@type": "Product", "description": "A 7" spout, it\\\'s long", "name": "Kettle"}',
        '{"@type": "Product", "name": "Kettle"}{"@type": "Organization"}',
    ],
)
def test_broken_json_ld_is_read(block: str) -> None:
    assert things_in(block)[0]["name"] == "Kettle"


def test_a_hopeless_block_loses_no_other() -> None:
    assert things_in('{"@type": ]]', "", "[" * 5000, '{"@type": "Product"}') == [{"@type": "Product"}]


def test_entities_in_strings_are_read_but_urls_keep_their_parameters() -> None:
    (thing,) = things_in('{"@type": "Product", "name": "7&quot; Pot &amp; Lid", "url": "/p?a=1&copy=2"}')
    assert (thing["name"], thing["url"]) == ('7" Pot & Lid', "/p?a=1&copy=2")


def test_a_graph_is_flattened_and_its_references_are_filled_in() -> None:
    graph = [{"@type": ["Product", "Thing"], "offers": {"@id": "#o"}}, {"@type": "Offer", "@id": "#o", "price": 5}]
    product, _ = things(Page(json_ld({"@graph": graph}), URL))
    assert types_of(product) == {"product", "thing"}
    assert product["offers"]["price"] == 5


def test_references_in_a_circle_or_in_thousands_stay_small_plain_data() -> None:
    hub = {"@type": "Thing", "@id": "#hub", "parts": [{"@id": "#hub"}] * 2000}
    html = json_ld(hub)
    assert len(json.dumps(things(Page(html, URL)))) < 50 * len(html)


def test_microdata_has_the_shape_of_json_ld() -> None:
    page = Page(
        """<div itemscope itemtype="https://schema.org/Product"><h1 itemprop="name">Kettle</h1>
        <p itemprop="offers" itemscope itemtype="https://schema.org/Offer"><meta itemprop="price" content="5"></div>""",
        URL,
    )
    offer = {"@type": "https://schema.org/Offer", "price": "5"}
    assert things(page) == [{"@type": "https://schema.org/Product", "name": "Kettle", "offers": offer}]
    assert [types_of(thing) for thing in all_things(page)] == [{"product"}, {"offer"}]


def test_rdfa_has_the_shape_of_json_ld() -> None:
    html = """<div vocab="https://schema.org/" typeof="Product"><h1 property="name">Kettle</h1>
        <p rel="schema:offers" typeof="schema:Offer"><b property="schema:price" content="5">five</b></div>"""
    offer = {"@type": "schema:Offer", "price": "5"}
    assert things(Page(html, URL)) == [{"@type": "Product", "name": "Kettle", "offers": offer}]


@pytest.mark.parametrize(
    "tag", ['<b itemscope itemtype="Thing" itemprop="part">', '<b typeof="Thing" property="part">']
)
def test_markup_nested_without_end_is_plain_data(tag: str) -> None:
    found = things(Page(tag * 1500, URL))
    assert json.loads(json.dumps(found)) == found


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text('{}[]":,\\/*\n 01a;<!->&'))
def test_any_text_gives_json_containers_or_nothing(text: str) -> None:
    assert all(isinstance(value, dict | list) for value in lenient_json(text))
