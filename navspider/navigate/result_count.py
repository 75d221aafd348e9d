"""Reads how many results a listing says that it has."""

import re

from navspider.page import Page
from navspider.page.content import content_text
from navspider.words import words

# Listings count variants and hidden stock too, so only a large gap is a shortfall.
SHORTFALL = 1.5
_COUNT = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d{3}){1,2}|\d{2,7}) (\w+)")


def result_count(page: Page) -> int:
    counts = (found[1] for found in _COUNT.finditer(content_text(page)) if found[2].lower() in words("result_nouns"))
    return max((int(re.sub(r"\D", "", count)) for count in counts), default=0)
