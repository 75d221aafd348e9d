"""Says in a few plain words why a download failed."""

from scrapy import exceptions
from twisted.internet import error as twisted

from navspider.middlewares.exchange import Refused

_WORDS: dict[type[BaseException], str] = {
    exceptions.CannotResolveHostError: "DNS lookup failed",
    twisted.DNSLookupError: "DNS lookup failed",
    exceptions.DownloadConnectionRefusedError: "connection refused",
    exceptions.DownloadTimeoutError: "timed out",
    twisted.TCPTimedOutError: "timed out",
    TimeoutError: "timed out",
    exceptions.ResponseDataLossError: "connection lost in mid-response",
    exceptions.DownloadCancelledError: "response too large",  # its only cause while a crawl runs
    exceptions.DecompressionError: "broken compression",
    twisted.ConnectError: "could not connect",
}
# Scrapy has no exception of its own for these.
_MESSAGES = {
    "during decompression": "response too large once decompressed",
    "COMPRESSION_MAX_ENCODINGS": "compressed more than once",
    "CONNECT tunnel": "the proxy refused the connection",
    "certificate": "TLS certificate not accepted",
    "VerificationError": "TLS certificate is for another host",
    "OpenSSL": "TLS handshake failed",
    "SSL routines": "TLS handshake failed",
}


class GivenUp(exceptions.IgnoreRequest):
    """We broke off a download. The message says why, in a few words."""


def describe_failure(failure: BaseException) -> str:
    """Never the exception's own message, which may hold a proxy's address or text from the server."""
    if isinstance(failure, Refused | GivenUp):
        return str(failure)
    if words := next((words for kind, words in _WORDS.items() if isinstance(failure, kind)), None):
        return words
    if words := next((words for mark, words in _MESSAGES.items() if mark in str(failure)), None):
        return words
    if isinstance(failure, exceptions.DownloadFailedError):
        return "connection closed without a valid response"
    return f"download failed ({type(failure).__name__})"
