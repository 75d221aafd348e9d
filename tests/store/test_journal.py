import json
import zlib

import pytest

from navspider.store import journal

MANY = {f'key "{n}"': {"n": n} for n in range(2 * journal.KEYS_PER_PIECE + 1)}


@pytest.mark.parametrize("tables", [{}, {"empty": {}}, {"one": {"é": None}, 'a "name"': MANY, "last": {"k": [1]}}])
def test_an_entry_of_any_size_is_one_compressed_json_document(tables):
    assert json.loads(zlib.decompress(journal.entry(3, tables))) == {"run": 3, "tables": tables}
