from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.page import Page
from navspider.page.classifier.page_type import PageType
from navspider.page.classifier.templates import PROOF, Templates
from tests.kinds.product_run import BOILERPLATE, SITE, Run, cards, product


def test_a_product_is_found_with_its_fields_and_probability():
    (finding,) = Run().records(product("/p/1"))
    fields = finding.read()
    assert (finding.type, fields["name"], fields["price"]) == ("product", "Jack plane", "45.00")
    assert 0.5 < fields["probability"] <= 1


def test_a_listing_is_marked_and_gives_no_record():
    verdict = Run().judge(Page(f"<title>Planes</title><h1>Planes</h1><ul>{cards(*range(1, 9))}</ul>", f"{SITE}/c/1"))
    assert verdict.listing
    assert not verdict.findings


@pytest.mark.parametrize(
    "path", ["/review/product/list/id/1/", "/index.php?main_page=ask_a_question&pid=1", "/jack-plane/reviews"]
)
def test_a_side_page_that_repeats_the_offer_is_no_product(path):
    assert Run().records(product(path)) == []


def test_a_product_whose_name_has_a_side_pages_word_is_a_product():
    assert len(Run().records(product("/p/bicycle-basket", "Bicycle basket"), product("/p/basket", "Basket"))) == 2


ONE_PRODUCT = {
    "a canonical": [
        product("/planes/jack-plane", canonical="/jack-plane"),
        product("/sale/jack-plane?from=mail", canonical="/jack-plane"),
        product("/jack-plane", canonical="/jack-plane"),
    ],
    "the shop's id": [product("/a/plane", code=7), product("/view/id/7", code=7)],
    "a sku": [product("/a/plane", sku="JP-5"), product("/b/jack", sku="JP-5")],
    "a variant": [product("/plane?variant=1", "Plane, short"), product("/plane?variant=2", "Plane, long")],
    "tracking": [product("/plane?utm_source=mail"), product("/plane/"), product("/plane/index.html")],
    "the same content beside other recommendations": [
        product("/a/plane", text=BOILERPLATE, after=f'<ul class="related">{cards(1, 2)}</ul>'),
        product("/b/plane", text=BOILERPLATE, after=f'<ul class="related">{cards(3, 4)}</ul>'),
    ],
}


@pytest.mark.parametrize("sign", ONE_PRODUCT)
def test_pages_are_one_record_by(sign):
    for pages in permutations(ONE_PRODUCT[sign]):
        assert len(Run().records(*pages)) == 1


@pytest.mark.parametrize("sign", [sign for sign in ONE_PRODUCT if sign != "a variant"])
def test_the_id_does_not_depend_on_which_url_came_first(sign):
    assert len({Run().records(page)[0].id for page in ONE_PRODUCT[sign]}) == 1


def test_pages_of_one_name_are_merged_on_a_canonical_that_says_nothing_else():
    pages = [product("/sale/x1", canonical="/item/770"), product("/item/770")]
    assert [len(Run().records(*order)) for order in permutations(pages)] == [1, 1]


def named(**shared):
    return [product(f"/product?id={n}", f"Product {n}", **shared) for n in (1, 2, 3)]


SEVERAL_PRODUCTS = {
    "the home page as canonical": named(canonical="/"),
    "their category as canonical": named(canonical="/c/planes"),
    "their script as canonical": named(canonical="/product"),
    "the first product as canonical": named(canonical="/product?id=1"),
    "home pages as translations": named(hreflang={"en": "/", "de": "/de/"}),
    "a placeholder sku": named(sku="12345"),
    "a placeholder id": named(code=1),
    "a related product's form": named(after=f"<ul>{cards(9)}</ul>"),
    "all but one word": [product(f"/{wood}", f"Plane, {wood}", text=BOILERPLATE) for wood in ("ash", "elm", "oak")],
    "name and price": [product(f"/p/{n}", text="") for n in (1, 2, 3)],
    "a name and their category as canonical": [product(f"/p/{n}", canonical="/c/tools") for n in (1, 2, 3)],
    "all but the shop's id": [product(f"/p/{n}", code=n, text=BOILERPLATE) for n in (1, 2, 3)],
    "all but the sku": [product(f"/p/{n}", sku=f"JP-{n}", canonical="/c/planes", text=BOILERPLATE) for n in (1, 2, 3)],
}


@pytest.mark.parametrize("shared", SEVERAL_PRODUCTS)
def test_products_stay_apart_and_keep_their_ids_when_they_share(shared):
    pages, run = SEVERAL_PRODUCTS[shared], Run()
    ids = [finding.id for finding in run.records(*pages)]
    assert len(set(ids)) == 3
    assert [finding.id for finding in run.next().records(*pages[::-1])] == ids[::-1]


