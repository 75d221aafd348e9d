"""Turns an element's tag, names and text into rows of cues: one byte a cue, 1 where it is present."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from math import log1p

import numpy as np
from numpy.typing import NDArray

from navspider.words import words

# Templates repeat their names and labels, so nearly every look-up in a crawl is answered from these caches.
CACHED = 20_000
# A longer text is a sentence: a word in it says little about the page.
MAX_LABEL = 60
CURRENCY_SIGNS = "$€£¥₹₽₺₩₫₴₪฿₱￥円元원"

_NAME_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|404")
_WORDS = re.compile(r"[^\W_]+")
_DIGIT = re.compile(r"\d")
_CURRENCY = re.compile(
    rf"[{CURRENCY_SIGNS}]|(?<![^\W\d])(?:USD|EUR|GBP|CHF|[CA][AU]D|[SND][EOK]K|PLN|CZK|INR|AED|SAR|RON|TL|Rs|Rp|RM|kr"
    r"|zł|Kč|Ft|lei|руб|грн|лв|đ|تومان|ريال)(?![^\W\d])"
)
# Units are written alike in most languages, and a catalogue without prices still has them.
MEASURE = re.compile(
    r"\d ?(?:[x×х*] ?\d|°|(?:[mc]m|kg|m[lL]|[kM]?Hz|[kK]?W|V|m?Ah|[kM]Pa|Nm|bar|psi|rpm|lbs?|oz|inch|[мс]м|кг|к?Вт|МПа)"
    r"(?![a-zA-Zа-я]))"
)
_SHAPES = {
    "measure": MEASURE.search,
    "code": re.compile(r"[A-ZА-Я]{2}[- ]?\d|[A-ZА-Я]-?\d\d").search,
    "amount": re.compile(r"(?<![\d.,:/])\d[\d., ]*[.,](?:\d\d|-)(?![\d.,:/%])").search,
    "number": re.compile(r"[(#]?\d[\d,.]*[kK)]?$").match,
    "date": re.compile(r"\b(?:\d\d?[./-]\d\d?[./-]\d{2,4}|(?:19|20)\d\d)\b").search,
    "clock": re.compile(r"\d:\d\d\b").search,
    "ordinal": re.compile(r"(?:#\d+|\d+[#楼])$").match,
}
_SHORTEST_PREFIX = 3
_UNSPACED_SCRIPTS_START = "\u0e00"  # Thai; then Chinese, Japanese and Korean
# `bytes.translate` and `split` find words several times faster than a pattern does. These tables blank all else.
_NAME_BYTES = bytes(byte if bytes([byte]).isalpha() or byte in b"404" else ord(" ") for byte in range(256))
_WORD_BYTES = bytes(byte if bytes([byte]).isalnum() or byte > 127 else ord(" ") for byte in range(256))


class Cues:
    """Named cues, each with the words or phrases that show it. A cue's flag is its row, read as an integer."""

    def __init__(self, lines: Iterable[str], more: Iterable[str] = ()) -> None:
        entries = sorted(line.partition(":")[::2] for line in lines)
        self.worded = [name for name, _ in entries]
        self.names = [*self.worded, *more]
        self.width = len(self.names)
        self.column = {name: column for column, name in enumerate(self.names)}
        self.flag = {name: 256**column for name, column in self.column.items()}
        self.by_phrase = {phrase.strip(): self.flag[name] for name, phrases in entries for phrase in phrases.split(",")}

    def row(self, flags: int) -> bytes:
        return flags.to_bytes(self.width, "little")


TAGS = Cues(
    [
        *(f"{tag}: {tag}" for tag in "a img h1 h2 p li tr th br input select option button textarea form time".split()),  # noqa: SIM905
        *(f"{tag}: {tag}" for tag in ("article", "blockquote", "label", "main", "nav", "aside", "table", "section")),
        "subheading: h3, h4, h5, h6",
        "code: pre, code",
        "struck: del, s, strike, ins",
        "term: dt, dd",
        "bold: b, strong",
    ]
)
NAMES = Cues(words("type_names"))
LABELS = Cues(words("type_labels"), [*_SHAPES, "currency", "money", "label", "sentence", "paragraph"])

