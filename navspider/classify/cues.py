"""Turns an element's tag, names and text into rows of cues: one byte a cue, 1 where it is present."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from navspider.words import words

# Templates repeat their names and labels, so nearly every look-up in a crawl is answered from these caches.
CACHED = 20_000
# A longer text is a sentence: a word in it says little about the page.
MAX_LABEL = 60

_NAME_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|404")
_WORDS = re.compile(r"[^\W_]+")
_CURRENCY = re.compile(
    r"[$€£¥₹₽₺₩₫₴₪฿₱￥円元원]|(?<![^\W\d])(?:USD|EUR|GBP|CHF|[CA][AU]D|[SND][EOK]K|PLN|CZK|INR|AED|SAR|RON|TL|Rs|Rp|RM|kr"
    r"|zł|Kč|Ft|lei|руб|грн|лв|đ|تومان|ريال)(?![^\W\d])"
)
_SHAPES = {
    "amount": re.compile(r"(?<![\d.,:/])\d[\d., ]*[.,](?:\d\d|-)(?![\d.,:/%])"),
    "number": re.compile(r"^[(#]?\d[\d,.]*[kK)]?$"),
    "date": re.compile(r"\b\d\d?[./-]\d\d?[./-]\d{2,4}\b|\b(?:19|20)\d\d\b"),
    "clock": re.compile(r"\d:\d\d\b"),
    "ordinal": re.compile(r"^#\d+$|^\d+[#楼]$"),
}
_UNSPACED_SCRIPTS_START = "\u0e00"  # Thai; then Chinese, Japanese and Korean


class Cues:
    """Named cues, each with the words or phrases that show it."""

    def __init__(self, lines: Iterable[str], more: Iterable[str] = ()) -> None:
        entries = sorted(line.partition(":")[::2] for line in lines)
        self.names = [name for name, _ in entries] + list(more)
        self.column = {name: column for column, name in enumerate(self.names)}
        self.by_phrase = {phrase.strip(): name for name, phrases in entries for phrase in phrases.split(",")}
        self._row = cache(self._build_row)

    def row(self, names: Iterable[str | None]) -> bytes:
        return self._row(frozenset(names))

    def _build_row(self, names: frozenset[str | None]) -> bytes:
        row = bytearray(len(self.names))
        for name in filter(None, names):
            row[self.column[name]] = 1
        return bytes(row)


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

_PREFIXES = {phrase[:-1]: name for phrase, name in NAMES.by_phrase.items() if phrase.endswith("*")}
_UNSPACED = [(phrase, name) for phrase, name in LABELS.by_phrase.items() if phrase >= _UNSPACED_SCRIPTS_START]
_OPENERS = frozenset(phrase.split()[0] for phrase in LABELS.by_phrase if " " in phrase)
_BLANK, _SENTENCE, _PARAGRAPH = (LABELS.row(names) for names in ((), ["sentence"], ["sentence", "paragraph"]))


@lru_cache(maxsize=1000)
def tag_cues(tag: str) -> bytes:
    return TAGS.row([TAGS.by_phrase.get(tag)])


@lru_cache(maxsize=CACHED)
def name_cues(names: str) -> bytes:
    """Of a class attribute, an id or a URL's path."""
    return NAMES.row(map(_name_cue, _NAME_WORDS.findall(names)))


@lru_cache(maxsize=CACHED)
def _name_cue(word: str) -> str | None:
    word = word.lower()
    prefixes = (_PREFIXES.get(word[:length]) for length in range(min(len(word), 14), 2, -1))
    return NAMES.by_phrase.get(word) or next(filter(None, prefixes), None)


def text_cues(text: str) -> bytes:
    """Of a text without white space around it."""
    if len(text) <= MAX_LABEL:
        return _label_cues(text) if text else _BLANK
    return _SENTENCE if len(text) <= 3 * MAX_LABEL else _PARAGRAPH


@lru_cache(maxsize=CACHED)
def _label_cues(label: str) -> bytes:
    found = ["label", *map(LABELS.by_phrase.get, _phrases(label.lower()))]
    if not label.isascii() and max(label) >= _UNSPACED_SCRIPTS_START:
        found += [name for phrase, name in _UNSPACED if phrase in label]
    has_digits = any(map(str.isdigit, label))
    if has_digits:
        found += [name for name, shape in _SHAPES.items() if shape.search(label)]
    if (has_digits or len(label) <= len("руб.")) and _CURRENCY.search(label):
        found += ["currency", "money" if has_digits else None]
    return LABELS.row(found)


def _phrases(label: str) -> Iterator[str]:
    parts = _WORDS.findall(label)
    yield from parts
    for start, part in enumerate(parts):
        if part in _OPENERS:
            yield " ".join(parts[start : start + 2])
            yield " ".join(parts[start : start + 3])
