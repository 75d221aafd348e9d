"""Serves an invented site on loopback."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

# From a path with its query to a whole HTML page, or to None for a 404.
Site = Callable[[str], str | None]

ROBOTS = "User-agent: *\nDisallow: /account\n"
NOT_FOUND = "<!doctype html><title>Not found</title><h1>Not found</h1>"


@contextmanager
def serving(site: Site, port: int = 0) -> Iterator[str]:
    """Yields the site's start URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            kind, text = ("plain", ROBOTS) if self.path == "/robots.txt" else ("html", site(self.path))
            body = (text or NOT_FOUND).encode()
            self.send_response(200 if text else 404)
            self.send_header("Content-Type", f"text/{kind}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
