import json
import subprocess
import sys
import traceback

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.errors import UserError
from navspider.options.site_settings import NO_SETTINGS, parse_sites


def test_a_dict_and_its_json_give_the_same_settings(tmp_path):
    (tmp_path / "cookies.txt").touch()
    entry = {
        "start": "shop.example/tools",
        "target": "Product",
        "max_pages": "500",
        "delay": 0,
        "concurrency": 2,
        "allow": "/tools/",
        "deny": [r"\?print="],
        "render": "never",
        "headers": {"X-Key": "k"},
        "cookies": str(tmp_path / "cookies.txt"),
        "proxy": "proxy.example:3128",
        "locale": "de-ch",
        "fields": {"price": ".amount"},
    }
    sites = parse_sites({"shop.example": entry})
    assert sites == parse_sites(json.dumps({"shop.example": entry}))
    own = sites.entries["shop.example"]
    assert (own.start, own.target, own.max_pages, own.delay) == (("https://shop.example/tools",), "product", 500, 0)
    assert (own.proxy, own.locale) == ("http://proxy.example:3128", "de_CH")
    assert own.deny[0].search("/a?print=1")


@pytest.mark.parametrize("key", ["shop.example", "WWW.Shop.Example", "https://shop.example/", " shop.example "])
def test_an_entry_holds_for_its_own_host_only(key):
    sites = parse_sites({key: {"delay": 2}})
    for url in ("http://shop.example/a", "https://www.shop.example/", "http://shop.example:8080/"):
        assert sites.of(url).delay == 2
    for url in ("https://cdn.shop.example/", "https://myshop.example/", "https://shop.example:x@other.example/"):
        assert sites.of(url) is NO_SETTINGS


def test_an_entry_with_a_port_holds_for_that_port_only():
    sites = parse_sites({"localhost:8001": {"delay": 2}})
    assert sites.of("http://localhost:8001/").delay == 2
    assert sites.of("http://localhost:8002/") is NO_SETTINGS


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("{shop.example: 1}", "not valid JSON"),
        (["shop.example"], "must map domains"),
        ({"*.shop.example": {}}, "not a domain"),
        ({"shop.example": {}, "www.shop.example": {}}, "two entries"),
        ({"shop.example": 2}, "must be a mapping"),
        ({"shop.example": {"dealy": 2}}, "did you mean 'delay'"),
        ({"shop.example": {"budget": 2}}, "did you mean 'max_pages'"),
        ({"shop.example": {"zzz": 2}}, "the keys are start, target"),
        ({"shop.example": {"delay": "nan"}}, "number of seconds"),
        ({"shop.example": {"concurrency": True}}, "whole number"),
        ({"shop.example": {"max_pages": "1.000"}}, "whole number, 1 or more, not '1.000'"),
        ({"shop.example": {"delay": True}}, "number of seconds"),
        ({"shop.example": {"target": "shoes"}}, "must be one of product, thread"),
        ({"shop.example": {"dealy": None}}, "did you mean 'delay'"),
        ({"shop.example": {"headers": "X-Key: s3cret"}}, "must be a mapping of strings"),
        ({"shop.example": {"headers": {"X-Key": ["s3cret"]}}}, "must be a mapping of strings"),
        ({"shop.example": {"deny": "("}}, "not a regular expression"),
        ({"shop.example": {"render": True}}, "one of auto, never, always"),
        ({"shop.example": {"start": "/tools"}}, "not a whole"),
        ({"shop.example": {"locale": "swiss"}}, "must be a locale"),
        ({"shop.example": {"cookies": "session=s3cret"}}, "cookies.txt"),
        ({"shop.example": {"headers": {"X-Key": "s3cret\r\nHost: x"}}}, "line break"),
        ({"shop.example": {"proxy": "socks5://me:s3cret@proxy.example"}}, "http or https URL"),
    ],
)
def test_a_mistake_is_named_without_repeating_a_secret(given, message):
    with pytest.raises(UserError, match=message) as raised:
        parse_sites(given)
    assert "s3cret" not in str(raised.value)
    assert "s3cret" not in "".join(traceback.format_exception(raised.value))


def test_secrets_stay_out_of_the_repr():
    sites = parse_sites({"shop.example": {"headers": {"X-Key": "s3cret"}, "proxy": "http://me:s3cret@proxy.example"}})
    assert "s3cret" not in repr(sites)


def test_the_setting_is_parsed_once_unless_it_changes():
    given = {"shop.example": {"delay": 2}}
    assert parse_sites(given) is parse_sites(given)
    given["shop.example"]["delay"] = 3
    assert parse_sites(given).entries["shop.example"].delay == 3


def test_a_crawl_without_entries_does_not_pay_for_building_the_model():
    code = "import sys, navspider.spiders.navigator, navspider.options.site_settings as s; s.parse_sites({})"
    code += "; sys.exit('navspider.options.site_schema' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


KEYS = ["start", "target", "max_pages", "delay", "allow", "headers", "cookies", "proxy", "locale", "fields"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=3,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(KEYS), VALUES)
def test_any_value_is_read_or_refused_by_its_key(key, value):
    try:
        assert list(parse_sites({"shop.example": {key: value}}).entries) == ["shop.example"]
    except UserError as error:
        assert repr(key) in str(error)
