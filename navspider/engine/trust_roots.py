"""Finds out whether OpenSSL knows whom to trust. On Windows, and on macOS without Homebrew, it does not."""

import os
import re
from functools import cache
from pathlib import Path

import certifi
from OpenSSL import SSL, crypto

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")


@cache
def fallback_roots() -> str | None:
    """The path of certifi's roots, if the user has named none and OpenSSL finds none of the usual ones."""
    if any(map(_holds_something, ("SSL_CERT_FILE", "SSL_CERT_DIR"))):
        return None
    context = SSL.Context(SSL.TLS_CLIENT_METHOD)
    context.set_default_verify_paths()
    store, bundle = context.get_cert_store(), certifi.where()
    roots = _CERTIFICATE.finditer(Path(bundle).read_bytes())
    return None if store and any(_trusts(store, root[0]) for root in roots) else bundle


def _holds_something(variable: str) -> bool:
    paths = [Path(path) for path in os.environ.get(variable, "").split(os.pathsep) if path]
    return any(any(path.glob("*")) if path.is_dir() else path.is_file() and path.stat().st_size for path in paths)


def _trusts(store: crypto.X509Store, root: bytes) -> bool:
    """A store cannot be listed: it reads a folder's certificates only as they are needed."""
    try:
        crypto.X509StoreContext(store, crypto.load_certificate(crypto.FILETYPE_PEM, root)).verify_certificate()
    except crypto.X509StoreContextError:
        return False
    return True
