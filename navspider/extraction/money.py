"""Reads amounts of money in text."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from price_parser.parser import extract_price_text, parse_number

from navspider.words import words

THREE_DECIMALS = frozenset({"KWD", "BHD", "OMR", "JOD", "TND", "LYD"})
# No price has more digits; longer numbers are codes.
MAX_DIGITS = 15
MAX_PRICE_TEXT = 500

# Lines are text nodes, so a line break may fall around the decimal mark: 19<span>,</span><sup>99</sup>.
_NUMBER = re.compile(
    r"\d(?:\d{0,2}(?:,\d\d(?=,\d\d)){0,4}(?:[ .,'’٬，]\d{3}){1,4}(?!\d)|\d*)"
    r"(?:(?P<decimals>\n?[.,٫]\n?\d{1,4}(?!\d)|, \d\d(?!\d))|\n?[.,:]\n?[-–—]{1,2})?"
    r"(?P<times> ?[万萬千])?"
)
_SIGN = r"[A-Z]{1,3} ?\$|\$ ?[A-Z]{3}\b|[$¢-¥₠-⃀￥￡＄円元원฿]|[^\W\d]{1,3}\.[^\W\d]{1,2}\b|S/|[^\W\d]{1,8}"
_SIGN_BEFORE = re.compile(rf"(?:(?<![^\W\d])|(?=[$¢-¥₠-⃀￥￡＄]))({_SIGN})(\.?\s{{0,2}})\Z")
_SIGN_AFTER = re.compile(rf"(\s{{0,2}})({_SIGN})")
_RAISED_CENTS = re.compile(r"\n(\d\d)(?=\n|\Z| ?[^\w\s%]| ?[^\W\d]{1,3}\.?(?:\n|\Z))")
_CENTS_AFTER_SIGN = re.compile(r"(\n?)(\d\d)(?![\d%]|[.,]\d| ?[€\w])")
_MULTIPLIERS = {"万": 10_000, "萬": 10_000, "千": 1_000}


class Money(NamedTuple):
    amount: Decimal
    sign: str  # as written: `$`, `kr`, `EUR`; empty for a bare number
    start: int
    end: int


@cache
def currencies_by_sign() -> dict[str, tuple[str, ...]]:
    """The ISO codes that a sign may stand for, the most usual first."""
    entries = (line.partition(":") for line in words("currency_signs"))
    table = {sign: tuple(codes.split()) for codes, _, signs in entries for sign in signs.split()}
    return {code: (code,) for codes in table.values() for code in codes} | table


def currencies_of(sign: str) -> tuple[str, ...]:
    """Codes count in capitals only, because `try`, `pen` and `top` are words too."""
    table, sign = currencies_by_sign(), sign.replace(" ", "")
    return table.get(sign) or table.get(sign.lower()) or ("$" in sign and table.get(sign.strip("$"))) or ()


def find_money(text: str, begin: int, stop: int, together: Callable[[int, int], bool]) -> Iterator[Money]:
    """The numbers that have a currency sign or fill a line.

    `together` says whether two offsets on different lines belong to one phrase.
    """
    taken = 0
    for number in _NUMBER.finditer(text, begin, stop):
        start, end = number.span()
        if start < taken or end - start > 2 * MAX_DIGITS:
            continue
        digits, whole = number[0], number[0][-1].isdigit() and not number["decimals"]
        sign, first = _sign_before(text, start, taken, together)
        if whole and (cents := _RAISED_CENTS.match(text, end)) and together(start, end + 1):
            digits, end, whole = f"{re.sub(r'[.,]', '', digits)}.{cents[1]}", cents.end(), False
        last = end
        if (after := _SIGN_AFTER.match(text, end)) and (mark := _known_sign(after[2])):
            last_with_sign = after.start(2) + len(mark)
            cents = _CENTS_AFTER_SIGN.match(text, last_with_sign) if whole and mark == "€" and not sign else None
            if cents and together(start, cents.start(2)) and (cents[1] or not after[1]):
                digits, sign, last = f"{re.sub(r'[.,]', '', digits)}.{cents[2]}", mark, cents.end()
            elif _is_suffix(text, start, after, sign, mark, together):
                sign, last = mark, last_with_sign
        fills_line = text[start - 1 : start] in ("", "\n") and text[end : end + 1] in ("", "\n")
        if not fills_line and whole and digits.isdigit() and _is_model_number(text, first, start, end):
            continue
        if (sign or fills_line) and (amount := _amount(digits, sign)) is not None:
            taken = last
            yield Money(amount, sign, first, last)


def _sign_before(text: str, start: int, taken: int, together: Callable[[int, int], bool]) -> tuple[str, int]:
    before = _SIGN_BEFORE.search(text, max(taken, start - 8), start)
    if before and ("\n" not in before[2] or together(before.start(), start)):
        if currencies_of(before[1]) and before[1] not in _only_after():
            return before[1], before.start()
        if before[1].endswith("$"):
            return "$", before.end(1) - 1
    return "", start


def _is_model_number(text: str, first: int, start: int, end: int) -> bool:
    """`R272` and `RS232` in a sentence are neither rand nor rupees."""
    glued = 0 < start - first < 3 and text[first:start].isalpha()
    return glued and not (text[first - 1 : first] in ("", "\n") and text[end : end + 1] in ("", "\n"))


def _known_sign(word: str) -> str:
    """Japanese and Korean go on without a space after the sign."""
    return word if currencies_of(word) and word != "R" else word[0] if word[0] in "$円元원" else ""


def _is_suffix(
    text: str, start: int, after: re.Match[str], prefix: str, mark: str, together: Callable[[int, int], bool]
) -> bool:
    """A sign between two numbers belongs to the closer one. After `$12`, only a code says more."""
    gap, following = after[1], text[after.end() : after.end() + 2]
    if following[:1].isdigit() or (following[:1] == " " and following[1:].isdigit() and "\n" in gap):
        return False
    if prefix and not (mark.isupper() and len(mark) == 3 and mark in currencies_of(prefix)):
        return False
    return "\n" not in gap or together(start, after.start(2))


@cache
def _only_after() -> frozenset[str]:
    return frozenset(["円", "元", "원", "¢", "р", "đ", "Ft", "ft", "zł", "Kč", "lei", "руб", "грн"])


def _amount(digits: str, sign: str) -> Decimal | None:
    digits = normalize("NFKC", digits).replace("٫", ".")
    times = _MULTIPLIERS.get(digits[-1], 1)
    digits = re.sub(r"[^\d.,]", "", digits).rstrip(".,")
    decimal_mark = None
    if times > 1 or digits.startswith(("0.", "0,")) or not THREE_DECIMALS.isdisjoint(currencies_of(sign)):
        decimal_mark = next((mark for mark in reversed(digits) if mark in ".,"), None)
    amount = parse_number(digits, decimal_mark)
    if amount is None or amount.adjusted() >= MAX_DIGITS:
        return None
    return Decimal(int(amount * times)) if times > 1 else amount / 100 if sign == "¢" else amount


def read_money(text: str) -> Money | None:
    """The price in a text that is known to hold one, such as the content of a price element."""
    text = re.sub(r"[^\S\n]+", " ", re.sub(r"\s*\n\s*", "\n", text.strip()[:MAX_PRICE_TEXT]))
    if found := sorted(find_money(text, 0, len(text), lambda one, other: True), key=lambda money: not money.sign):
        return found[0]
    digits = extract_price_text(text)
    amount = _amount(digits, "") if digits else None
    return None if amount is None else Money(amount, "", 0, len(text))


def decimal_string(amount: Decimal | None) -> str | None:
    """Without an exponent, and without the zeros and noise that floats and databases add after the cents."""
    if amount is None:
        return None
    whole, _, decimals = f"{round(amount, 4) if amount != round(amount, 4) else amount:f}".partition(".")
    return f"{whole}.{decimals.rstrip('0'):0<2}" if decimals else whole
