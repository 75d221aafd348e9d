"""Checks the form of product codes."""

import re

_PLACEHOLDERS = frozenset(
    {"n/a", "na", "n.a.", "n/d", "none", "null", "undefined", "nan", "sku", "default", "0", "false"}
)
MAX_CODE_LENGTH = 64
_GTIN = re.compile(r"[0-9]{8}|[0-9]{9}[0-9X]|[0-9]{12,14}")


def valid_gtin(written: str | None) -> str | None:
    """A UPC, EAN or ISBN with a right check digit. Leading zeros are kept; an ISBN-10 becomes its 13 digits."""
    code = "".join((written or "").split()).replace("-", "").upper()
    if not _GTIN.fullmatch(code) or not code.strip("0"):
        return None
    from stdnum import ean, isbn

    if len(code) == 10:
        return str(isbn.to_isbn13(code)) if isbn.is_valid(code) else None
    return code if ean.is_valid(code) else None


def plain_code(written: str | None) -> str | None:
    """Without the punctuation around it; None for what templates print when there is no code."""
    code = (written or "").strip(" #:,;|").removesuffix(".")
    unfilled = code.lower() in _PLACEHOLDERS or "{" in code or "://" in code
    return code if not unfilled and len(code) <= MAX_CODE_LENGTH and any(map(str.isalnum, code)) else None
