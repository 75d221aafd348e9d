"""Currency signs, and which number a sign in running text belongs to."""

import re
from functools import cache, lru_cache

from navspider.words import words

_SYMBOL = "[$¢-¥₠-⃀￥￡＄֏؋৳៛﷼฿]"
_SIGN = rf"U\$S|[A-Z]{{1,3}} ?\$|\$ ?[A-Z]{{3}}\b|{_SYMBOL}|[円元원]|[^\W\d]{{1,3}}\.[^\W\d]{{1,2}}\b|S/|[^\W\d]{{1,8}}"
_SIGN_AT_END = re.compile(rf"(?:(?<![^\W\d])|(?={_SYMBOL}))({_SIGN})(\.?\s?)\Z")
_SIGN_AT_START = re.compile(rf"(\s?)({_SIGN})")
_ONLY_AFTER = frozenset({"円", "元", "원", "¢", "р", "Р", "đ", "Ft", "zł", "Kč", "lei", "руб", "грн"})
_ONLY_BEFORE = frozenset({"R", "Gs", "S/"})
# The longest sign, with its gap.
REACH = 8


@cache
def currencies_by_sign() -> dict[str, tuple[str, ...]]:
    """The ISO codes that a sign may stand for, the most usual first."""
    entries = (line.partition(":") for line in words("currency_signs"))
    signs = [(tuple(codes.split()), written.split()) for codes, _, written in entries]
    own_codes = {code: (code,) for codes, _ in signs for code in codes}
    return own_codes | {sign: codes for codes, written in signs for sign in written}


@lru_cache(maxsize=4_096)
def currencies_of(sign: str) -> tuple[str, ...]:
    return currencies_by_sign().get(_listed_as(sign), ())


@lru_cache(maxsize=4_096)
def sign_ending(text: str) -> tuple[str, str]:
    """The sign that the text ends with and the gap after it, or two empty strings."""
    if match := _SIGN_AT_END.search(text):
        # The letters that end a code, as in `MN30RP`, are no sign.
        ends_a_code = match[1].isalpha() and text[: match.start()][-1:].isdigit()
        if _listed_as(match[1]) and not ends_a_code and match[1] not in _ONLY_AFTER:
            return match[1], match[2]
        if match[1].endswith("$"):
            return "$", match[2]
    return "", ""


@lru_cache(maxsize=4_096)
def sign_starting(text: str) -> tuple[str, str]:
    """The sign that the text starts with and the gap before it, or two empty strings."""
    if match := _SIGN_AT_START.match(text):
        if _listed_as(match[2]) and match[2] not in _ONLY_BEFORE:
            return match[2], match[1]
        if match[2].startswith("$"):
            return "$", match[1]
    return "", ""


@lru_cache(maxsize=4_096)
def _listed_as(sign: str) -> str:
    """Codes count in capitals only, because `try`, `pen` and `top` are words too."""
    table, sign = currencies_by_sign(), sign.replace(" ", "")
    return next((spelling for spelling in (sign, sign.lower(), sign.strip("$")) if spelling in table), "")
