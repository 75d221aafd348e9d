import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.middlewares.robots_rules import MAX_ROBOTS_BYTES, Robots, product_token

ALL = b"User-agent: *\n"
CHROME = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36"


@pytest.mark.parametrize(
    ("body", "path", "allowed"),
    [
        (b"", "/a", True),
        (b"<html><body>Not found. Disallow: /</body></html>", "/a", True),
        (b"\xef\xbb\xbf" + ALL + b"Disallow: /a", "/a", False),
        (b"USER-AGENT:*\rDISALLOW:/a # private\r", "/a/b", False),
        (ALL + b"Disallow: /a\nAllow: /a/b", "/a/b", True),
        (ALL + b"Disallow: /a\nAllow: /a", "/a", True),
        (ALL + b"Disallow: /*.pdf$", "/x/y.pdf", False),
        (ALL + b"Disallow: /*.pdf$", "/x/y.pdf?page=2", True),
        (ALL + b"Disallow: /*?sort=", "/list?sort=name", False),
        (ALL + b"Disallow: /%62az", "/baz", False),
        (ALL + "Disallow: /bücher".encode(), "/b%C3%BCcher", False),
        (ALL + "Disallow: /bücher".encode("latin-1"), "/b%FCcher", False),
        (ALL + b"Disallow: /", "/robots.txt", True),
        (ALL + b"Disallow: /\nUser-agent: NavSpider/1.0\nDisallow: /a", "/b", True),
        (ALL + b"Disallow: /\nUser-agent: navspider", "/b", True),
        (b"User-agent: nav\nUser-agent: navspider-images\nDisallow: /", "/a", True),
        (
            b"User-agent: navspider\nDisallow: /a\n" + ALL + b"Allow: /\nUser-agent: navspider\nDisallow: /b",
            "/b",
            False,
        ),
        (b"User-agent: navspider\nSitemap: /map.xml\nNoindex: /x\nUser-agent: other\nDisallow: /a", "/a", False),
    ],
)
def test_rules_are_read_as_the_rfc_says(body, path, allowed):
    assert Robots(body).allows(f"https://shop.example{path}") is allowed


def test_a_crawl_delay_belongs_to_the_agents_just_above_it():
    robots = Robots(ALL + b"Crawl-delay: 1.5\n\nUser-agent: greedy\nCrawl-delay: 900\n")
    assert robots.crawl_delay == 1.5
    assert Robots(ALL + b"Crawl-delay: soon").crawl_delay == 0


def test_sitemaps_are_listed_once_whichever_group_they_stand_in():
    body = b"Sitemap: https://a.example/1.xml\nUser-agent: other\nDisallow: /\nsitemap: https://a.example/2.xml\n"
    assert Robots(body * 2).sitemaps == ["https://a.example/1.xml", "https://a.example/2.xml"]


def test_a_rule_cut_by_the_size_limit_is_dropped_whole():
    head = ALL + b"Disallow: /early\n"
    robots = Robots(head + b"#" * (MAX_ROBOTS_BYTES - len(head) - len(b"\nDisallow: /")) + b"\nDisallow: /late\n")
    assert not robots.allows("https://shop.example/early")
    assert robots.allows("https://shop.example/other")


@pytest.mark.parametrize(
    ("user_agent", "token"),
    [
        ("navspider/0.1 (+https://example.org)", "navspider"),
        ("Mozilla/5.0 (X11; Linux) navspider/0.1", "navspider"),
        ("Mozilla/5.0 (compatible; Price-Bot/2.1)", "price-bot"),
        ("", "navspider"),
        (CHROME, "navspider"),
        ("Pricer", "pricer"),
        ("Pricer/2 (+https://example.org/navspider; bot@example.org)", "pricer"),
        ("Scrapy/2.20 Pricer/2", "pricer"),
        (f"{CHROME} Pricer/2.1", "pricer"),
        (f"{CHROME} Edg/131.0 Pricer (+https://example.org/bot)", "pricer"),
        (f"{CHROME} PriceBot/2.1 Brave/1", "pricebot"),
        (f"{CHROME} (compatible; Pricer/2.1; me@example.org)", "pricer"),
        (CHROME.replace("Gecko", "Gecko; compatible; Pricer/2.1"), "pricer"),
        (CHROME.replace("Safari", "Pricer/2.1 Safari"), "pricer"),
        ("Mozilla/5.0 (Linux; Android 6.0; Nexus 5X Build/MMB29P; Pricer/2.1)", "pricer"),
        ("Mozilla/5.0 (PriceBot; +https://example.org)", "pricebot"),
        ("Mozilla/5.0 (compatible; MSIE 9.0; Windows NT 6.1; Trident/5.0) Pricer/2.1", "pricer"),
    ],
)
def test_the_product_token_comes_from_the_user_agent(user_agent, token):
    assert product_token(user_agent) == token


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([ALL, b"Allow:", b"Disallow: ", b"Crawl-delay:", b"\n"]) | st.binary(max_size=12)))
def test_our_own_group_holds_after_any_bytes(pieces):
    robots = Robots(b"".join(pieces) + b"\nUser-agent: navspider\nDisallow: /a/rather/long/private/path\n")
    assert not robots.allows("https://shop.example/a/rather/long/private/path")
    assert robots.crawl_delay >= 0


def test_the_group_for_a_name_after_a_browsers_words_is_obeyed():
    assert not Robots(b"User-agent: pricer\nDisallow: /", f"{CHROME} Pricer/2.1").allows("https://shop.example/a")
