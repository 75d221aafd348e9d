import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.page import Page
from navspider.page.pagination.page_count import stated_pages
from navspider.page.pagination.pager import pager

SITE = "https://shop.example"
CARDS = "".join(f'<p><a href="/item/{name}"><img src="/{name}.jpg">{name}</a></p>' for name in ("jug", "mug", "pot"))


def page_with(body, path="/tea"):
    return Page(f"<html><body><main>{CARDS}<div>{body}</div></main></body></html>", SITE + path)


def options(value, labels=("1", "2", "3"), chosen=1):
    shown = enumerate(labels, 1)
    return "".join(f'<option value="{value(n)}"{" selected" * (n == chosen)}>{label}</option>' for n, label in shown)


def with_page(n):
    return f"/tea?page={n}"


@pytest.mark.parametrize(
    "body",
    [
        "<button onclick=\"location.href='/tea?page=2'\">Next</button>",
        "<span onClick='window.location = \"?page=2\"; return false'>›</span>",
        "<td onclick=\"document.location.assign('/tea?page=' + 2)\">Järgmine</td>",
        '<input type="button" value="Weiter" onclick="setLocation(\'https://shop.example/tea?page=2\')">',
        "<a href=\"javascript:location='/tea?page=2'\">次へ</a>",
        '<a href="#" data-url="/tea?page=2" class="next"></a>',
        '<div data-href="/tea?page=2">Կարդալ ավելին</div>',
        '<button data-next-page-url="/tea?page=2">Load more</button>',
        '<button hx-get="/tea?page=2">Load more</button>',
        '<b>1</b> <button data-href="?page=2">2</button> <button data-href="?page=3">3</button>',
        '<form><button name="page" value="1" disabled>1</button><button name="page" value="2">2</button></form>',
        '<form action="/tea"><input type="hidden" name="page" value="2"><input type="submit" value="Áfram"></form>',
        '<form action="/tea"><input type="hidden" name="page" value="2"><p><button>Áfram</button></p></form>',
        '<form id="f"></form><button form="f" formaction="/tea?page=2">Next</button>',
        '<a href="javascript:go(2)">Next</a><script>function go(n) { location = "/tea?page=" + n }</script>',
        '<button onclick="go(2)">Next</button><script>const go = (n) => { location = `?page=${n}` }</script>',
        "<button onclick=\"go(2)\">›</button><script>function go(n) { u.searchParams.set('page', n) }</script>",
        f'<select onchange="location=this.value">{options(with_page)}</select>',
        f"<select><option>Go to</option>{options(with_page, ['1. oldal', '2. oldal', '3. oldal'], 0)}</select>",
        f"<select>{options(with_page, ['١', '٢', '٣'])}</select>",
        f"<select>{options(with_page, ['1-12', '13-24', '25-30'])}</select>",
        f"<select onchange=\"location='?page='+this.options[this.selectedIndex].value\">{options(str)}</select>",
        f'<select onchange="go(this)">{options(str)}</select><script>function go(s){{open("?page="+s.value)}}</script>',
        f'<form action="/tea"><select name="page">{options(str)}</select><button>Go</button></form>',
        '<form>Page <input name="page" value="1"> of 3</form>',
    ],
)
def test_a_control_with_the_next_pages_address_is_a_link_of_the_pager(body):
    page = page_with(body)
    assert (pager(page).current, pager(page).next) == (1, f"{SITE}/tea?page=2")
    assert [link.node in pager(page).nodes for link in page.links if link.url == pager(page).next] == [True]


@pytest.mark.parametrize(
    "url", [lambda n: f"/tea?start={12 * n - 12}", lambda n: f"/tea/{n}", lambda n: f"/tea?lehekylg={n}"]
)
def test_a_drop_down_of_pages_counts_in_any_url_style(url):
    found = pager(page_with(f"Lehekülg <select>{options(url, chosen=2)}</select>", url(2)))
    assert (found.current, found.last, found.previous, found.next) == (2, 3, SITE + url(1), SITE + url(3))


def test_a_form_keeps_the_listings_filters():
    fields = '<input type="hidden" name="c" value="grüner tee"><input type="checkbox" name="sale">'
    page = page_with(f'<form>{fields}<button name="page" value="2">Next</button></form>', "/list?c=gr%C3%BCner+tee")
    assert pager(page).next == f"{SITE}/list?c=gr%C3%BCner+tee&page=2"


def test_a_button_leads_on_where_a_link_leads_back():
    found = pager(page_with('<a href="/tea">Previous</a><button data-href="?page=3">Next</button>', "/tea?page=2"))
    assert (found.previous, found.next) == (f"{SITE}/tea", f"{SITE}/tea?page=3")


