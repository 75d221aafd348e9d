import json
import zlib

import pytest

from navspider.store import journal

MANY = {f'key "{n}"': {"n": n} for n in range(2 * journal.KEYS_PER_PIECE + 1)}


@pytest.mark.parametrize("tables", [{}, {"empty": {}}, {"one": {"é": None}, 'a "name"': MANY, "last": {"k": [1]}}])
def test_an_entry_of_any_size_is_one_compressed_json_document(tables):
    assert json.loads(zlib.decompress(journal.entry(3, tables))) == {"run": 3, "tables": tables}


WHOLE = journal.entry(1, {"queue": {"a": 1}})


@pytest.mark.parametrize("damaged", [WHOLE[:-3], b"", None, b"text", zlib.compress(b"[]"), zlib.compress(b"\xff{")])
def test_a_damaged_entry_voids_the_journal_until_one_starts_it_afresh(damaged):
    entries = [WHOLE, damaged, WHOLE]
    for series in entries, list(journal.compact(reversed(entries), 1)):
        with pytest.raises(journal.DamagedJournal):
            journal.replay(series, 1)
    entries.append(journal.entry(1, {"queue": {"b": 2}}, afresh=True))
    for series in entries, journal.compact(reversed(entries), 1):
        assert journal.replay(series, 1) == {"queue": {"b": 2}}
