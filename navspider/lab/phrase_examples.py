"""What the phrase model learns from: written phrases, the word lists, and the texts of real pages."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import product

from navspider.kinds.product.focus import focus_of
from navspider.lab.fit_phrases import Example
from navspider.page import Page
from navspider.page.phrases import fold, phrases
from navspider.words import words
from navspider.words.meaning import KINDS, MAX_LENGTH
from navspider.words.phrase_model import without_accents
from navspider.words.vectors import plain

LISTS = ("stock_notes", "buy_labels", "price_labels_before", "price_labels_after")
# A shorter entry of a list, such as "list" or "back", means what it does only beside an amount.
MIN_LISTED_LENGTH = 8
LINES_BEFORE, LINES_AFTER = 8, 60


def written_phrases(name: str) -> list[Example]:
    """Those of `phrases/train.txt` or `phrases/test.txt`."""
    found = []
    for line in (files("navspider.lab") / "phrases" / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            heading, _, listed = line.partition(":")
            language, kind = heading.split()
            found += [Example(plain(phrase), kind, language) for phrase in listed.split(";")]
    return found


def joined_phrases(written: Sequence[Example]) -> Iterator[Example]:
    """Phrases with each of their language's asides, and the plainest "in stock" with its words for later."""
    for language in sorted({example.language for example in written}):
        own = [example for example in written if example.language == language]
        notes = [example for example in own if example.kind in ("in", "out", "pre", "back", "none")]
        asides, later = ([example.text for example in own if example.kind == kind] for kind in ("aside", "later"))
        plainest = [note._replace(kind="out") for note in notes if note.kind == "in" and "2" not in note.text][:2]
        for note, added in (*product(notes, asides), *product(plainest, later)):
            weight = 1 / len(asides) if added in asides else 0.5
            yield note._replace(text=f"{added} {note.text}", weight=weight)


def listed_phrases() -> Iterator[Example]:
    for line in sorted(line for name in LISTS for line in words(name)):
        kind, _, listed = line.partition(":")
        if (kind := "none" if kind in ("other", "label") else kind) in KINDS:
            yield from (Example(text, kind) for text in map(plain, listed.split(";")) if len(text) >= MIN_LISTED_LENGTH)


def other_texts(page: Page) -> Iterator[str]:
    """The short texts around a page's title in which neither a word list nor a class sees a note or a label."""
    focus = focus_of(page)
    lines = slice(max(focus.line - LINES_BEFORE, 0), focus.line + LINES_AFTER)
    for line, node in zip(focus.shown.lines[lines], focus.shown.nodes[lines], strict=True):
        if len(line) <= MAX_LENGTH and focus.close_hints(node, levels=2).isdisjoint(("stock", "buy", "other_amount")):
            kinds = {kind for name in LISTS for kind in phrases(name).kinds(fold(line))}
            if kinds <= {"label", "total", "free", "threshold", "change"} and any(map(str.isalpha, line)):
                yield plain(line)


def examples_of(labelled: Sequence[Example], others: Iterable[str]) -> list[Example]:
    """A text's first label counts. All the other texts together weigh half as much as the labelled ones."""
    by_text: dict[str, Example] = {}
    for example in (*labelled, *joined_phrases(labelled)):
        by_text.setdefault(example.text, example if example.kind in KINDS else example._replace(kind="none"))
    for text, example in list(by_text.items()):
        by_text.setdefault(
            without_accents(text), example._replace(text=without_accents(text), weight=example.weight / 3)
        )
    unlabelled = sorted(set(others) - set(by_text))
    weight = sum(example.weight for example in by_text.values()) / max(len(unlabelled), 1) / 2
    return [*by_text.values(), *(Example(text, "none", weight=weight) for text in unlabelled)]
