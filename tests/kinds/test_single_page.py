import codecs
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from itemadapter import ItemAdapter

import navspider
from navspider.kinds import single_page
from navspider.page.classifier.page_type import PageType
from tests.support.product_pages import BUY, NAME, URL, cards, json_ld, offer, product, product_html

PRODUCT = product_html(f'<img src="/k.jpg" alt="{NAME}"><p class="price">$39.00</p><p>SKU: TK-1</p>{BUY}')


def test_a_product_page_gives_its_fields() -> None:
    item = ItemAdapter(navspider.extract(PRODUCT, URL))
    assert (item["page_type"], item["name"], item["price"], item["sku"]) == ("product", NAME, "39.00", "TK-1")
    assert 0.5 < item["probability"] <= 1


def test_a_listing_marked_up_as_many_products_is_a_category() -> None:
    markup = json_ld(*(product(f"Other {number}", offers=offer(number + 5)) for number in range(12)))
    listing = cards(*(f'<p class="price">${number + 5}.00</p>{BUY}' for number in range(12)))
    html = f"<title>Kettles | Hearth</title>{markup}<h1>Kettles</h1>{listing}"
    item = navspider.extract(html, "https://hearth.example/kettles")
    assert (item["page_type"], item.get("price")) == ("category", None)


def test_the_classifiers_doubt_does_not_cost_the_fields(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(single_page, "page_type", lambda page: PageType("other", {"product": 0.3, "other": 0.7}))
    item = navspider.extract(PRODUCT, URL)
    assert (item["page_type"], item["price"], item["probability"]) == ("other", "39.00", 0.3)


@pytest.mark.parametrize(
    ("name", "encoding", "declaration"),
    [
        ("Théière", "utf-8", ""),
        ("Théière", "utf-8-sig", ""),
        ("Théière", "utf-16", ""),
        ("旅行水壶", "gbk", '<meta charset="gbk">'),
        ("やかん", "shift_jis", '<meta charset="Shift_JIS">'),
        ("Чайник", "cp1251", '<meta http-equiv="Content-Type" content="text/html; charset=windows-1251">'),
    ],
)
def test_bytes_are_read_in_their_own_encoding(name: str, encoding: str, declaration: str) -> None:
    html = PRODUCT.replace(NAME, name).replace("<head>", f"<head>{declaration}")
    assert navspider.extract(html.encode(encoding), URL)["name"] == name


@pytest.mark.parametrize(
    "html",
    [
        "",
        b"",
        " \n",
        codecs.BOM_UTF8,
        b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 20,
        "<<<>",
        "\ud800",
        "<div>" * 100_000,
    ],
    ids=range(8),
)
@pytest.mark.parametrize("url", [URL, "", "http://[", "not a URL"])
def test_an_empty_binary_or_broken_page_is_other(html: str | bytes, url: str) -> None:
    assert navspider.extract(html, url) == {"page_type": "other"}


@pytest.mark.parametrize("url", ["", "http://[", "hearth.example/products/trail-kettle"])
def test_a_page_is_read_whatever_its_url(url: str) -> None:
    assert navspider.extract(PRODUCT, url)["price"] == "39.00"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, len(PRODUCT)), st.binary(max_size=40))
def test_a_page_that_breaks_off_still_gets_a_type(length: int, rubbish: bytes) -> None:
    item = navspider.extract(PRODUCT.encode()[:length] + rubbish, URL)
    assert item["page_type"] in ("product", "category", "thread", "board", "other")


def test_importing_the_package_loads_no_parser_and_extracting_loads_no_crawler() -> None:
    code = f"""import sys, navspider
assert not {{"lxml", "numpy"}} & set(sys.modules)
navspider.extract({PRODUCT!r}, {URL!r})
assert not {{"scrapy", "torch", "extruct"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("url", "image"),
    [("hearth.example/kettle", "https://hearth.example/k.jpg"), ("file:///a.html", None), (None, None)],
)
def test_no_host_is_invented_for_a_picture(url, image) -> None:
    item = navspider.extract(PRODUCT, url)
    assert (item["name"], item["image"]) == (NAME, image)
