"""Reads how many results a listing says that it has."""

import re

from navspider.page import Page, per_page
from navspider.page.content import content_of
from navspider.words import words

# A count stands in a toolbar. In a longer text it is a boast about the whole shop.
MAX_TOOLBAR_TEXT = 80

_NUMBER = r"(?<![\d.,])(\d{1,3}(?:[.,' ]\d{3}){1,2}(?!\d)|\d{1,7})"
_COUNT = re.compile(rf"{_NUMBER} ?([^\W\d]+)(?!\w| ?/| (?:per|pro|par|por|pr|na|на)\b)")
# "1–12 of 30", "1 to 12 (of 30)", "1 - 12 von 30".
_RANGE = re.compile(rf"(?<![\d.,])1 ?(?:[-–—~]|[^\W\d]{{1,4}}) ?(\d{{1,3}}) (?:\(?[^\W\d]+ |/ ){{1,3}}{_NUMBER}")


@per_page
def result_count(page: Page, shown: int) -> int:
    """Of a listing's first page, which shows so many. 0 if it gives no count, or several, as tiles and filters do."""
    text = " ".join(piece if len(piece) <= MAX_TOOLBAR_TEXT else "|" for piece in content_of(page).prose)
    ranges = {found[2] for found in _RANGE.finditer(text) if int(found[1]) == shown}
    counts = ranges or {found[1] for found in _COUNT.finditer(text) if found[2].lower() in words("result_nouns")}
    return int(re.sub(r"\D", "", counts.pop())) if len(counts) == 1 else 0
