import gzip
import json
import signal
import subprocess
import threading

import pytest

from navspider.lab.recording import Recording
from tests.support.commands import NAVSPIDER, QUICKLY, navspider, user_environment
from tests.support.server import Answer, serving
from tests.support.shop import Shop

XML = {"Content-Type": "application/xml"}


def links(*paths):
    return "".join(f'<a href="{path}">link</a>' for path in paths)


def sitemap(root, *paths):
    return f"<{root}>{''.join(f'<loc>{path}</loc>' for path in paths)}</{root}>"


PAGES = {
    "/robots.txt": Answer(
        "User-agent: *\nDisallow: /private\nSitemap: /maps.xml", headers={"Content-Type": "text/plain"}
    ),
    "/maps.xml": Answer(sitemap("sitemapindex", "/map.xml.gz", "/maps.xml"), headers=XML),
    "/map.xml.gz": Answer(gzip.compress(sitemap("urlset", "/orphan", "/a").encode()), headers=XML),
    "/": Answer("", 302, {"Location": "/home", "Set-Cookie": "session=secret-cookie"}),
    "/home": links("/a", "/old", "/private", "/cart/add?product=1", "/photo.jpg", "/away", "/a?utm_source=x"),
    "/a": Answer(gzip.compress(f"<h1>Café</h1>{links('/deep')}".encode()), headers={"Content-Encoding": "gzip"}),
    "/old": Answer("", 301, {"Location": "/new"}),
    "/new": links("/home"),
    "/deep": links("/missing"),
    "/orphan": "<h1>Only the sitemap knows</h1>",
}


def endless(hit):
    return None if "." in hit.path else links(f"/{len(hit.path)}{hit.path[1:]}")


def test_a_site_is_saved_breadth_first_with_robots_redirects_and_sitemaps_and_without_secrets(tmp_path):
    with serving(lambda hit: "elsewhere") as other:
        pages = {**PAGES, "/away": Answer("", 302, {"Location": other.url})}
        with serving(lambda hit: pages.get(hit.path)) as server:
            login = json.dumps({server.url.removeprefix("http://"): {"headers": {"Authorization": "secret-token"}}})
            done = navspider(tmp_path, "record", server.url, "-o", "site", *QUICKLY, "-s", f"NAVSPIDER_SITES={login}")
    assert done.returncode == 0, done.stderr
    assert server.paths == "/robots.txt / /home /maps.xml /map.xml.gz /a /old /new /away /deep /missing /orphan".split()  # noqa: SIM905
    assert other.hits == []
    assert server.hits[-1].headers["Authorization"] == "secret-token"

    recording = Recording(tmp_path / "site")
    assert list(recording.responses) == [server.url + path for path in server.paths]
    assert recording.reply(f"{server.url}/a").page.text.startswith("Café")
    assert recording.reply(f"{server.url}/old").headers["location"] == "/new"
    assert b"secret" not in gzip.decompress((tmp_path / "site" / "pages.warc.gz").read_bytes())
    assert [path.name for path in tmp_path.iterdir()] == ["site"]


def test_the_budget_ends_a_recording_and_a_second_one_does_not_replace_it(tmp_path):
    with serving(endless) as server:
        first = navspider(tmp_path, "record", server.url, "-o", "site", "--max-pages", 5, *QUICKLY)
        second = navspider(tmp_path, "record", server.url, "-o", "site", *QUICKLY)
    assert len([path for path in server.paths if path != "/robots.txt"]) == 5
    assert "Recorded 5 pages from 5 requests" in first.stderr
    assert (second.returncode, second.stderr) == (
        2,
        "navspider: site already holds a recording; name another folder.\n",
    )


def test_an_interrupted_recording_can_be_read(tmp_path):
    under_way = threading.Event()

    def site(hit):
        if len(server.hits) > 5:
            under_way.set()
        return None if "." in hit.path else links(f"/page-{len(server.hits)}")

    with serving(site) as server:
        words = [*NAVSPIDER, "record", server.url, "-o", "site", *QUICKLY, "--max-pages=100000"]
        with subprocess.Popen(words, cwd=tmp_path, env=user_environment(), stderr=subprocess.PIPE, text=True) as child:
            assert under_way.wait(60)
            child.send_signal(signal.SIGINT)
            log = child.stderr.read()
    assert child.returncode == 130
    assert "Traceback" not in log
    assert len(Recording(tmp_path / "site").responses) >= 5


@pytest.mark.parametrize("command", [["record", "-o", "site"], ["inspect"]])
def test_a_forbidden_start_is_not_requested_and_leaves_nothing(tmp_path, command):
    with serving(lambda hit: PAGES.get(hit.path)) as server:
        done = navspider(tmp_path, *command, f"{server.url}/private")
    assert done.stderr == f"navspider: Cannot {command[0]} {server.url}/private: robots.txt forbids it.\n"
    assert (done.returncode, server.paths, list(tmp_path.iterdir())) == (2, ["/robots.txt"], [])


@pytest.mark.parametrize("command", [["record", "-o", "site"], ["inspect"]])
def test_a_bare_domain_without_https_is_fetched_over_http_unless_it_has_a_login(tmp_path, command):
    login = ["-s", 'NAVSPIDER_SITES={"shop.test": {"headers": {"Authorization": "secret"}}}']
    with serving(Shop(3)) as proxy:  # it refuses CONNECT
        words = [*command, "shop.test", *QUICKLY, "-s", "RETRY_TIMES=0"]
        proxies = {"http_proxy": proxy.url, "https_proxy": proxy.url}
        assert (navspider(tmp_path, *words, *login, **proxies).returncode, proxy.hits) == (2, [])
        assert navspider(tmp_path, *words, **proxies).returncode == 0
