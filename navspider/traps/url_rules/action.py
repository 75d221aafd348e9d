"""A GET that changes something: add to cart, log out, vote, subscribe, delete.

Only whole path segments, parameter names and the values of dispatching parameters are read,
so /product/vote-for-pedro-shirt and ?q=delete are pages like any other.
"""

import re
from functools import cache, lru_cache
from typing import Literal

from navspider.page.url_parts import SplitUrl
from navspider.words import words

Role = Literal["command", "verb", "weak verb", "object", "reading", "catalogue", "id", ""]

_SCRIPT_ENDING = re.compile(r"\.(?:php\d?|aspx?|ashx|jsp|do|action|cgi|pl|cfm|js|json|html?)$")
_SEPARATORS = re.compile(r"[-_+]|%20")
_ROUTE_SEPARATORS = re.compile(r"[/.|:]|%2f|%7c")
_ROLES: dict[str, Role] = {
    "action_commands": "command",
    "action_verbs": "verb",
    "action_weak_verbs": "weak verb",
    "action_objects": "object",
    "reference_folders": "reading",
    "catalogue_folders": "catalogue",
}
_SWITCHED_OFF = ("0", "false", "no")


def acts(address: SplitUrl) -> bool:
    roles = tuple(map(_role, address.segments))
    return _path_acts(roles, bool(address.query)) or any(_pair_acts(*pair, roles) for pair in address.query)


@lru_cache(maxsize=5_000)
def _role(segment: str) -> Role:
    word = _SEPARATORS.sub("", _SCRIPT_ENDING.sub("", segment.lower().partition(";")[0]))
    return "id" if word.isdigit() else _roles_by_word().get(word, "")


@cache
def _roles_by_word() -> dict[str, Role]:
    return {word: role for name, role in reversed(_ROLES.items()) for word in words(name)}


@lru_cache(maxsize=1_000)
def _path_acts(roles: tuple[Role, ...], has_query: bool) -> bool:
    for place, role in enumerate(roles):
        if role not in ("command", "verb", "weak verb"):
            continue
        before, after = roles[:place], roles[place + 1 :]
        has_argument = has_query or "id" in before[-1:] or "id" in after[:2]
        if "reading" in before and not has_argument:  # /docs/api/delete
            return False
        if "object" in before[-3:] or (role != "command" and after[:1] == ("object",)):  # /cart/add, /add/cart
            return True
        is_a_name = "catalogue" in before[-1:] and not has_query and "id" not in after  # /product/vote
        if not is_a_name and (role == "command" or (role == "verb" and (has_argument or not after))):
            return True
    return False


@lru_cache(maxsize=5_000)
def _pair_acts(name: str, value: str, path: tuple[Role, ...]) -> bool:
    name = name.lower()
    if name in words("action_dispatchers"):
        roles = [_role(part) for part in _ROUTE_SEPARATORS.split(value.lower())]
        if name in ("action", "act", "do", "task", "op", "cmd") and "weak verb" in roles:
            return True
        return _path_acts((*path[-1:], *roles), has_query=True)
    role = _role(name)
    on_an_object = role == "weak verb" and "object" in path
    return (role in ("command", "verb") or on_an_object) and value.lower() not in _SWITCHED_OFF
