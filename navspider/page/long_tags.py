"""Shortens tags with thousands of attributes, for which libxml2 takes quadratic time."""

import re

# No real tag has a tenth as many.
MAX_ATTRIBUTES = 1000
# Reading every tag would cost as much as parsing, so a page is only sampled, at this distance. A tag that fits between
# two samples takes a tenth of a second at worst.
_STRIDE = 32 * 1024

# From any place in a tag, which may be inside a quoted value. The bounds make it fail soon on an embedded file.
_MANY_ATTRIBUTES = re.compile(
    rb"""(?:|[^"]{0,400}+"|[^']{0,400}+')(?:[\s/]*+[^\s/>][^\s/>=]{0,100}+"""
    rb"""(?:\s*+=\s*+(?:"[^"]{0,400}+"|'[^']{0,400}+'|[^\s>]{0,100}+)|(?=[\s/]))){%d}+""" % MAX_ATTRIBUTES
)
_PARTS = {
    b"attribute": rb"""(?:[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?+|'[^']*+'?+|[^\s>]*+))?+)""",
    b"most": MAX_ATTRIBUTES,
}
# What stays is a comment, an element that holds no tags, or the beginning of any other tag.
_TAG = re.compile(
    rb"(<!--.*?(?:-->|\Z)"
    rb"|<(script|style|textarea|title)(?=[\s/>])%(attribute)s{0,%(most)d}+[\s/]*+>(?:[^<]++|<(?!/\2))*+)"
    rb"|(<[a-z][^\s/>]*+%(attribute)s{0,%(most)d}+)%(attribute)s*+" % _PARTS,
    re.IGNORECASE | re.DOTALL,
)
_WHOLE_SCRIPT_TAG = re.compile(rb"<script%(attribute)s{0,10}+\s*+>" % _PARTS)


def without_excess_attributes(source: bytes) -> bytes:
    for place in range(_STRIDE, len(source), _STRIDE):
        if not _is_in_script(source, place) and _MANY_ATTRIBUTES.match(source, place):
            return _TAG.sub(lambda tag: tag[1] or tag[3], source)
    return source


def _is_in_script(source: bytes, place: int) -> bool:
    """Nearly all that looks like attributes, and is not, is JSON."""
    start = source.rfind(b"<script", source.rfind(b"</", 0, place) + 1, place)
    return start >= 0 and bool(_WHOLE_SCRIPT_TAG.match(source, start))
