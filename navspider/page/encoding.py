"""Lets patterns of ASCII bytes read a document that begins with a byte order mark."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE


def without_bom(body: bytes) -> bytes:
    """UTF-16 becomes UTF-8."""
    if body.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        return body.decode("utf-16", "replace").encode()
    return body.removeprefix(BOM_UTF8)
