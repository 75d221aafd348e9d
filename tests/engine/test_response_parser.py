"""Responses that a browser reads, sent byte for byte."""

import socketserver
import threading
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.engine.response_parser import BadResponse, tidy_header, tidy_status_line
from tests.support.fetching import fetch

OK, END = b"HTTP/1.1 200 OK\r\n", b"Content-Length: 5\r\n\r\nHello"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"
READABLE = {
    "long-header": OK + b"Link: " + b"</a.css>, " * 20_000 + b"\r\n" + END,
    "many-headers": OK + b"".join(b"X-%d: 1\r\n" % n for n in range(5000)) + END,
    "odd-names": OK + b"Served By: a\r\n: b\r\nX-(\xe9): c\r\nno colon\r\n" + END,
    "space-before-colon": OK + b"Content-Length : 5\r\n\r\nHello, and more",
    "folded": OK + b" X-First: a\r\nX-Next: b\r\n\tc\r\n" + END,
    "blank-lines-first": b"\r\n\r\n" + OK + END,
    "bom-first": b"\xef\xbb\xbf" + OK + END,
    "odd-reason": b"HTTP/1.1 200 \xc7a\x01va\r\n" + END,
    "odd-spaces": b"http/1.1  200\tOK\r\n" + END,
    "no-space": b"HTTP/1.1 200OK\r\n" + END,
    "odd-version": b"HTTP/2 200\r\n" + END,
    "early-hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK + END,
    "repeated-length": OK + b"Content-Length: 5, 5\r\n" + END,
    "bad-length": OK + b"Content-Length: -1\r\n\r\nHello",
    "identity": OK + b"Transfer-Encoding: identity\r\nContent-Encoding: UTF-8\r\n" + END,
    "chunked-twice": OK + b"Transfer-Encoding: Chunked, chunked\r\n\r\n5\r\nHello\r\n0\r\n\r\n",
    "padded-chunks": CHUNKED + b"2  \r\nHe\r\n3 ;a=\x01\r\nllo\r\n0 \r\nX: 1\r\n\r\n",
    "line-feeds": CHUNKED.replace(b"\r", b"") + b"5\nHello\n0\n\n",
}
UNREADABLE = {
    "huge-header": (OK + b"X: " + b"a" * 300_000 + b"\r\n" + END, "response headers over 256 KiB"),
    "endless-headers": (OK + b"X-Filler: 1234567890\r\n" * 15_000 + END, "response headers over 256 KiB"),
    "two-lengths": (OK + b"Content-Length: 4\r\n" + END, "conflicting Content-Length headers"),
    "not-http": (b"SSH-2.0-OpenSSH\r\n", "not an HTTP response"),
}
CUT_SHORT = CHUNKED + b"5\r\nHel"


@pytest.fixture(scope="module")
def fetched():
    answers = {**READABLE, **{name: raw for name, (raw, _) in UNREADABLE.items()}, "cut-short": CUT_SHORT}

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            name = self.rfile.readline().split()[1].decode()[1:]
            while self.rfile.readline().strip():
                pass
            with suppress(ConnectionError):
                self.wfile.write(answers.get(name, OK + END))

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            results = fetch([f"http://127.0.0.1:{server.server_address[1]}/{name}" for name in answers]).results
        finally:
            server.shutdown()
    return {url.rpartition("/")[2]: result for url, result in results.items()}


@pytest.mark.parametrize("name", READABLE)
def test_what_a_browser_reads_is_read(fetched, name):
    assert (fetched[name].get("status"), fetched[name].get("body")) == (200, "Hello"), fetched[name]


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_no_browser_reads_fails_with_its_cause(fetched, name):
    assert fetched[name]["error"] == UNREADABLE[name][1]


def test_half_a_body_is_still_a_failure(fetched):
    assert fetched["cut-short"]["error"] == "connection lost in mid-response"


@settings(derandomize=True, deadline=None)
@given(st.binary(max_size=20), st.binary(max_size=20))
def test_any_bytes_give_a_valid_line_or_none(name, value):
    with suppress(BadResponse):
        assert tidy_status_line(b"HTTP" + value).split()[1].isdigit()
    header = tidy_header(name, value)
    assert header is None or (header[0].isascii() and header[0].split() == [header[0]])