_PREFIXES = {phrase[:-1]: flag for phrase, flag in NAMES.by_phrase.items() if phrase.endswith("*")}
_BY_START = {
    start: [*group][::-1] for start, group in groupby(sorted(_PREFIXES), lambda prefix: prefix[:_SHORTEST_PREFIX])
}
_UNSPACED = [(phrase, flag) for phrase, flag in LABELS.by_phrase.items() if phrase >= _UNSPACED_SCRIPTS_START]
_OPENERS = frozenset(phrase.split()[0] for phrase in LABELS.by_phrase if " " in phrase)
_COLUMN_FROM_ONE = {phrase.encode(): flag.bit_length() // 8 + 1 for phrase, flag in LABELS.by_phrase.items()}
_BLANK = LABELS.row(0)
_SENTENCE = LABELS.row(LABELS.flag["sentence"])
_PARAGRAPH = LABELS.row(LABELS.flag["sentence"] | LABELS.flag["paragraph"])


def scaled(count: float) -> float:
    """A count as a network's input: about 1 at twenty."""
    return log1p(count) / 3


@lru_cache(maxsize=1000)
def tag_cues(tag: str) -> bytes:
    return TAGS.row(TAGS.by_phrase.get(tag, 0))


@lru_cache(maxsize=CACHED)
def name_cues(names: str) -> bytes:
    """Of a class attribute, an id or a URL's path."""
    flags = 0
    for part in names.encode("ascii", "replace").translate(_NAME_BYTES).split():
        flags |= _name_flags(part)
    return NAMES.row(flags)


@lru_cache(maxsize=CACHED)
def _name_flags(part: bytes) -> int:
    flags = 0
    for word in map(str.lower, _NAME_WORDS.findall(part.decode())):
        if word in NAMES.by_phrase:
            flags |= NAMES.by_phrase[word]
        elif longest_first := _BY_START.get(word[:_SHORTEST_PREFIX]):
            flags |= _PREFIXES.get(next(filter(word.startswith, longest_first), ""), 0)
    return flags


def text_cues(text: str) -> bytes:
    """Of a text without white space around it."""
    if len(text) <= MAX_LABEL:
        return _label_cues(text) if text else _BLANK
    return _SENTENCE if len(text) <= 3 * MAX_LABEL else _PARAGRAPH


@lru_cache(maxsize=CACHED)
def _label_cues(label: str) -> bytes:
    flags, flag_of = LABELS.flag["label"], LABELS.by_phrase
    if label.isascii():
        parts = label.encode().lower().translate(_WORD_BYTES).decode().split()
    else:
        parts = _WORDS.findall(label.lower())
        if max(label) >= _UNSPACED_SCRIPTS_START:
            flags |= sum({flag for phrase, flag in _UNSPACED if phrase in label})
    if not _OPENERS.isdisjoint(parts):
        parts += [
            " ".join(parts[at : at + size]) for at, part in enumerate(parts) if part in _OPENERS for size in (2, 3)
        ]
    for part in parts:
        if part in flag_of:
            flags |= flag_of[part]
    if _DIGIT.search(label):
        for name, fits in _SHAPES.items():
            if fits(label):
                flags |= LABELS.flag[name]
        if _CURRENCY.search(label):
            flags |= LABELS.flag["currency"] | LABELS.flag["money"]
    elif len(label) <= len("руб.") and _CURRENCY.search(label):
        flags |= LABELS.flag["currency"]
    return LABELS.row(flags)


def word_counts(text: str) -> NDArray[np.intp]:
    """How often each of `LABELS.worded` is shown by a single word of a long text in lower case."""
    found = map(_COLUMN_FROM_ONE.get, text.encode("utf-8", "replace").translate(_WORD_BYTES).split())
    return np.bincount(np.fromiter(filter(None, found), np.intp), minlength=len(LABELS.worded) + 1)[1:]
