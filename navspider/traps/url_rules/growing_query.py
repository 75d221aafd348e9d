"""A page that copies its own query into its links: nested return addresses, `&amp;amp;`, a parameter added again."""

from navspider.page.url_parts import SplitUrl

# Escaped three times over: a return address inside a return address inside a return address.
_NESTED = "%2525"
_ESCAPED_AGAIN = ("amp%3bamp", "amp=&amp=")  # the second is `amp;amp;` once it has been split into pairs
# Careless templates do repeat a parameter once.
MAX_SAME_PAIR = 2
MAX_QUESTION_MARKS = 2


def query_grows(address: SplitUrl) -> bool:
    pairs = address.query
    if not pairs:
        return _NESTED in address.path
    query = address.query_string.lower()
    return (
        _NESTED in query
        or query.count("?") > MAX_QUESTION_MARKS
        or any(mark in query for mark in _ESCAPED_AGAIN)
        or (len(set(pairs)) < len(pairs) and any(pairs.count(pair) > MAX_SAME_PAIR for pair in pairs))
    )
