"""Redirects, walls and outages."""

from zlib import crc32

import pytest

from navspider.errors import UserError
from tests.support.replaying import HOME, products, replay
from tests.support.server import Answer
from tests.support.shop import Shop

LOGIN = '<title>Sign in</title><h1>Please log in</h1><form><input name="user"><input type="password"></form>'


def moved(to, status=302):
    return Answer("", status, {"Location": to})


def with_answers(shop, answers):
    return lambda hit: answers.get(hit.path) or shop(hit)


def test_the_site_is_where_the_start_url_redirects_to():
    crawled = replay(with_answers(Shop(6), {"/": moved("https://www.new.example/")}))
    assert {finding.site for finding in crawled.findings} == {"new.example"}
    assert len(crawled.findings) == 6


def test_a_redirect_to_itself_is_followed():
    shop, answers = Shop(6), [moved("/product/3")]
    assert replay(lambda hit: answers.pop() if hit.path == "/product/3" and answers else shop(hit)).paths() == products(
        shop
    )


def test_a_link_that_redirects_off_the_site_gives_no_record():
    crawled = replay(with_answers(Shop(6), {"/product/3": moved("http://other.example/product/3")}))
    assert (len(crawled.findings), crawled.count("other.example")) == (5, 0)


def test_a_meta_refresh_is_a_redirect():
    shop = Shop(6)
    crawled = replay(with_answers(shop, {"/old": '<meta http-equiv="Refresh" content="0; URL=/">'}), start="/old")
    assert crawled.paths() == products(shop)


def test_endless_redirects_end():
    crawled = replay(lambda hit: moved(f"/{len(hit.path)}{hit.path[1:]}"))
    assert (len(crawled.requested), crawled.outcome.status) == (11, "failed")
    assert "redirects without end" in crawled.outcome.reason


@pytest.mark.parametrize(
    ("answer", "status", "cause"),
    [
        (Answer("", 403), "blocked", "403"),
        (Answer("", 500), "failed", "500"),
        (None, "failed", "404"),
        (LOGIN, "blocked", "login wall"),
    ],
)
def test_a_start_url_that_cannot_be_read_says_why(answer, status, cause):
    outcome = replay(lambda hit: None if "robots" in hit.path else answer).outcome
    assert (outcome.status, cause in outcome.reason, outcome.skipped) == (status, True, [])


@pytest.mark.parametrize(
    ("answer", "status"), [(Answer("", 403), "blocked"), (LOGIN, "blocked"), (Answer("", 502), "partial")]
)
def test_a_site_that_turns_in_mid_crawl_is_left_soon(answer, status):
    shop, hits = Shop(200, departments=10), []
    crawled = replay(lambda hit: hits.append(hit) or (shop(hit) if len(hits) < 30 else answer))
    assert crawled.outcome.status == status
    assert len(hits) < 55


def test_a_few_closed_pages_do_not_stop_the_crawl():
    shop = Shop(60, departments=1)
    crawled = replay(with_answers(shop, {f"/product/{n}": Answer("", 403) for n in range(11, 21)}))
    assert (len(crawled.findings), crawled.outcome.status) == (50, "partial")


def test_a_site_with_nothing_wanted_ends_and_says_what_it_saw():
    crawled = replay(lambda hit: f'<h1>Diary</h1><p>{hit.path}</p><a href="/day/{crc32(hit.path.encode())}">On</a>')
    assert not crawled.findings
    assert crawled.outcome.status == "complete"
    assert "pages that could be read, none was of the wanted kind" in crawled.outcome.reason


def test_robots_that_forbid_all_but_the_start_page_are_named():
    robots = Answer("User-agent: *\nDisallow: /category", headers={"Content-Type": "text/plain"})
    outcome = replay(with_answers(Shop(20, 4), {"/robots.txt": robots})).outcome
    assert (outcome.status, "robots.txt" in outcome.reason) == ("blocked", True)


def test_dead_examples_are_named():
    crawled = replay(Shop(12), target="examples", examples=["/product/1", "/product/2", "/product/99"])
    assert len(crawled.findings) == 12
    assert f"{HOME}/product/99 (HTTP 404)" in crawled.outcome.notes[0]
    with pytest.raises(UserError, match="None of the examples"):
        replay(Shop(12), target="examples", examples=["/product/99"])


def test_pages_that_fail_for_a_while_are_fetched_at_the_end():
    shop, failing = Shop(60), {"/product/20", "/product/22", "/category/1?page=2"}

    def site(hit):
        if hit.path in failing:
            failing.remove(hit.path)
            return Answer("", 502)
        return shop(hit)

    crawled = replay(site)
    assert (crawled.paths(), crawled.outcome.status) == (products(shop), "complete")


def test_a_site_whose_wanted_pages_all_fail_says_so():
    shop = Shop(30)
    outcome = replay(lambda hit: Answer("", 500) if "product" in hit.path else shop(hit)).outcome
    assert (outcome.status, "HTTP 500" in outcome.reason) == ("failed", True)


def test_a_section_that_starts_at_a_product_says_so():
    assert "lists nothing" in replay(Shop(6), start="/product/1", scope="section").outcome.reason


def test_a_site_whose_shop_is_on_a_subdomain_names_it():
    crawled = replay(
        lambda hit: '<h1>Our firm</h1><a href="http://store.shop.example/">Shop</a>' * (hit.path == "/") or None
    )
    assert "links to store.shop.example" in crawled.outcome.reason


def test_a_bot_check_with_status_503_is_a_wall():
    check = Answer("<title>Just a moment...</title><h1>Checking your browser before accessing the site</h1>", 503)
    outcome = replay(lambda hit: None if "robots" in hit.path else check).outcome
    assert (outcome.status, "bot wall" in outcome.reason) == ("blocked", True)
