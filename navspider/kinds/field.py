"""The types of field. Each says how selected text becomes its value, and which values count as the same."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal, InvalidOperation
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from navspider.items import is_filled, json_data
from navspider.kinds.product.codes import plain_code
from navspider.page import Node, Page, text_of
from navspider.page.money import decimal_string, read_money
from navspider.page.shown import ShownText
from navspider.words import words

# Where an element without text keeps its value.
_VALUE_ATTRIBUTES = ("content", "value", "data-src", "src", "href")
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)$", re.IGNORECASE)
_TOKEN = re.compile(r"(?=.*\d)[\w=~%.-]{16,}|1\d{9}(?:\d{3})?|s--.+--|version\d+|v\d{5,}")
_TOKEN_NAME = re.compile(r"token|sig|expir|^(?:v|t|ts|cb|_|sid|hash)$", re.IGNORECASE)


@dataclass(frozen=True)
class Field:
    """The first text that a selector finds, or any JSON data."""

    name: str
    read: Callable[[Page, str | None], Any] | None = None  # from a page and its site's locale
    _: KW_ONLY
    vital: bool = False  # when most of a site's records lose it at once, that is a fault and not a change
    compared: bool = True  # False: it moves without the site changing, like an estimate
    selectable: bool = True  # by a selector in NAVSPIDER_SITES
    in_report: bool = False  # a column of the report's sample records
    added: bool = False  # after its kind's first release: its column follows all the older ones

    def stored(self, value: Any) -> Any:
        """A value from `read` or from a kind's `parse`, as a record holds it."""
        return json_data(value)

    def from_texts(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return self.stored(self.convert(texts, page, locale) if texts else None)

    def texts(self, found: list[Any]) -> list[str]:
        """Of the elements or strings that a selector found."""
        texts = (self.text_in(part) if isinstance(part, Node) else " ".join(str(part).split()) for part in found)
        return list(filter(None, texts))

    def text_in(self, element: Node) -> str:
        return text_of(element) or _attribute(element)

    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        """There is at least one text."""
        return texts[0]

    def has_changed(self, old: dict[str, Any], new: dict[str, Any]) -> bool:
        """Between two records."""
        return self.compared and self.normalised(old.get(self.name)) != self.normalised(new.get(self.name))

    def normalised(self, value: Any) -> Any:
        """Equal for all spellings of one value."""
        if not is_filled(value):
            return None
        if isinstance(value, dict):
            parts = ((name, undeclared_field(name).normalised(part)) for name, part in value.items())
            return sorted((name, repr(part)) for name, part in parts if part is not None)
        if isinstance(value, list):
            return [self.normalised(part) for part in value]
        return self.normalised_text(str(value))

    def normalised_text(self, text: str) -> object:
        return _relative_time().sub("(when)", " ".join(text.split()))


class Text(Field):
    """All the texts, joined."""

    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return " ".join(texts)


class Texts(Field):
    """All the texts, as a list."""

    def stored(self, value: Any) -> Any:
        return json_data(value or [])

    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return texts


class Code(Field):
    """An article number or the like, without the punctuation around it."""

    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return plain_code(texts[0])


class Price(Field):
    """An amount of money, as a decimal string."""

    def stored(self, value: Any) -> Any:
        if type(value) in (int, float):
            value = Decimal(str(value))
        return decimal_string(value) if isinstance(value, Decimal) and value.is_finite() else json_data(value)

    def text_in(self, element: Node) -> str:
        """With its lines, by which raised cents are told from thousands."""
        return ShownText(element).text or _attribute(element)

    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        money = read_money("\n".join(texts))
        return money.amount if money and money.amount else None

    def normalised_text(self, text: str) -> object:
        try:
            return Decimal(text).normalize()
        except InvalidOperation:
            return text


class Url(Field):
    """An absolute http or https URL."""

    def text_in(self, element: Node) -> str:
        return _attribute(element)

    def convert(self, texts: list[str], page: Page, locale: str | None) -> Any:
        return page.resolve(texts[0])


class Image(Url):
    """An image's URL. Another CDN host, signature or cache breaker is no change."""

    def normalised_text(self, text: str) -> object:
        try:
            parts = urlsplit(text)
        except ValueError:
            return text
        *folders, file = parts.path.split("/")
        query = [] if _IMAGE_FILE.search(file) else parse_qsl(parts.query)
        return (
            [folder for folder in folders if not _TOKEN.fullmatch(folder)],
            file,
            sorted(pair for pair in query if not _TOKEN_NAME.search(pair[0])),
        )


def undeclared_field(name: str) -> Field:
    """For a field that a selector or a pipeline adds, and for one within another. Its name is all that is known."""
    return {"price": Price, "regular_price": Price, "image": Image}.get(name, Field)(name)


def _attribute(element: Node) -> str:
    return next(filter(None, map(element.get, _VALUE_ATTRIBUTES)), "").strip()


@cache
def _relative_time() -> re.Pattern[str]:
    phrases = sorted(words("relative_times"), key=len, reverse=True)
    return re.compile("|".join(map(_phrase_pattern, phrases)), re.IGNORECASE)


def _phrase_pattern(phrase: str) -> str:
    pattern = re.escape(phrase).replace("@", r"(?:\d+|an?|one) ?\w{1,12}")
    return pattern if phrase[-1] >= "\u3000" else rf"\b{pattern}\b"  # no spaces stand between CJK words
