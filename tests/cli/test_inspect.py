import re

import pytest

from navspider.cli.main import main
from navspider.lab.demo.forum import forum
from navspider.lab.demo.shop import PRODUCTS, shop
from tests.support.commands import QUICKLY, navspider
from tests.support.mongod import require
from tests.support.server import Answer, serving

REDUCED = PRODUCTS[4]


@pytest.fixture
def inspect(tmp_path, capfd):
    def run(html, *words, encoding="utf-8"):
        (tmp_path / "page.html").write_text(html, encoding=encoding)
        assert main(["inspect", str(tmp_path / "page.html"), *words]) == 0
        return capfd.readouterr().out

    return run


def test_a_product_shows_its_type_and_each_field_with_what_it_beat(inspect):
    shown = inspect(shop(REDUCED.path))
    assert re.search(r"^Page type: product \(product [01]\.\d\d, ", shown, re.MULTILINE)
    assert re.search(rf"^name +{REDUCED.name} ", shown, re.MULTILINE)
    assert re.search(rf"^price +{REDUCED.price} +\S.*\n  beat +\d", shown, re.MULTILINE)


def test_a_page_saved_as_utf16_reads_the_same(inspect):
    assert inspect(shop(REDUCED.path), encoding="utf-16") == inspect(shop(REDUCED.path))


def test_a_listing_ranks_its_products_first_and_leaves_out_its_cart_links(inspect):
    shown = inspect(shop("/departments/oolong"), "--url", "https://tea.example/departments/oolong", "--links", "50")
    ranked = re.findall(r"^(\d\.\d\d) .* (https://\S+)$", shown, re.MULTILINE)
    assert ranked[0][1].startswith("https://tea.example/shop/")
    assert [distance for distance, _ in ranked] == sorted(distance for distance, _ in ranked)
    assert "/cart/" not in shown
    assert "a crawl leaves out 6 " in shown


def test_a_thread_shows_its_posts(inspect):
    first_board = re.search(r'href="(/(?:board|forum)[^"]*)"', forum("/"))[1]
    thread = re.search(r'href="(/(?:thread|topic)[^"#]*)"', forum(first_board))[1]
    assert re.search(r"^\d posts? on this page.*\nauthor +date +text\n\S", inspect(forum(thread)), re.MULTILINE)


def test_escapes_and_markup_in_a_page_are_shown_as_text(inspect):
    shown = inspect(shop(REDUCED.path).replace(REDUCED.name, "[/bold] \x9b2J Tea"), "--target", "product")
    assert "[/bold]" in shown
    assert "\x9b" not in shown


def test_a_selector_of_the_users_own_is_named_as_the_source(inspect):
    own = 'NAVSPIDER_SITES={"tea.example": {"fields": {"name": "a.logo"}}}'
    shown = inspect(shop(REDUCED.path), "--url", "tea.example/tea", "-s", own)
    assert re.search(r"^name +Kettle and Fern +a\.logo", shown, re.MULTILINE)


@pytest.mark.parametrize(
    ("content", "message"), [(None, "No such file"), (b"", "not an HTML page"), (b"\x89PNG\0<", "not an HTML page")]
)
def test_what_is_no_page_gets_one_sentence(tmp_path, monkeypatch, capfd, content, message):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / "page.html").write_bytes(content)
    assert main(["inspect", "page.html"]) == 2
    [line] = capfd.readouterr().err.splitlines()
    assert message in line


def test_a_url_is_fetched_after_robots_txt_and_through_its_redirect(tmp_path):
    with serving(
        lambda hit: Answer("", 301, {"Location": REDUCED.path}) if hit.path == "/old" else shop(hit.path)
    ) as server:
        done = navspider(tmp_path, "inspect", f"{server.url}/old", *QUICKLY)
    assert done.stdout.startswith(f"{server.url}{REDUCED.path}\nPage type: product"), done.stderr
    assert server.paths == ["/robots.txt", "/old", REDUCED.path]
    assert server.hits[-1].headers["User-Agent"].startswith("navspider")
    assert list(tmp_path.iterdir()) == []


def test_a_page_can_be_rendered_first(tmp_path):
    require("chromium")
    script = "<script>document.querySelector('h1').textContent = 'Scripted ' + 'Tea'</script></body>"
    with serving(lambda hit: (html := shop(hit.path)) and html.replace("</body>", script)) as server:
        done = navspider(tmp_path, "inspect", server.url + REDUCED.path, "--render", *QUICKLY)
    assert "Scripted Tea" in done.stdout, done.stderr


@pytest.mark.parametrize(
    "setting",
    [
        "NAVSPIDER_RENDER=often",
        "DOWNLOAD_DELAY=long",
        "NAVSPIDER_MODELS=.",
        'NAVSPIDER_SITES={"127.0.0.1": {"fields": {"price": "p[["}}}',
    ],
)
def test_a_bad_setting_gets_one_sentence_before_any_request(tmp_path, setting):
    with serving(lambda hit: None) as server:
        done = navspider(tmp_path, "inspect", server.url, "-s", setting)
    assert (done.returncode, len(done.stderr.splitlines()), server.hits) == (2, 1, [])
