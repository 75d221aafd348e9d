import os

import pytest
import trustme

from navspider.engine.handler import fallback_roots
from tests.support.crawling import crawl
from tests.support.fetching import ROOT
from tests.support.server import Answer, serving
from tests.support.shop import Shop


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def trusting(authority, tmp_path):
    authority.cert_pem.write_to_path(path := tmp_path / "authority.pem")
    return {"SSL_CERT_FILE": str(path)}


def test_a_shop_that_closes_every_connection_is_crawled_over_https(tmp_path, authority, trusting):
    shop = Shop(12)

    def closing(hit):
        return (page := shop(hit)) and Answer(page, headers={"Connection": "close"})

    with serving(closing, authority.issue_cert("127.0.0.1")) as server:
        assert len(crawl(tmp_path, env=trusting, start=server.url).records) == 12


def test_each_host_must_show_a_trusted_certificate_in_its_own_name(tmp_path, authority, trusting):
    with (
        serving(Shop(3), authority.issue_cert("127.0.0.1")) as right,
        serving(Shop(3), authority.issue_cert("shop.example")) as misnamed,
        serving(Shop(3), trustme.CA().issue_cert("127.0.0.1")) as untrusted,
    ):
        crawled = crawl(tmp_path, env=trusting, start=f"{right.url},{misnamed.url},{untrusted.url}")
    assert (len(crawled.records), misnamed.hits, untrusted.hits) == (3, [], [])
    assert f"{misnamed.url}/ could not be read: TLS certificate is for another host" in crawled.log
    assert f"{untrusted.url}/ could not be read: TLS certificate not accepted" in crawled.log


def test_any_certificate_will_do_once_checks_are_off(tmp_path):
    with serving(Shop(3), trustme.CA().issue_cert("shop.example")) as server:
        assert len(crawl(tmp_path, {"DOWNLOAD_VERIFY_CERTIFICATES": 0}, start=server.url).records) == 3


def test_certifis_roots_are_trusted_where_openssl_finds_none(tmp_path, authority, trusting):
    (tmp_path / "certifi.py").write_text(f"def where(): return {trusting['SSL_CERT_FILE']!r}")
    path = os.pathsep.join([str(tmp_path), str(ROOT)])
    rootless = {"SSL_CERT_FILE": str(tmp_path / "none"), "SSL_CERT_DIR": str(tmp_path / "none"), "PYTHONPATH": path}
    with (
        serving(Shop(3), authority.issue_cert("127.0.0.1")) as right,
        serving(Shop(3), trustme.CA().issue_cert("127.0.0.1")) as untrusted,
    ):
        crawled = crawl(tmp_path, env=rootless, start=f"{right.url},{untrusted.url}")
    assert (len(crawled.records), untrusted.hits) == (3, [])


def test_roots_that_the_user_names_are_the_only_ones(monkeypatch, trusting):
    monkeypatch.setenv("SSL_CERT_FILE", trusting["SSL_CERT_FILE"])
    assert fallback_roots.__wrapped__() is None
