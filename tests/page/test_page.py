import pytest
from ada_url import join_url
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.page import Page, per_page
from navspider.page.long_tags import MAX_ATTRIBUTES
from navspider.page.tree import text_outside
from navspider.page.urls import registered_domain, resolve, site_of

URL = "http://shop.example/tools/saws"


def urls(html, **options):
    return [link.url for link in Page(html, URL, **options).links]


def test_one_bad_link_never_loses_the_others():
    hrefs = ["http://shop.example:port/", "javascript:go()", " /a b\n/c ", "#top", "mailto:a@b.example", "?p=2#list"]
    assert urls("".join(f'<a href="{href}">x</a>' for href in hrefs)) == ["http://shop.example/a%20b/c", f"{URL}?p=2"]


def test_a_late_base_applies_to_earlier_links():
    assert urls('<a href="one">1</a><base href="/other/">') == ["http://shop.example/other/one"]


def test_links_after_an_early_end_of_the_document_are_kept():
    assert urls('<html><body></body></html><a href="/index.php?/topic/5/">x</a>') == [
        "http://shop.example/index.php?/topic/5/"
    ]


def test_a_query_is_sent_in_the_encoding_of_its_page():
    assert urls('<a href="/я?q=я">x</a>', encoding="cp1251") == ["http://shop.example/%D1%8F?q=%FF"]


def test_text_leaves_out_scripts_and_templates():
    assert Page("<p>One<script>two()</script> <b>three</b><template><i>four</i></template>", URL).text == "One three"


def test_a_hundred_thousand_nested_tags_do_not_lose_what_came_before():
    assert urls('<a href="/first">x</a>' + "<div>" * 100_000) == ["http://shop.example/first"]


def test_a_function_of_a_page_is_computed_once():
    calls = []
    count = per_page(lambda page: calls.append(page) or len(calls))
    page = Page("", URL)
    assert (count(page), count(page), count(Page("", URL))) == (1, 1, 2)


def test_sites_and_registered_domains():
    assert site_of("https://user:word@www.shop.example:8443/a") == "shop.example:8443"
    hosts = ["a.shop.co.uk", "me.github.io", "h1.farm.test:80", "127.0.0.1:8000"]
    assert [registered_domain(host) for host in hosts] == ["shop.co.uk", "me.github.io", "farm.test", "127.0.0.1"]


PIECES = st.sampled_from(["<a href='", "'>", "<base href='", "</html>", "//", "?", "[", "\0", "<?xml ", "<!--"])


@settings(derandomize=True, deadline=None)
@given(st.lists(PIECES | st.text()).map("".join))
def test_any_text_gives_a_page_with_only_web_links(html):
    page = Page(html, URL)
    assert all(link.url.startswith(("http://", "https://")) and link.url.isascii() for link in page.links)
    assert page.text == page.text.strip()


def test_frames_are_links_but_inline_frames_are_not():
    def urls(html):
        return [link.url for link in Page(html, "http://shop.example/").links]

    assert urls('<frameset><frame src="menu.html"></frameset>') == ["http://shop.example/menu.html"]
    assert urls('<a href="/a">A</a><iframe src="/widget"></iframe>') == ["http://shop.example/a"]


@settings(derandomize=True, max_examples=1000)
@given(
    st.sampled_from(["http://shop.example/a/b?c/d", "https://User@SHOP.example:443/", "http://[::1]:8000/x"]),
    st.sampled_from(["", "a", "./", "/", "http:", "http://shop.example", "http://shop.example/"]),
    st.lists(st.sampled_from([*"/.a-~+,%?&=;:@#\\ é", "%2e", "..", "%41"]), max_size=8).map("".join),
)
def test_links_resolve_as_the_url_parser_has_it(base, start, rest):
    try:
        expected = join_url(base, start + rest).partition("#")[0]
    except ValueError:
        expected = ""
    assert resolve(base, start + rest) == (expected if expected.startswith(("http://", "https://")) else None)


def test_style_sheets_and_icon_strokes_are_left_out_and_nothing_else():
    icon = '<svg class="next"><path d="m1 1"/><path d="m2 2"></path><title>Next</title></svg>'
    script = '<script>open = "<style>"; price = 5</script>'
    page = Page(f"<style media=all>p > b {{}}</style><p>Saw {icon} <pathway>kept</pathway></p>{script}", URL)
    assert [node.tag for node in page.elements] == ["body", "p", "svg", "title", "pathway", "script"]
    assert page.text == "Saw Next kept"
    assert page.scripts[0].text.endswith("price = 5")


@pytest.mark.parametrize("attribute", ["a{}", 'a{}="x"', "a{}='<p>'", 'a{}="a > b"', "a{}=x/", '\nA{} = "it\'s"'])
@pytest.mark.parametrize("tag", ["div", "script"])
def test_a_tag_keeps_only_its_first_attributes(tag, attribute):
    data = "<script>var a = 1 <b " + "word " * 5000 + "</script>"
    many = " ".join(map(attribute.format, range(20_000)))
    page = Page(f'{data}<{tag} id="big" {many}></{tag}><a href="/on">On</a>', "https://shop.example/")
    assert len(page.root.xpath("//*[@id='big']")[0].attrib) == MAX_ATTRIBUTES
    assert [link.url for link in page.links] == ["https://shop.example/on"]
    assert page.scripts[0].text.count("word") == 5000


def test_text_outside_some_elements_keeps_the_text_that_follows_them():
    body = Page("<p>a<b>left<i>out</i></b>b<script>x</script>c</p><template><p>y<i>z</i></template>d", "").body
    assert text_outside(body, body.iter("b")) == "a b c d"
    assert text_outside(body.find("template/p"), ()) == ""


def test_tagged_elements_come_in_document_order_and_those_of_the_body_leave_out_the_head():
    head = "<head><noscript><img id=a></noscript></head>"
    page = Page(f"{head}<body><input id=b><p><img id=c><select id=d></select><input id=e>", URL)
    assert [node.get("id") for node in page.tagged("input", "img")] == ["a", "b", "c", "e"]
    assert [node.get("id") for node in page.tagged_in_body("img", "table")] == ["c"]
    assert not page.tagged("form")
    with pytest.raises(KeyError):
        page.tagged("p")
