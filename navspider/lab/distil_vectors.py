"""Distils static vectors of word pieces from a multilingual sentence encoder."""

from collections.abc import Sequence
from unicodedata import name

import numpy as np

from navspider.errors import UserError
from navspider.perceptron import Matrix
from navspider.words.vectors import SCALE, Vectors, plain

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Of the teacher's 250,000 pieces: the commonest, and of the others those most like the words of shops.
COMMON_PIECES, TOPICAL_PIECES = 40_000, 20_000
DIMENSIONS = 64
# The scripts of the languages that the teacher was trained on, and the signs that a plain text keeps.
_SCRIPTS = (
    *("LATIN", "CYRILLIC", "GREEK", "ARABIC", "HEBREW", "ARMENIAN", "GEORGIAN", "DEVANAGARI", "THAI"),
    *("HANGUL", "CJK", "HIRAGANA", "KATAKANA", "DIGIT", "SOLIDUS"),
)


def teacher_embeddings() -> tuple[list[str], Matrix]:
    """Its pieces, commonest first, and their embeddings. Downloads it, unless Hugging Face's cache has it."""
    try:
        from transformers import AutoModel, AutoTokenizer
    except ImportError as error:
        raise UserError("Word vectors need transformers: install navspider with its 'train' extra.") from error
    try:
        tokenizer, teacher = AutoTokenizer.from_pretrained(TEACHER), AutoModel.from_pretrained(TEACHER)
    except OSError as error:
        raise UserError(f"Could not get {TEACHER} from Hugging Face: {error}") from error
    pieces = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    return [piece.replace("▁", " ") for piece in pieces], teacher.get_input_embeddings().weight.detach().numpy()


def distil_vectors(pieces: Sequence[str], embeddings: Matrix, topical_texts: Sequence[str]) -> Vectors:
    """Keeps the directions in which all pieces differ most, and those in which the topical texts' pieces do."""
    tokens: dict[str, int] = {}
    for token, piece in enumerate(map(str.lower, pieces)):
        if plain(piece) == piece.strip() != "" and all(name(each, "").startswith(_SCRIPTS) for each in piece.strip()):
            tokens.setdefault(piece, token)
    units = embeddings[list(tokens.values())]
    units -= units.mean(axis=0)
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    names = list(tokens)
    by_name = sorted(range(len(names)), key=names.__getitem__)
    whole = Vectors(sorted(names), np.zeros((0, 0), np.int8))
    topical = units[[by_name[row] for text in topical_texts for row in whole.rows_of(text)]]

    likeness = (units[COMMON_PIECES:] @ np.unique(topical, axis=0).T).max(axis=1)
    closest = COMMON_PIECES + np.argsort(-likeness, kind="stable")[:TOPICAL_PIECES]
    # Rare letters stay too: in Chinese each is a word.
    letters = [row for row, piece in enumerate(names) if len(piece) == 1 and row < 2 * COMMON_PIECES]
    kept = sorted({*range(min(COMMON_PIECES, len(names))), *closest.tolist(), *letters}, key=names.__getitem__)
    _, axes = np.linalg.eigh(np.cov(units[kept].T) + np.cov(topical.T))
    table = units[kept] @ axes[:, : -DIMENSIONS - 1 : -1]
    table = np.rint(table * SCALE / table.std()).clip(-127, 127).astype(np.int8)
    return Vectors([names[row] for row in kept], table)
