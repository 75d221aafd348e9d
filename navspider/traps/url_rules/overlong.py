"""A URL that has grown past anything that a site would publish."""

from navspider.page.url_parts import SplitUrl

# The sitemap protocol's limit. It leaves room for a title of 200 CJK characters, at 9 characters each when escaped.
MAX_URL_LENGTH = 2_048
# Shops that spell out filters as /name/value/ pairs reach about 15.
MAX_SEGMENTS = 24
MAX_PARAMETERS = 40


def is_overlong(address: SplitUrl) -> bool:
    length = len(address.origin) + len(address.path) + (len(address.query_string) + 1 if address.query else 0)
    return length > MAX_URL_LENGTH or len(address.segments) > MAX_SEGMENTS or len(address.query) > MAX_PARAMETERS
