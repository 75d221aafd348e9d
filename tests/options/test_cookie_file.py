import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.errors import UserError
from navspider.options.cookie_file import SavedCookie, read_cookies

CLEAN = (
    "# Netscape HTTP Cookie File\n"
    "#HttpOnly_.shop.example\tTRUE\t/\tTRUE\t0\tsession\ts3cret\n"
    "www.shop.example\tFALSE\t/de\tFALSE\t32503680000\tseen\t\n"
    "shop.example\tFALSE\t/\tFALSE\t1\told\tx\n"
    "myshop.example\tFALSE\t/\tFALSE\t0\tforeign\tx\n"
)


def read(folder, content):
    (folder / "cookies.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_cookies(str(folder / "cookies.txt"), "shop.example")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\t", "    "),
        CLEAN.replace("TRUE", "true"),
        CLEAN.replace("\t0\t", "\t\t"),
        CLEAN.partition("\n")[2],
    ],
)
def test_only_the_hosts_living_cookies_are_read_however_the_file_was_saved(tmp_path, content):
    assert read(tmp_path, content) == [SavedCookie("session", "s3cret", "/", True), SavedCookie("seen", "", "/de")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"name": "session", "value": "s3cret"}]', "Line 1 .* Netscape"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        ("", "no cookies for shop.example"),
        ("shop.example\tFALSE\t/\tFALSE\t1\tsession\ts3cret", "only expired cookies"),
    ],
)
def test_a_useless_file_is_explained_without_quoting_it(tmp_path, content, message):
    with pytest.raises(UserError, match=message) as raised:
        read(tmp_path, content)
    assert "s3cret" not in str(raised.value)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.binary(max_size=40))
def test_any_ending_gives_the_cookies_or_a_message(tmp_path_factory, ending):
    try:
        assert read(tmp_path_factory.getbasetemp(), CLEAN.encode() + ending)[0].value == "s3cret"
    except UserError as error:
        assert "cookies.txt" in str(error)
