"""Reads amounts of money in text."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from price_parser.parser import extract_price_text, parse_number

from navspider.page.currency_signs import REACH, currencies_of, sign_ending, sign_starting

THREE_DECIMALS = frozenset({"KWD", "BHD", "OMR", "JOD", "TND", "LYD"})
# No price has more digits; longer numbers are codes.
MAX_DIGITS = 15
MAX_PRICE_TEXT = 500

# Lines are text nodes, so a line break may fall around the decimal mark: 19<span>,</span><sup>99</sup>.
_NUMBER = re.compile(
    r"\d(?:\d{0,2}(?:,\d\d(?=,\d\d)){0,4}(?:[ .,'’٬，]\d{3}){1,4}(?!\d)|\d*)"
    r"(\n?[.,٫]\n?\d{1,4}(?!\d)|, \d\d(?!\d)|\. \d\d(?=\n|\Z)|\n?[.,:]\n?[-–—]{1,2})?"
    r"( ?[万萬](?:\d,?\d{3})?)?"
)
_RAISED_CENTS = re.compile(r"\n(\d\d)(?=\n|\Z| ?[^\w\s%]| ?[^\W\d]{1,3}\.?(?:\n|\Z))")
_CENTS_AFTER_EURO = re.compile(
    r"(?:€|\n€|\s?€\n|€ (?=\d\d(?:\n|\Z))| euros? (?:and|en|et|und) )(\d\d)(?![\d%]|[.,]\d| ?€| ?(?!cent)\w)"
)
_AFTER_A_COUNT = tuple(')%-/,:"+')
# Adverts for cars and houses: `1,2 млн ₽`, `₹ 4.5 Lakh`, `$450K`. By powers of ten.
_SCALES = {"тыс": 3, "ribu": 3, "nghìn": 3, "lakh": 5, "lakhs": 5, "lac": 5, "cr": 7, "crore": 7, "tỷ": 9, "miliar": 9}
_SCALES |= dict.fromkeys(("million", "mio", "mln", "млн", "juta", "triệu"), 6)
_SCALE = re.compile(rf" ?((?i:{'|'.join(_SCALES)}))\b\.?|[KkM]\b")
_SCALES |= {"k": 3, "m": 6}
_MYRIAD = re.compile("[万萬]")


class Money(NamedTuple):
    amount: Decimal
    sign: str  # as written: `$`, `kr`, `EUR`; empty for a bare number
    start: int
    end: int


class Adjacency(IntEnum):
    """How close the text nodes at two offsets are in the tree. A price may be split over several."""

    APART = 0
    NEIGHBOURS = 1
    ONE_PRICE = 2


AdjacencyAt = Callable[[int, int], Adjacency]


def find_money(text: str, begin: int, stop: int, adjacency: AdjacencyAt) -> Iterator[Money]:
    """The numbers between two offsets that have a currency sign, end in cents, or fill a line."""
    taken = begin
    for number in _NUMBER.finditer(text, begin, stop):
        if (
            number.start() >= taken
            and len(number[0]) <= 2 * MAX_DIGITS
            and (money := _money(text, number, taken, adjacency))
        ):
            taken = money.end
            yield money


def _money(text: str, number: re.Match[str], taken: int, adjacency: AdjacencyAt) -> Money | None:
    (start, end), digits, whole = number.span(), number[0], number.lastindex is None
    whole = whole and not digits.startswith(("0.", "0,"))
    sign, gap = sign_ending(text[max(taken, start - REACH) : start])
    scale = _SCALE.match(text, end)
    if scale and (scale[1] or sign == "$"):
        end, whole = scale.end(), False
    else:
        scale = None
    if whole and not sign and _is_a_count(text, end):
        return None
    first = start - len(sign + gap)
    if "\n" in gap and (_has_own_suffix(text, end, sign) or not adjacency(first, start)):
        sign, first = "", start
    if whole and (cents := _split_cents(text, start, end, sign, adjacency)):
        digits, end = f"{re.sub('[.,]', '', digits)}.{cents[1]}", cents.end()
        sign = "€" if cents.re is _CENTS_AFTER_EURO else sign
    elif (
        whole
        and digits.isdigit()
        and text[start - 1 : start] == "."
        and (sign == "$" or text[start - 2 : start - 1] in ("", "\n"))
    ):
        digits = f"0.{digits}"
    if suffix := _suffix(text, start, end, sign, adjacency):
        sign, end = suffix.strip(), end + len(suffix)
    fills_line = text[first - 1 : first] in ("", "\n") and text[end : end + 1] in ("", "\n")
    # `R272`, `RS232` and `EV53885KR` in a sentence are neither rand, rupees nor crowns.
    is_model = text[first:start].isalpha() and len(sign) < 3 and digits.replace(" ", "").isdigit()
    is_model = is_model or (text[first - 1 : first].isascii() and text[first - 1 : first].isalpha() and sign.isalpha())
    is_money = fills_line or (not is_model if sign else len(number[1] or "") == len(".00"))
    amount = _amount(digits, sign) if is_money else None
    if amount is not None and scale:
        amount = Decimal(int(amount.scaleb(_SCALES.get(scale[0].strip(" .").lower(), 0)))) if sign else None
    return None if amount is None else Money(amount, sign, first, end)


def _has_own_suffix(text: str, end: int, prefix: str) -> bool:
    """Whether another currency's sign follows the number on its own line."""
    sign, gap = sign_starting(text[end : end + REACH])
    return bool(sign) and gap != "\n" and set(currencies_of(sign)).isdisjoint(currencies_of(prefix))


