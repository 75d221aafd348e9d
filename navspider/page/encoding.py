"""Lets patterns of ASCII bytes read a document that begins with a byte order mark."""

from w3lib.encoding import read_bom


def without_bom(body: bytes) -> bytes:
    """UTF-16 becomes UTF-8."""
    encoding, bom = read_bom(body)
    rest = body.removeprefix(bom or b"")
    return rest if encoding is None or encoding == "utf-8" else rest.decode(encoding, "replace").encode()
