"""A kind of record: its name, its fields, and how to read them from a page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from navspider.items import Record, own_fields
from navspider.kinds.field import Field, undeclared_field
from navspider.page import Page


class Kind:
    """Subclass it with a `name`, `fields` and `parse`. As it is, it serves the records that no kind declares."""

    name: ClassVar[str] = ""  # what `target` is set to, and the records' `type`
    fields: ClassVar[Sequence[Field | str]] = ()  # in the order of their columns; a string is a plain Field
    # The import path of the Target that recognises and identifies them in a crawl. This one calls `parse`.
    target: ClassVar[str] = "navspider.kinds.custom.target:CustomTarget"
    # What the page classifier calls a page of this kind and a list of them, if it knows them.
    page_types: ClassVar[tuple[str, ...]] = ()
    link_words: ClassVar[str] = "link_item"  # the list in navspider/words of what the URLs of its pages say
    listed_with_price: ClassVar[bool] = False  # a link with a price beside it leads to one

    def __init__(self) -> None:
        declared = (undeclared_field(field) if isinstance(field, str) else field for field in self.fields)
        self.declared = {field.name: field for field in declared}

    @property
    def record_type(self) -> str:
        return self.name

    def parse(self, page: Page) -> Iterable[Mapping[str, Any]] | Mapping[str, Any] | None:
        """The page's records: none, one or many. `id` identifies one on its site, and may be left out."""
        raise NotImplementedError

    def field(self, name: str) -> Field:
        return self.declared.get(name) or undeclared_field(name)

    def read_fields(self, page: Page, locale: str | None = None) -> Record:
        """What the page gives if it is taken to be of this kind: the fields that are declared with a `read`."""
        return {name: field.stored(field.read(page, locale)) for name, field in self.declared.items() if field.read}

    def after_selectors(self, fields: Record, found: Mapping[str, list[str]], page: Page, locale: str | None) -> Record:
        """The fields that must follow those which the user's selectors have set, from the texts `found`."""
        return {}

    def merged(self, stored: Record, draft: Record) -> Record:
        """The record that a new reading makes of a stored one. A kind that can be read in part joins the two."""
        return draft

    def differences(self, old: Record, new: Record) -> Record:
        """The old values of the fields that changed. A field that is new to the record is no change.

        `error` says why a fetch failed, and nothing of the site.
        """
        names = (name for name in own_fields(old) if name != "error")
        unequal = (name for name in names if old.get(name) != new.get(name))
        return {name: old.get(name) for name in unequal if self.field(name).has_changed(old, new)}
