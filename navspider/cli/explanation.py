"""Prints what navspider makes of one page: its type, its fields with their rivals, and its best links."""

from collections.abc import Iterator
from typing import Any

from navspider.cli.tables import print_table
from navspider.kinds.overrides import apply_overrides
from navspider.kinds.product.evidence import Candidate, winner
from navspider.kinds.product.fields import explain_product, product_fields
from navspider.navigate.features import Role
from navspider.navigate.prior import link_distances
from navspider.options.options import SiteSettings
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.urls import site_of
from navspider.page.walls import notice_of
from navspider.report.text import counted, printable
from navspider.runs.site.gate import is_file
from navspider.traps.url_rules import hard_refusal

RIVALS_SHOWN = 3
POSTS_SHOWN = 10
VALUE_WIDTH = 60
TARGET_OF = {"thread": "thread", "board": "thread"}
ROLES: dict[str, Role] = {"product": "target", "thread": "target", "category": "listing", "board": "listing"}


def explain(page: Page, own: SiteSettings, target: str | None, models: str | None, links: int) -> None:
    judged = page_type(page, models)
    shares = sorted(judged.probabilities.items(), key=lambda entry: -entry[1])
    print(printable(page.url))
    print(f"Page type: {judged.kind} ({', '.join(f'{kind} {share:.2f}' for kind, share in shares)})")
    if trouble := notice_of(page):
        print(f"It is a {trouble}, so a crawl takes no record from it.")
    if read := {"product": _print_product, "thread": _print_thread}.get(target or judged.kind):
        print()
        read(page, own)
    else:
        print("To see its fields all the same, add --target product or --target thread.")
    if links:
        print()
        _print_links(
            page, target or TARGET_OF.get(judged.kind, "product"), ROLES.get(judged.kind, "other"), models, links
        )


def _print_product(page: Page, own: SiteSettings) -> None:
    fields = apply_overrides(product_fields(page, own.locale), page, own.fields, own.locale)
    rankings = explain_product(page, own.locale).items()
    print_table([row for name, ranking in rankings for row in _field_rows(name, fields[name], ranking, own)])
    if fields["variants"]:
        print(f"\n{counted(len(fields['variants']), 'variant')}:")
        print_table([{name: _plain(value) for name, value in variant.items()} for variant in fields["variants"]])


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


def _print_thread(page: Page, own: SiteSettings) -> None:
    from navspider.kinds.thread.fields import thread_fields

    fields = apply_overrides(thread_fields(page), page, own.fields, own.locale)
    print(f"Title: {_plain(fields['title'])}\nBoard: {_plain(fields['board'])}")
    more = "" if fields["complete"] else ", which is one of several"
    print(f"{counted(len(fields['posts']), 'post')} on this page{more}:")
    posts = fields["posts"][:POSTS_SHOWN]
    print_table([{name: _plain(post[name]) for name in ("author", "date", "text")} for post in posts])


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
