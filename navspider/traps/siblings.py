"""Invents a URL that looks like a family's, and that no real site would have."""

import re
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from navspider.page.url_parts import DATE, NUMBER, Pattern, is_pager, is_token, split_url
from navspider.words import words

# Past the end of any real list, yet within a 32-bit integer, so that a generator does not choke on it.
FAR_NUMBERS = range(100_000_000, 999_999_999)
_FAR_YEARS = range(2080, 2100)
_ATOM = re.compile(r"(%[0-9A-Fa-f]{2}|\.[a-z]{2,5}$)|(\d+)|[A-Za-z]+")


def invent_sibling(url: str, parent_url: str, family: Pattern, attempt: int) -> str:
    """Changes the part in which `url` differs from the page that linked to it. May return `url` itself."""
    rng = Random(f"{url} {attempt}")
    address, parent = split_url(url), split_url(parent_url)
    rest = url[len(address.origin) :]
    if family.sort == "dated":
        return address.origin + DATE.sub(str(rng.choice(_FAR_YEARS[attempt % 2 :: 2])), rest)
    if family.sort == "counter":
        template = re.escape(family.text).replace(r"\#", r"(\d+)")
        if (match := re.fullmatch(template, rest)) and match.lastindex:
            start, end = match.span(match.lastindex)
            return address.origin + rest[:start] + _far_number(rest[start:end], rng) + rest[end:]
    own = [pair for pair in address.query if pair[1] and pair[0] not in words("action_dispatchers")]
    if own and (family.sort != "folder" or address.path == parent.path):
        name, value = min(own, key=lambda pair: (pair in parent.query, is_pager(pair[0])))
        return url.replace(f"{name}={value}", f"{name}={_scramble(value, rng)}", 1)
    # The id goes too, wherever it stands: many sites answer for any slug after a valid one.
    last = len(address.segments) - 1
    segments = [
        _scramble(segment, rng) if depth == last or _is_id(segment, depth, parent.segments) else segment
        for depth, segment in enumerate(address.segments)
    ]
    slash = "/" if segments and address.path.endswith("/") else ""
    return f"{address.origin}/{'/'.join(segments)}{slash}{rest[len(address.path) :]}"


def _is_id(segment: str, depth: int, others: tuple[str, ...]) -> bool:
    return segment not in others[depth : depth + 1] and bool(NUMBER.fullmatch(segment) or is_token(segment))


def _far_number(number: str, rng: Random) -> str:
    if len(number) < len(str(FAR_NUMBERS.start)):
        return str(rng.choice(FAR_NUMBERS))
    return "9" + "".join(rng.choices(digits, k=len(number) - 1))


def _scramble(text: str, rng: Random) -> str:
    """The same shape, so that the server's routing accepts it."""
    if is_token(text):
        letters = "abcdef" if re.fullmatch(r"[\da-f-]+", text) else ascii_lowercase
        return "".join(_like(character, letters, rng) for character in text)
    scrambled = _ATOM.sub(lambda atom: atom[1] or (_far_number(atom[2], rng) if atom[2] else _word(rng)), text)
    return scrambled if scrambled != text else _word(rng) + text


def _like(character: str, letters: str, rng: Random) -> str:
    return next((rng.choice(kind) for kind in (digits, letters, ascii_uppercase) if character in kind), character)


def _word(rng: Random) -> str:
    return "".join(rng.choice("bdgkmptvz") + rng.choice("aeiou") for _ in range(4))
