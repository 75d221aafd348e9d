"""Trains the word vectors and the phrase model, and writes their card."""

from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

from navspider.lab.distil_vectors import DIMENSIONS, TEACHER, distil_vectors, teacher_embeddings
from navspider.lab.fit_phrases import Example, fit_phrases
from navspider.lab.labelled_pages import fold_of, labelled_pages
from navspider.lab.phrase_examples import examples_of, listed_phrases, other_texts, written_phrases
from navspider.page import Page
from navspider.words.meaning import PRICE_LABELS, STOCK, SURE
from navspider.words.phrase_model import PhraseModel
from navspider.words.vectors import Vectors

LANGUAGE_FOLDS = 3
# What a model said of each example; None where it was not sure.
Verdicts = list[tuple[Example, str | None]]


def train_phrases(folders: list[Path], out: Path) -> None:
    written, tests = written_phrases("train"), written_phrases("test")
    # English alone chooses the pieces, so that a language that is left out has had no say in them.
    vectors = distil_vectors(*teacher_embeddings(), [each.text for each in written if each.language == "en"])
    pages = (row for row in labelled_pages(folders) if fold_of(row["url"]) != 0)
    others = {text for row in pages for text in other_texts(Page(row["html"], row["url"]))}
    others -= {example.text for example in tests}
    model = fit_phrases(examples_of([*written, *listed_phrases()], others), vectors)
    vectors.save(out / "word_vectors.npz")
    model.save(out / "phrases.npz")

    languages = {example.language for example in written}
    trials = {
        "Test phrases, in trained languages": _verdicts(model, vectors, [t for t in tests if t.language in languages]),
        "Test phrases, in other languages": _verdicts(
            model, vectors, [t for t in tests if t.language not in languages]
        ),
        "Languages left out": _left_out(written, others, vectors, use_vectors=True),
        "Languages left out, character n-grams alone": _left_out(written, others, vectors, use_vectors=False),
    }
    rows = [
        f"| {trial} | {_figures(verdicts, STOCK)} | {_figures(verdicts, PRICE_LABELS)} |"
        for trial, verdicts in trials.items()
    ]
    counts = {
        "pieces": len(vectors.pieces),
        "written": len(written),
        "languages": len(languages),
        "others": len(others),
    }
    card = _CARD.format(teacher=TEACHER, dimensions=DIMENSIONS, sure=SURE, rows="\n".join(rows), **counts)
    (out / "phrases.md").write_text(card, encoding="utf-8")


def _left_out(written: list[Example], others: set[str], vectors: Vectors, *, use_vectors: bool) -> Verdicts:
    """Without the word lists, which mix languages, and without phrases that a trained language spells alike."""
    verdicts: Verdicts = []
    for fold in range(LANGUAGE_FOLDS):
        left = [e for e in written if e.language != "en" and crc32(e.language.encode()) % LANGUAGE_FOLDS == fold]
        languages = {example.language for example in left}
        kept = [example for example in written if example.language not in languages]
        examples = examples_of(kept, others - {example.text for example in left})
        known = {example.text for example in examples}
        model = fit_phrases(examples, vectors, use_vectors=use_vectors)
        verdicts += _verdicts(model, vectors, [example for example in left if example.text not in known])
    return verdicts


def _verdicts(model: PhraseModel, vectors: Vectors, examples: list[Example]) -> Verdicts:
    return [(example, model.guess(example.text, vectors).if_sure()) for example in examples]


def _figures(verdicts: Verdicts, kinds: Sequence[str]) -> str:
    said = [example.kind == meant for example, meant in verdicts if meant in kinds]
    wanted = sum(example.kind in kinds for example, _ in verdicts)
    return f"{wanted} | {sum(said) / max(len(said), 1):.2f} | {sum(said) / max(wanted, 1):.2f}"


_CARD = """\
# Word vectors and phrase model

The phrase model (`phrases.npz`) tells what a short text in a shop says: a stock note (in stock, sold out or back soon,
notify me, pre-order, back-order), a buy button, a price's label (the price, former, regular, members' or conditional,
instalment, per unit, shipping, saving, without or with tax), or none of these. Below a probability of {sure} it is
silent.

## Method

`word_vectors.npz` holds {pieces:,} word pieces of {dimensions} numbers each. They are the token embeddings of
`{teacher}`
(Sentence Transformers; Apache License 2.0), changed thus: in lower case, pruned, normalised, reduced to their
principal components and rounded.

The phrase model is a network with one hidden layer over a text's vectors and hashed character n-grams, trained with
torch by `navspider train --only phrases` (seed 0).

## Data and figures

{written:,} model-labelled phrases in {languages} languages (`navspider/lab/phrases/train.txt`), and the word lists.
As examples of "none", {others:,} short texts around the titles of labelled pages outside the held-out domains
(licences: see the page-type model's card). The weights hold none of those pages' text.

The test phrases (`test.txt`) are model-labelled too, and never trained on. "Languages left out" scores the training
phrases of each language but English with a model trained **without that language** and a third of the others.

| Trial | Stock notes | Precision | Recall | Price labels | Precision | Recall |
|---|---|---|---|---|---|---|
{rows}
"""