@pytest.mark.parametrize(("canonical", "aliases"), [("/jack-plane", [f"{SITE}/jack-plane"]), ("/", []), ("/tools", [])])
def test_only_a_canonical_that_fits_is_an_alias(canonical, aliases):
    assert Run().judge(product("/tools/jack-plane", canonical=canonical)).aliases == aliases


@pytest.mark.parametrize("sign", [{"code": 7}, {"sku": "JP-5"}])
def test_a_renamed_product_keeps_its_id(sign):
    run = Run()
    (before,) = run.records(product("/jack-plane", canonical="/jack-plane", **sign))
    (after,) = run.next().records(product("/no-5-plane", "No. 5 plane", canonical="/no-5-plane", price="49.00", **sign))
    assert after.id == before.id


def test_a_new_slug_with_the_same_content_keeps_its_id():
    run = Run()
    (before,) = run.records(product("/old", text=BOILERPLATE))
    assert run.next().records(product("/new", text=BOILERPLATE))[0].id == before.id


def test_another_product_at_an_old_address_gets_its_own_id():
    run = Run()
    (before,) = run.records(product("/plane", code=7))
    assert run.next().records(product("/plane", "Block plane", code=8))[0].id != before.id


def test_a_resumed_run_does_not_find_a_product_again():
    run = Run()
    first = run.judge(product("/a/plane", code=7))
    again = run.resumed().judge(product("/b/plane", code=7))
    assert (again.shows, again.new, again.findings) == (first.shows, False, [])


BOTH = {"en": "/plane", "de": "/de/hobel"}
ENGLISH = product("/plane", code=7, hreflang=BOTH)
GERMAN = product("/de/hobel", "Hobel", code=8, lang="de", hreflang=BOTH)


def test_translations_of_a_found_product_need_no_fetching():
    assert Run().judge(ENGLISH).aliases == [GERMAN.url]


@pytest.mark.parametrize("original", [ENGLISH, product("/plane", code=7)])
def test_a_translation_asks_for_the_start_languages_page(original):
    run = Run()
    verdict = run.judge(GERMAN)
    assert (verdict.findings, verdict.needs) == ([], [original.url])
    (finding,) = run.resumed().records(original)
    assert (finding.url, finding.id) == (original.url, Run().records(ENGLISH)[0].id)


def test_a_translation_is_the_record_when_the_original_is_missing():
    run = Run()
    run.judge(GERMAN)
    (finding,) = run.target.missed(ENGLISH.url)
    assert finding.read()["name"] == "Hobel"
    assert run.target.finish() == []


def test_without_hreflang_the_shops_id_finds_the_start_languages_page():
    pages = [product("/rasp", "Rasp"), product("/de/hobel", "Hobel", code=7, lang="de"), product("/plane", code=7)]
    assert [finding.url for finding in Run().records(*pages)] == [f"{SITE}/rasp", f"{SITE}/plane"]


def test_a_catalogue_that_is_all_in_another_language_is_not_held_back():
    assert Run().judge(product("/hobel", "Hobel", lang="de")).findings


@pytest.mark.parametrize(
    ("others", "own", "found"), [(0.99, 0.3, True), (0.01, 0.7, False), (0.01, 0.95, True), (0.99, 0.01, False)]
)
def test_a_layout_decides_only_for_a_page_in_doubt(monkeypatch, others, own, found):
    run, shares = Run(), iter([others] * 10 + [own])
    monkeypatch.setattr(Templates, "page_type", lambda *_: PageType("other", {"product": next(shares), "category": 0}))
    verdicts = [run.judge(product(f"/p/{n}", f"Plane {n}")) for n in range(11)]
    assert bool(verdicts[-1].findings) == found


def test_a_proven_product_template_makes_no_record_of_a_page_without_a_price():
    run = Run()
    assert len(run.records(*(product(f"/p/{n}", f"Plane {n}") for n in range(2 * PROOF)))) == 2 * PROOF
    html = product("/p/gone", "Page not found", text="Sorry, this page does not exist.").html
    emptied = html.replace("£45.00", "").replace("Add to cart", "Search")
    assert not run.judge(Page(emptied, f"{SITE}/p/gone")).findings


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("/?=&%.-a1é[,", max_size=12), st.text(max_size=6))
def test_any_canonical_and_language_leave_two_products_two(canonical, lang):
    lang = lang.replace('"', "")
    pages = [product(f"/{name}", name, canonical=canonical, lang=lang) for name in ("Plane", "Chisel")]
    assert len(Run().records(*pages)) == 2
