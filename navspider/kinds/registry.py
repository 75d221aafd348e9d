"""The kinds by name: ours, each imported only when it is wanted, and those of NAVSPIDER_KINDS."""

import re
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from navspider.errors import UserError
from navspider.items import RESERVED_FIELDS
from navspider.kinds.field import Field
from navspider.kinds.kind import Kind

if TYPE_CHECKING:
    from navspider.kinds.target import Target

KINDS = {  # the first is the default
    "product": "navspider.kinds.product.fields:ProductKind",
    "thread": "navspider.kinds.thread.fields:ThreadKind",
    "page": "navspider.kinds.page.fields:PageKind",
    "examples": "navspider.kinds.examples.fields:ExamplesKind",
}
# The `type` of a row without a record, and of a subclass's item that names none.
_OTHER_TYPES = ("error", "item")
# It goes into `-a target=`, which ignores case, and into the names of jobs and files.
_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_UNDECLARED = Kind()

_registered: dict[str, Kind] = {}


def target_names() -> tuple[str, ...]:
    """What `target` may be set to. The `examples` argument chooses its kind by itself."""
    return tuple(name for name in (*KINDS, *_registered) if name != "examples")


def kind_named(name: str) -> Kind:
    """By a target's name or a record's type. One that nobody has declared has no fields."""
    return _built_in(name) if name in KINDS else _registered.get(name, _UNDECLARED)


def target_class(name: str) -> "type[Target]":
    kind = kind_named(name)
    target: type[Target] = resolve_name(kind.target)
    return target if hasattr(target, "name") else cast("type[Target]", type(target.__name__, (target,), {"name": name}))


def register_kinds(setting: object) -> None:
    """From a list of import paths or classes, or from comma-separated paths. They last as long as the process."""
    entries = setting.split(",") if isinstance(setting, str) else setting or ()
    if not isinstance(entries, list | tuple):
        raise UserError('NAVSPIDER_KINDS must be a list of import paths, such as ["people.Person"].')
    kinds: dict[str, Kind] = {}
    for entry in filter(None, (entry.strip() if isinstance(entry, str) else entry for entry in entries)):
        kind = _load(entry)
        if kind.name in (*KINDS, *_OTHER_TYPES, *kinds):
            raise UserError(f"NAVSPIDER_KINDS has {entry!r}, whose name {kind.name!r} is taken; choose another.")
        kinds[kind.name] = kind
    _registered.update(kinds)


@cache
def _built_in(name: str) -> Kind:
    kind: Kind = resolve_name(KINDS[name])()
    return kind


def _load(entry: object) -> Kind:
    try:
        found = resolve_name(entry) if isinstance(entry, str) else entry
        if not (fault := _fault_of(found)):
            return cast("type[Kind]", found)()
    except Exception as error:  # the user's own code
        fault = f"cannot be loaded ({type(error).__name__}: {error})"
    raise UserError(f"NAVSPIDER_KINDS has {entry!r}, which {fault}.")


def _fault_of(kind: object) -> str | None:
    if not (isinstance(kind, type) and issubclass(kind, Kind)):
        return "is not a subclass of navspider.kinds.Kind"
    if not (isinstance(kind.name, str) and _NAME.fullmatch(kind.name)):
        return 'needs a name of lower-case letters, digits, - and _, such as name = "person"'
    if not isinstance(kind.fields, list | tuple) or not all(isinstance(one, Field | str) for one in kind.fields):
        return 'needs a list of names or Fields, such as fields = ["name", Price("fee")]'
    names = [one if isinstance(one, str) else one.name for one in kind.fields]
    if taken := next((name for name in names if name in RESERVED_FIELDS), None):
        return f"declares {taken!r}, a field that navspider fills in itself; choose another name"
    if repeated := next((name for name in names if names.count(name) > 1), None):
        return f"declares the field {repeated!r} twice"
    if getattr(resolve_name(kind.target), "name", kind.name) != kind.name:
        return "extends a built-in kind; subclass Kind, or add your field with a selector or a pipeline"
    return "needs a method parse(self, page)" if kind.parse is Kind.parse and kind.target == Kind.target else None
