"""The kinds of record, one folder each. These names are all that a kind of your own needs."""

from navspider.kinds.field import Code, Field, Image, Price, Text, Texts, Url
from navspider.kinds.kind import Kind

__all__ = ["Code", "Field", "Image", "Kind", "Price", "Text", "Texts", "Url"]
