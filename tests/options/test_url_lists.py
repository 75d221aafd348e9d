import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.errors import UserError
from navspider.options.url_lists import read_addresses

A, B = "https://a.example/", "https://b.example/tools?size=1,2"


def urls(given):
    return [address.url for address in read_addresses("start", given)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a.example", [A]),
        (" HTTPS://A.Example#top ", [A]),
        ("bücher.example/x", ["https://xn--bcher-kva.example/x"]),
        ("127.0.0.1:8000,localhost:81", ["http://127.0.0.1:8000/", "http://localhost:81/"]),
        (f"{B},a.example", [B, A]),
        (f"a.example, {B},", [A, B]),
        (f"{A} {B}", [A, B]),
        ("https://a.example/p,12,chisel.html", ["https://a.example/p,12,chisel.html"]),
        ("ftp://a.example", [None]),
        ("shop", [None]),
        ("https://", [None]),
        ("http://a.example:99999", [None]),
        ("https://me:secret@a.example", [None]),
    ],
)
def test_an_argument_is_split_into_whole_urls(text, expected):
    assert urls(text) == expected


@pytest.mark.parametrize(
    "content",
    [
        f"{A}\n{B}".encode(),
        f"\ufeff{A}\r\n\r\n{B}\r\n".encode(),
        f"{A}\r\n{B}\r\n".encode("utf-16"),
        f"Caf\xe9s to crawl\n\nURL\n a.example \n# paused.example\n{B}  # new\n".encode("cp1252"),
        f'name,url\n"Tools, Ltd",{A}\n,\nb.example,"{B}"\n'.encode(),
        f"sep=;\nurl;name\n{A};A\n{B};B\n".encode(),
        f"{A}\t12\n{B}\t13\n".encode(),
        f'"{A}"\n"{B}"\n'.encode(),
        f"{A},\n{B},\n".encode(),
        f"{A}, {B}".encode(),
        f'URL,Note\r\n{A},"two lines\nsee c.example\n\nand more"\r\n"{B}",\r\n'.encode(),
        f'Name;URL\n"Two\nlines; or so";{A}\nB;{B}\n'.encode(),
        f'URL;Note\n{A};"never closed\n{B};12" wide\n'.encode(),
        f"Website;Product URL\nc.example;{A}\nd.example;{B}\n".encode(),
        f"Bild;Seite\nhttps://c.example/1.jpg;{A}\nhttps://c.example/2.png?v=1;{B}\n".encode(),
    ],
)
def test_a_file_is_read_however_it_was_saved(tmp_path, content):
    (tmp_path / "sites.txt").write_bytes(content)
    assert urls(str(tmp_path / "sites.txt")) == [A, B]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_in_a_url_survives_either_encoding(tmp_path, encoding):
    (tmp_path / "sites.txt").write_text("https://a.example/café-crème\n", encoding=encoding)
    assert urls(str(tmp_path / "sites.txt")) == ["https://a.example/caf%C3%A9-cr%C3%A8me"]


def test_other_columns_never_become_a_part_of_the_url(tmp_path):
    (tmp_path / "sites.csv").write_text("url,sku\nhttps://a.example/p/1,A1\nhttps://a.example/p/2,A2\n")
    assert urls(str(tmp_path / "sites.csv")) == ["https://a.example/p/1", "https://a.example/p/2"]


def test_a_faulty_line_is_named(tmp_path):
    (tmp_path / "sites.txt").write_text(f"{A}\n\nhtp//b\n")
    assert "Line 3" in read_addresses("start", str(tmp_path / "sites.txt"))[1].problem


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "no such file"), (b"", "no URL"), (b"\x1f\x8b\x08\0", "not a text")]
)
def test_a_file_that_is_no_list_says_why(tmp_path, monkeypatch, content, cause):
    monkeypatch.chdir(tmp_path)
    if content is not None:
        (tmp_path / "sites.csv").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        urls("sites.csv")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(["http://", "a.example", *',;/@:[]? \n"#\0é']) | st.text(max_size=3), max_size=10))
def test_any_text_gives_web_urls_or_a_reason(parts):
    try:
        addresses = read_addresses("start", "".join(parts))
    except UserError:
        return
    assert all(one.url.startswith(("http://", "https://")) if one.url else one.problem for one in addresses)
