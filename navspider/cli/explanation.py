"""Prints what navspider makes of one page: its type, its fields with their rivals, and its best links."""

from collections.abc import Iterator
from typing import Any

from navspider.cli.tables import print_table
from navspider.errors import KindError, UserError
from navspider.items import Record
from navspider.kinds import Kind
from navspider.kinds.custom.parsing import parsed_records
from navspider.kinds.overrides import apply_overrides, check_overrides
from navspider.kinds.product.candidates import Candidate, winner
from navspider.kinds.product.fields import Best
from navspider.kinds.product.ranker import use_models
from navspider.kinds.registry import kind_named, target_names
from navspider.navigate.link_features import Role
from navspider.navigate.prior import link_distances
from navspider.options.options import SiteSettings
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.urls import site_of
from navspider.page.walls import notice_of
from navspider.report.text import counted, printable
from navspider.runs.site.url_filter import is_file
from navspider.traps.url_rules import hard_refusal

RIVALS_SHOWN = 3
ROWS_SHOWN = 30
VALUE_WIDTH = 60
ROLES: tuple[Role, ...] = ("target", "listing")  # in the order of a kind's `page_types`


def explain(page: Page, own: SiteSettings, target: str | None, models: str | None, links: int) -> None:
    judged = page_type(use_models(page, models), models)
    shares = sorted(judged.probabilities.items(), key=lambda entry: -entry[1])
    print(printable(page.url))
    print(f"Page type: {judged.kind} ({', '.join(f'{kind} {share:.2f}' for kind, share in shares)})")
    if trouble := notice_of(page):
        print(f"It is a {trouble}, so a crawl takes no record from it.")
    kinds = [kind_named(name) for name in target_names()]
    likely = next((kind for kind in kinds if judged.kind in kind.page_types), kinds[0])
    role = dict(zip(likely.page_types, ROLES, strict=True)).get(judged.kind, "other")
    kind = kind_named(target) if target else likely
    if target or role == "target":
        _print_records(kind, page, own)
    else:
        print(f"To see its fields all the same, add --target with one of {', '.join(target_names())}.")
    if links:
        print()
        _print_links(page, kind.name, role, models, links)


def _print_records(kind: Kind, page: Page, own: SiteSettings) -> None:
    check_overrides(kind, own.fields)
    try:
        has_parse = type(kind).parse is not Kind.parse
        records = parsed_records(kind, page, own.locale) if has_parse else [kind.read_fields(page, own.locale)]
    except KindError as error:
        raise UserError(str(error)) from error
    if len(records) != 1:
        print(f"\n{counted(len(records), 'record')} on this page.")
    for record in records[:ROWS_SHOWN]:
        print()
        _print_record(kind, apply_overrides(kind, record, page, own.fields, own.locale), page, own)


def _print_record(kind: Kind, fields: Record, page: Page, own: SiteSettings) -> None:
    """A list of variants, posts or the like is a table of its own."""
    tables = {name: value for name, value in fields.items() if _is_table(value)}
    rows: list[dict[str, object]] = []
    for name, value in fields.items():
        if isinstance(read := kind.field(name).read, Best):
            rows += _field_rows(name, value, read.ranking(page, own.locale), own)
        elif name not in tables:
            rows += _field_rows(name, value, [], own)
    used = [column for column in rows[0] if any(row[column] for row in rows)] if rows else []
    print_table([{column: row[column] for column in used} for row in rows])
    for name, table in tables.items():
        print(f"\n{counted(len(table), name.removesuffix('s'))} on this page:")
        names = sorted((name for name in table[0] if name != "url"), key="text".__eq__)  # the long text last
        print_table([{printable(name): _plain(row.get(name)) for name in names} for row in table[:ROWS_SHOWN]])


def _is_table(value: Any) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(row, dict) for row in value)


def _field_rows(name: str, value: Any, ranking: list[Candidate[Any]], own: SiteSettings) -> Iterator[dict[str, object]]:
    best = None if name in own.fields else winner(ranking)
    chosen = _candidate_row(best) if best else {"source": own.fields.get(name), "score": None, "evidence": None}
    yield {"field": name, "value": None, **chosen} | {"value": _plain(value) or "(empty)"}
    rivals = {_plain(one.value): one for one in reversed(ranking) if not best or one.value != best.value}
    for rival in sorted(rivals.values(), key=lambda one: -one.score)[:RIVALS_SHOWN]:
        yield {"field": "  beat" if value else "  refused", **_candidate_row(rival)}


def _candidate_row(candidate: Candidate[Any]) -> dict[str, object]:
    signs = sorted(candidate.evidence.items(), key=lambda sign: -abs(sign[1]))
    evidence = ", ".join(f"{sign} {weight:+.1f}" for sign, weight in signs)
    score = f"{candidate.score:.1f}"
    return {"value": _plain(candidate.value), "source": candidate.source, "score": score, "evidence": evidence}


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        value = ", ".join(f"{name}: {choice}" for name, choice in value.items())
    elif isinstance(value, (list, tuple)):
        value = " > ".join(map(str, value))
    return "" if value is None else printable(value, VALUE_WIDTH)


def _print_links(page: Page, target: str, role: Role, models: str | None, count: int) -> None:
    ranked = link_distances(page, target, models, role)
    on_site = [(link, far) for link, far in ranked if site_of(link.url) == site_of(page.url) and link.url != page.url]
    open_to_us = [(link, far) for link, far in on_site if not (is_file(link.url) or hard_refusal(link.url))]
    shunned = len(on_site) - len(open_to_us)
    aside = f"; a crawl leaves out {shunned:,} (files, actions or malformed URLs)" if shunned else ""
    print(f"{counted(len(on_site), 'link')} on this site{aside}.")
    if open_to_us:
        print(f"The nearest to a new {target}, in expected clicks after the link:")
    best = open_to_us[:count]
    print_table([{"distance": f"{far:.2f}", "text": _plain(link.text), "url": link.url} for link, far in best])
