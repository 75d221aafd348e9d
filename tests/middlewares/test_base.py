from tests.support.fetching import fetch
from tests.support.server import Answer, serving


def test_each_request_that_is_refused_retried_or_cut_short_is_logged_with_the_reason():
    busy = iter([Answer(status=503)])
    answers = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/film": Answer("", headers={"Content-Type": "video/mp4"}),
        "/language/de": Answer("<p>Hallo</p>", headers={"Set-Cookie": "lang=de"}),
    }
    with serving(lambda hit: next(busy, "<p>Back</p>") if hit.path == "/busy" else answers[hit.path]) as server:
        paths = ("private", "busy", "film", "language/de")
        log = fetch([f"{server.url}/{path}" for path in paths], {"LOG_LEVEL": "DEBUG"}).log
    assert f"Not requesting '{server.url}/private': robots.txt forbids it" in log
    assert f"Retrying '{server.url}/busy', which answered 503" in log
    assert f"Not downloading the body of '{server.url}/film': it is a media file" in log
    assert f"Ignoring the cookie 'lang': the link '{server.url}/language/de' switches a choice" in log


def test_a_post_keeps_to_robots_txt_its_crawl_delay_and_the_address_guard():
    rules = "User-agent: *\nDisallow: /private\nCrawl-delay: 0.3"
    with serving(lambda hit: rules if hit.path == "/robots.txt" else "") as own, serving(lambda _: "") as inner:
        private = f"{inner.url}/"
        visits = [*(f"{own.url}/{path}" for path in ("a", "b", "private")), {"url": private, "site": "shop.example"}]
        fetched = fetch(visits, {"VISIT_METHOD": "POST"})
    assert (sorted(own.paths), inner.paths) == (["/a", "/b", "/robots.txt"], [])
    assert [hit.method for hit in own.hits] == ["GET", "POST", "POST"]
    assert own.hits[2].time - own.hits[1].time >= 0.29
    assert [fetched[url]["refusal"] for url in (f"{own.url}/private", private)] == ["robots", "private-address"]


def test_a_request_that_a_users_spider_made_gets_its_file_and_keeps_the_language_that_it_chose():
    file = Answer(bytes(range(32)) * 100, headers={"Content-Type": "application/pdf"})
    answers = {"/manual.pdf": file, "/language/de": Answer("<p>Hallo</p>", headers={"Set-Cookie": "lang=de; Path=/"})}
    with serving(lambda hit: answers.get(hit.path, "")) as server:
        visits = [{"url": f"{server.url}/{path}", "group": "own"} for path in ("manual.pdf", "language/de", "next")]
        fetched = fetch(visits, in_turn=True)
    assert fetched[f"{server.url}/manual.pdf"]["size"] == 3200
    assert server.hits[-1].headers["Cookie"] == "lang=de"