def _is_a_count(text: str, end: int) -> bool:
    """Most numbers are counts and sizes: punctuation follows them, or a space and a word that is no currency."""
    following = text[end : end + REACH]
    if following.startswith(_AFTER_A_COUNT):
        return True
    return (
        following[:1] == " " and following[1:2].isalpha() and not (sign_starting(following)[0] or "euro" in following)
    )


def _split_cents(text: str, start: int, end: int, sign: str, adjacency: AdjacencyAt) -> re.Match[str] | None:
    """`19<sup>99</sup>` and `19€99`."""
    if cents := _RAISED_CENTS.match(text, end):
        signed = sign or sign_starting(text[cents.end() : cents.end() + REACH])[0]
    elif not sign and (cents := _CENTS_AFTER_EURO.match(text, end)):
        signed = "€" if cents[0][0] != "\n" else ""
    else:
        return None
    return (
        cents if adjacency(start, cents.start(1)) >= (Adjacency.NEIGHBOURS if signed else Adjacency.ONE_PRICE) else None
    )


def _suffix(text: str, start: int, end: int, prefix: str, adjacency: AdjacencyAt) -> str:
    """The sign after the number, with its gap. After `$12`, only a code says more."""
    sign, gap = sign_starting(text[end : end + REACH])
    if not sign or (prefix and sign not in currencies_of(prefix)):
        return ""
    if gap == "\n" and not prefix and text[start - 1 : start].isascii() and text[start - 1 : start].isalpha():
        return ""  # the end of a name such as `Mat 300x2`
    following = text[end + len(gap + sign) : end + len(gap + sign) + 2]
    is_the_next_numbers = following[:1].isdigit() or (gap == "\n" and following[:1] == " " and following[1:].isdigit())
    return "" if is_the_next_numbers or (gap == "\n" and not adjacency(start, end + 1)) else gap + sign


@lru_cache(maxsize=4_096)
def _amount(digits: str, sign: str) -> Decimal | None:
    parts = _MYRIAD.split(normalize("NFKC", digits).replace("٫", "."), maxsplit=1)
    digits, *units = (re.sub(r"[^\d.,]", "", part).rstrip(".,") for part in parts)
    decimal_mark = None
    if digits.startswith(("0.", "0,")) or not THREE_DECIMALS.isdisjoint(currencies_of(sign)[:1]):
        decimal_mark = next((mark for mark in reversed(digits) if mark in ".,"), None)
    amount = parse_number(digits, decimal_mark)
    if amount is None or amount.adjusted() >= MAX_DIGITS:
        return None
    if units:
        return Decimal(int(amount * 10_000 + (parse_number(units[0]) or 0)))
    return amount.scaleb(-2) if sign == "¢" else amount


def read_money(text: str) -> Money | None:
    """The price in a text that is known to hold one, such as the content of a price element."""
    lines = (" ".join(line.split()) for line in text.strip()[:MAX_PRICE_TEXT].split("\n"))
    text = "\n".join(filter(None, lines))
    if found := sorted(
        find_money(text, 0, len(text), lambda one, other: Adjacency.ONE_PRICE), key=lambda money: not money.sign
    ):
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