@pytest.mark.parametrize("path", ["/tea", "/tea?page=2"])
@pytest.mark.parametrize(
    "body",
    [
        f"<select>{options(lambda n: f'/tea?page=1&sort={n}', ['Name', 'Price', 'Newest'])}</select>",
        f"<select>{options(lambda n: f'/tea?page={n}&limit={12 * n}', ['12', '24', '36'])}</select>",
        f'<form><select name="columns">{options(str)}</select></form>',
        f'<form><select name="quantity">{options(str)}</select></form>',
        f'<form><select name="from">{options(str, ["1 star", "2 stars", "3 stars"])}</select></form>',
        f'<form method="post"><select name="page">{options(str)}</select></form>',
        '<form method="post"><button name="page" value="3">Next</button></form>',
        '<form><input type="password" name="key"><button name="page" value="3">Next</button></form>',
        '<button data-href="/tea?page=3&add-to-cart=7">Next</button>',
        '<button data-href="/tea?page=3&action=delete">Next</button>',
        '<button data-url="/tea?page=3&format=json">Load more</button>',
        '<button data-href="https://other.example/tea?page=3">Next</button>',
        '<button data-href="/tea?page=3&sort=price">Cheapest</button>',
        '<button data-href="/tea?page=3" disabled>Next</button>',
        "<button onclick=\"location='/checkout?step=2'\">Next</button>",
        "".join(f'<button data-href="/tea?stars={n}">{n}</button>' for n in (1, 2, 3)),
        "".join(f'<button data-href="/tea?page=1&limit={n}">{n}</button>' for n in (12, 24)),
        '<div class="carousel"><button data-url="/tea?page=3">Next</button></div>',
    ],
)
def test_controls_that_sort_resize_or_act_are_no_links(body, path):
    page = page_with(body, path)
    assert (page.links, bool(pager(page))) == (page.anchors, False)


@pytest.mark.parametrize(
    "body",
    [
        "Page <b>2</b> of <b>9</b>",
        "Showing 13 to 24 of 99 products (page 2 of 9)",
        "PAGE: 2/9",
        "2 of 9 pages",
        "Seite 2 von 9",
        "Sivu 2 / 9",
        "2. oldal / 9",
        "Стр. 2 из 9",
        "Σελίδα 2 από 9",
        "صفحة ٢ من ٩",
        "עמוד 2 מתוך 9",
        "หน้า 2 จาก 9",
        "第2页/共9页",
        "共 9 页，第 2 页",
        "2/9ページ",
        "9ページ中2ページ目",
        "9 페이지 중 2 페이지",
        '<nav class="pagination"><span>2 / 9</span></nav>',
        '<nav aria-label="Pagination">2 of 9</nav>',
        "<button>Previous</button> 2 / 9 <button>Next</button>",
        f"Page <select>{options(str, chosen=2)}</select> of 9",
        '<label>Page</label><input value="2"><span>of 9</span>',
    ],
)
def test_a_page_says_which_of_how_many_it_is(body):
    assert stated_pages(page_with(body, "/tea?page=2"))[:2] == (2, 9)


@pytest.mark.parametrize(
    "body",
    [
        "1 / 5",
        "Rated 4 / 5",
        '<div class="pagination"><i class="fa-angle-up"></i><span>1 / 57</span></div>',
        '<div class="pagination">12 of 36</div>',
        '<div class="swiper-pagination">1 / 5</div>',
        '<div class="product-gallery"><img src="a.jpg"><p class="pager">1 / 5</p></div>',
        '<figure><img src="a.jpg"><p><button>‹</button> 1 / 5 <button>›</button></p></figure>',
        '<div class="a-carousel-header">Page 1 of 5</div>',
        '<div class="pagination">Showing 12 of 36 products</div>',
        '<div class="pagination">1 - 12 of 36</div>',
        "Items per page: 12 / 24",
        '<div class="pagination">12 / 24 / 36</div>',
        "A 1/2 page advert",
        "This page 1/5/2019",
        "Page 1 of 1",
        '<script>label = "Page 1 of 3"</script>',
    ],
)
def test_galleries_ratings_counts_and_dates_state_no_pages(body):
    assert stated_pages(page_with(body)) is None


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from([*"'`+(),/?=&2 ٣²[", "go", "page", "${", "}", "this.value", "Page ", " of "])))
def test_any_handler_gives_only_links_on_the_site(pieces):
    code = "".join(pieces)
    controls = f'<button onclick="{code}">Next</button><select name="{code}" onchange="{code}">{options(str)}</select>'
    page = page_with(f"{controls}{code}<script>function go(page) {{ {code} }}</script>")
    stated = stated_pages(page)
    assert all(link.url.startswith(SITE) for link in page.links)
    assert stated is None or stated.current <= stated.last
