"""A web site on loopback, written as a function from a request to an answer."""

import ssl
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Hit:
    path: str  # with its query; the whole URL when the server is used as a proxy
    headers: Message
    time: float
    method: str = "GET"


@dataclass
class Answer:
    body: str | bytes | Iterable[bytes] = ""  # an iterable is streamed
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass
class Server:
    url: str  # without a trailing slash
    hits: list[Hit]

    @property
    def paths(self):
        return [hit.path for hit in self.hits]


def as_answer(given):
    """A site may answer with HTML, with an Answer, or with None for a 404."""
    if given is None:
        return Answer("<h1>Not Found</h1>", 404)
    return given if isinstance(given, Answer) else Answer(given)


@contextmanager
def serving(site: Callable[[Hit], Answer | str | None], certificate=None):
    """With a certificate of `trustme`, it speaks HTTPS."""
    hits = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self):
            with suppress(ConnectionError, ssl.SSLError):
                super().handle()

        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.do_GET()

        def do_GET(self):
            hit = Hit(self.path, self.headers, time.monotonic(), self.command)
            hits.append(hit)
            answer = as_answer(site(hit))
            body = answer.body.encode() if isinstance(answer.body, str) else answer.body
            framing = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {"Connection": "close"}
            self.send_response(answer.status)
            for name, value in {"Content-Type": "text/html; charset=utf-8", **framing, **answer.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
            server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield Server(f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}", hits)
        finally:
            server.shutdown()
