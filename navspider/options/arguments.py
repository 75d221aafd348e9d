"""The spider's arguments: described, checked and turned into Options in this one place."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, get_args

from navspider.errors import UserError
from navspider.kinds.registry import target_names
from navspider.options.options import Options, Scope
from navspider.options.seeds import make_seeds
from navspider.options.site_settings import Sites
from navspider.options.suggestions import suggestion

ARGUMENTS = {
    "start": "URLs or bare domains, comma-separated, or a file of them",
    "target": "product (default), thread, page (every distinct content page), or a kind from NAVSPIDER_KINDS",
    "examples": "a few URLs, or a file of them: find pages of that kind",
    "scope": "site (default), section (what the start page lists), urls (only those given), or web",
    "max_pages": "the exact budget of requests per site; with scope=web, of the whole crawl",
    "thorough": "1: no stop rule; follow every link that is not a trap",
    "job": "names the crawl; by default the same command is the same job",
    "resume": "auto (default: an interrupted run of the last 12 hours), yes, or no",
    "emit": "all (default), or changes",
}
MAX_JOB_NAME = 200

# Words from other crawlers, which spelling alone would not lead to the right argument.
_MEANT = {"url": "start", "urls": "start", "domain": "start", "site": "start", "budget": "max_pages"}
_MEANT |= {"limit": "max_pages", "type": "target", "name": "job"}
_SWITCH = {"1": "yes", "true": "yes", "on": "yes", "0": "no", "false": "no", "off": "no"}


def parse_arguments(given: Mapping[str, Any], sites: Sites, models: str | None = None, concurrency: int = 1) -> Options:
    for name in given:
        if name not in ARGUMENTS and not name.startswith("_"):  # Scrapyd passes _job and _version
            raise UserError(f"There is no argument {name!r}; {_suggestion(name)}")
    for name in ("start", "examples"):
        if isinstance(given.get(name), str) and not given[name].strip():
            raise UserError(f"{name} is empty; give it {ARGUMENTS[name]}.")
    check_models(models)
    scope = _choice(given, "scope", get_args(Scope))
    target = _choice(given, "target", target_names())
    options = Options(
        seeds=(),
        target="examples" if given.get("examples") else target,
        scope=scope,
        max_pages=_budget(given.get("max_pages"), scope),
        thorough=_choice(given, "thorough", ("no", "yes")) == "yes",
        resume=_choice(given, "resume", ("auto", "yes", "no")),
        emit=_choice(given, "emit", ("all", "changes")),
        models=models or None,
        concurrency=concurrency,
        sites=sites.entries,
    )
    options = replace(options, seeds=make_seeds(given.get("start"), given.get("examples"), scope, sites))
    options = replace(options, job=_job_name(given.get("job"), options))
    return replace(options, arguments=_as_text(given, options))


def _as_text(given: Mapping[str, Any], options: Options) -> dict[str, str]:
    values = {"start": [seed.key for seed in options.seeds], "examples": None, **given}
    values |= {name: getattr(options, name) for name in ARGUMENTS if name not in ("start", "examples")}
    values["thorough"] = int(options.thorough)
    return {
        name: "none" if value is None else ",".join(value) if isinstance(value, list | tuple) else str(value).strip()
        for name, value in values.items()
    }


def check_models(folder: str | None) -> None:
    """A folder without weights would quietly stand for the shipped ones."""
    if folder and not Path(folder).is_dir():
        raise UserError(f"The models are to be in {folder}, which is not a folder.")
    if folder and not any(Path(folder).glob("*.npz")):
        raise UserError(f"{folder} holds no weights (.npz) from 'navspider train'.")


def _suggestion(name: str) -> str:
    return suggestion(name, ARGUMENTS, _MEANT) or f"they are {', '.join(ARGUMENTS)}."


def _choice(given: Mapping[str, Any], name: str, choices: tuple[str, ...]) -> Any:
    """The first choice is the default."""
    if given.get(name) is None:
        return choices[0]
    value = str(given[name]).strip().lower()
    if (choice := _SWITCH.get(value, value)) in choices:
        return choice
    advice = f"; {guess}" if (guess := suggestion(value, choices, {})) else "."
    raise UserError(f"{name} must be one of {', '.join(choices)}, not {given[name]!r}{advice}")


def _budget(given: object, scope: Scope) -> int | None:
    if given is None:
        if scope == "web":
            raise UserError("scope=web has no natural end: give it a budget in max_pages, such as 10000.")
        return None
    if not re.fullmatch(r"[0-9]{1,15}", text := str(given).strip()) or int(text) < 1:
        raise UserError(f"max_pages must be a whole number of 1 or more, in digits only, not {given!r}.")
    return int(text)


def _job_name(given: object, options: Options) -> str:
    if given is not None:
        name = str(given).strip()
        if not 0 < len(name) <= MAX_JOB_NAME or not name.isprintable():
            raise UserError(f"job must be a name of 1 to {MAX_JOB_NAME} printable characters.")
        return name
    start = sorted(url for seed in options.seeds for url in seed.start)
    examples = sorted(url for seed in options.seeds for url in seed.examples)
    digest = blake2b(json.dumps([start, options.target, examples, options.scope]).encode(), digest_size=4).hexdigest()
    sites = options.seeds[0].key.replace(":", "-") if len(options.seeds) == 1 else f"{len(options.seeds)}-sites"
    return f"{sites}-{options.target}-{digest}"
