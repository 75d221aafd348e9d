"""Finds dates as forums write them, and turns them into ISO 8601."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache, lru_cache
from typing import Any, Literal

from navspider.words import words

Order = Literal["DMY", "MDY"]
ORDERS: tuple[Order, ...] = ("DMY", "MDY")

_ENGLISH = "january february march april may june july august september october november december"
_WORD = r"[^\W\d_]{3,12}"
_ORDINAL = r"(?:st|nd|rd|th|er|\.)?"
TIME = re.compile(r"(?<![\d:])([01]?\d|2[0-3])[:h]([0-5]\d)(?::([0-5]\d))?(?!\d)(?:\s*([ap])\.?m\b)?", re.I)
_FULL_HOUR = re.compile(r"(?<![\d:.])\b(1[0-2]|[1-9]) ?(?=[ap]\.m\.|[ap]m$)|\b(noon|midnight)\b", re.I)
_YEAR_FIRST = re.compile(r"(?<![\d.])((?:19|20)\d\d)\s?[-/.年년]\s?(\d\d?)\s?[-/.月월]\s?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?((?:19|20)?\d\d)(?![\d/]|\.\d)")
_DAY_FIRST = rf"(?<![\d:])(?P<day>\d\d?){_ORDINAL}[ -]?(?:de |of )?(?P<month>{_WORD})"
_MONTH_FIRST = rf"\b(?P<month>{_WORD})\.?[ -](?P<day>\d\d?){_ORDINAL}(?![\d:])"
_YEAR = r"(?:\.?,?[ -](?:de )?(?P<year>(?:19|20)\d\d|['’]\d\d)(?![\d:]))?"
_MONTH_AND_YEAR = re.compile(rf"({_WORD}) (?:19|20)\d\d")
_EPOCH = re.compile(r"1\d{9}(?:\d{3})?")
_DIGIT = re.compile(r"\d")


@cache
def _named_patterns() -> list[re.Pattern[str]]:
    return [re.compile(pattern + _YEAR) for pattern in (_DAY_FIRST, _MONTH_FIRST)]


@cache
def _relative() -> re.Pattern[str]:
    """For text in lower case."""
    phrases = "|".join(map(re.escape, sorted(words("date_relative"))))
    return re.compile(rf"\b(?:{phrases})\b|[天时時钟鐘秒分间間日月年]前|[昨前今]天|^\d\d?[mhdwy]$")


@lru_cache(maxsize=100)
def _months(language: str) -> dict[str, int]:
    months = {name[:size]: number for number, name in enumerate(_ENGLISH.split(), 1) for size in (3, 4, 9)}
    if language and language != "en":
        from babel import Locale, UnknownLocaleError

        with suppress(UnknownLocaleError, ValueError):
            for context in Locale.parse(language).months.values():
                for width in ("abbreviated", "wide"):
                    months |= {name.lower().rstrip("."): number for number, name in context[width].items()}
    return months


def _named_dates(text: str) -> list[re.Match[str]]:
    found = [match for pattern in _named_patterns() for match in pattern.finditer(text)]
    return sorted(found, key=lambda match: not match["year"])


@lru_cache(maxsize=5_000)  # labels and ranks stand in every post
def find_date(text: str, language: str) -> int | None:
    """Where a date starts in a short text, if it holds one."""
    lowered, has_digit = text.replace("İ", "i").lower(), _DIGIT.search(text)  # every letter keeps its place
    if len(text) < 30 and (has_digit or text.count(" ") < 3) and _relative().search(lowered):
        return 0
    if not has_digit:
        return None
    if match := _YEAR_FIRST.search(text) or _YEAR_LAST.search(text):
        return match.start()
    months = _months(language[:2])
    for match in _named_dates(text):
        if match["year"] or match["month"].lower() in months:
            return match.start()
    if (match := _MONTH_AND_YEAR.search(text)) and match[1].lower() in months:
        return match.start()
    match = _relative().search(lowered)
    return match.start() if match and TIME.match(text[match.end() :].lstrip(" ,atumàв-")) else None


def order_shown(texts: Iterable[str]) -> Order | None:
    """`13/04/2020` settles how to read `03/04/2020`."""
    votes = 0
    for text in texts:
        for first, _, second, _ in _YEAR_LAST.findall(text):
            votes += (int(second) <= 12 < int(first) <= 31) - (int(first) <= 12 < int(second) <= 31)
    return None if not votes else "DMY" if votes > 0 else "MDY"


def is_ambiguous(text: str) -> bool:
    """Whether its day and month can be read either way."""
    match = None if _YEAR_FIRST.search(text) else _YEAR_LAST.search(text)
    return match is not None and int(match[1]) != int(match[3]) and max(int(match[1]), int(match[3])) <= 12


def machine_date(value: str) -> str | None:
    """Of a `datetime` attribute and its like."""
    value = value.strip()
    if _EPOCH.fullmatch(value):
        return datetime.fromtimestamp(int(value[:10]), UTC).isoformat()
    if _YEAR_FIRST.match(value):
        with suppress(ValueError):
            moment = datetime.fromisoformat(value)
            return moment.isoformat(timespec="seconds") if len(value) > 10 else moment.date().isoformat()
    return None


def iso_date(text: str, language: str, order: Order | None, now: datetime) -> str | None:
    """With a time and a zone only where the text has them. Without a year, the latest such day until `now`."""
    if exact := machine_date(text):
        return exact
    text = _FULL_HOUR.sub(_with_minutes, text)
    clock = TIME.search(text)
    try:
        day = _day(TIME.sub(" ", text), language, order, now.date())
    except ValueError:
        return None
    if day is None:
        return _by_dateparser(text, language, now.replace(second=0, microsecond=0, tzinfo=None))
    if not clock:
        return day.isoformat()
    hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
    return f"{day.isoformat()}T{hour:02}:{clock[2]}:{clock[3] or '00'}"


def _with_minutes(hour: re.Match[str]) -> str:
    return f"{hour[1]}:00 " if hour[1] else "12:00" if hour[2].lower() == "noon" else "0:00"


def _day(text: str, language: str, order: Order | None, today: date) -> date | None:
    """The common forms, in a hundredth of dateparser's time."""
    if match := _YEAR_FIRST.search(text):
        return date(*map(int, match.groups()))
    if match := _YEAR_LAST.search(text):
        american = language in ("", "en", "en-us") and match[2] != "."
        order = order_shown([match[0]]) or order or ("MDY" if american else "DMY")
        day, month = (match[1], match[3]) if order == "DMY" else (match[3], match[1])
        return date(_full_year(match[4], today), int(month), int(day))
    for match in _named_dates(text):
        if number := _months(language[:2]).get(match["month"].lower()):
            past = (number, int(match["day"])) <= (today.month, today.day + 1)
            year = _full_year(match["year"], today) if match["year"] else today.year - (not past)
            return date(year, number, int(match["day"]))
    return None


def _full_year(written: str, today: date) -> int:
    year = int(written.lstrip("'’"))
    return year if year > 100 else year + (2000 if 2000 + year <= today.year else 1900)


@lru_cache(maxsize=2_000)
def _by_dateparser(text: str, language: str, now: datetime) -> str | None:
    try:
        found = _parser(language[:2], now).get_date_data(text)
    except (ValueError, OverflowError):
        return None
    if found.date_obj is None:
        return None
    stamp: str = found.date_obj.isoformat(timespec="seconds")
    if found.period in ("month", "year"):
        return stamp[: 7 if found.period == "month" else 4]
    return stamp if found.period == "time" or TIME.search(text) else stamp[:10]


@lru_cache(maxsize=8)
def _parser(language: str, now: datetime) -> Any:
    from dateparser.data.languages_info import language_order
    from dateparser.date import DateDataParser

    # Guessing among all 200 languages takes seconds.
    languages = [language, "en"] if language in language_order else []
    languages += ["de", "fr", "es", "it", "pt", "nl", "pl", "ru", "zh"] if language in ("", "en") else []
    settings = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "past", "RETURN_TIME_AS_PERIOD": True}
    return DateDataParser(languages=list(dict.fromkeys([*languages, "en"])), settings=settings)
