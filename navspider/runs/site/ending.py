"""The status that a site's run ends with, and the sentences that explain it."""

from collections import Counter
from dataclasses import dataclass, field, replace

from navspider.navigate.promises import ENOUGH_PAGES, Promise
from navspider.navigate.totals import Shortfall
from navspider.runs.site.account import Came, Debt, Statement
from navspider.runs.site.base import BaseCrawl
from navspider.runs.site.evidence import MAX_UNREAD, ROBOTS_FORBID, described
from navspider.runs.site.parts import Parts
from navspider.store.outcome import Status, Unread

SAMPLES = 2
# Where nothing was found: with so many working pages for each one that is owed, the site itself was seen.
WORKING_PER_OWED = 5


@dataclass(frozen=True)
class Ending:
    status: Status
    reason: str
    missing: int = 0
    notes: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def ending_of(unit: BaseCrawl, parts: Parts) -> Ending:
    statement = parts.account.statement(unit.records)
    if not unit.records and _are_only_odd_pages(parts, statement.outstanding):
        statement = replace(statement, outstanding=[])
    shortfalls, excused = _shortfalls(parts, statement)
    missing = sum(shortfall.missing for shortfall in shortfalls)
    status, reason = _status(unit, parts, statement, shortfalls)
    if parts.health.verdict and parts.opened:
        missing = max(missing + _worth(parts, parts.navigator.promised()), parts.revisits.unconfirmed)
    notes = [shortfall.reason for shortfall in shortfalls if shortfall.reason != reason and not parts.health.verdict]
    if missing and unit.records:
        reason += f" About {_counted(missing, 'record')} {'is' if missing == 1 else 'are'} missing."
    unread = [debt.unread for debt in (*statement.outstanding, *statement.absent)[:MAX_UNREAD]]
    return Ending(status, reason, missing, [*notes, *excused, *_remarks(parts, statement)], unread)


def _are_only_odd_pages(parts: Parts, owed: list[Debt]) -> bool:
    """A site without targets has a bare page or two, such as slides, that were only guessed to be listings."""
    are_guesses = all(
        debt.promise == Promise.LISTING and not (debt.entry.has_failed or debt.entry.promise) for debt in owed
    )
    return are_guesses and len(owed) < ENOUGH_PAGES and _was_seen(parts, owed)


def _was_seen(parts: Parts, owed: list[Debt]) -> bool:
    return parts.health.answers > WORKING_PER_OWED * len(owed)


def _status(unit: BaseCrawl, parts: Parts, statement: Statement, shortfalls: list[Shortfall]) -> tuple[Status, str]:
    if parts.health.verdict:
        status, reason = parts.health.verdict
        return "partial" if status == "failed" and unit.records else status, reason
    if parts.facts["unfinished"]:
        return "partial", unit.why_cut_short
    if not unit.records and (cause := _why_nothing(unit, parts, statement)):
        return cause
    if shortfalls:
        return "partial", shortfalls[0].reason
    if not unit.records:
        return "complete", _no_such_pages(unit, parts)
    if parts.section and not parts.facts.get("listings") and not parts.kind.exhaustive:
        return "complete", "The start URL lists nothing, so the section is that one page."
    if parts.news and parts.news.compares:
        return "complete", "Only boards and threads with news were read again."
    if parts.frontier.leads:
        return "complete", "Its productive links are exhausted, and a sample of the rest found nothing new."
    return "complete", "Every link was followed."


def _shortfalls(parts: Parts, statement: Statement) -> tuple[list[Shortfall], list[str]]:
    """All that keeps the site from being complete, the largest first; and a note on what its sitemaps make good."""
    excused = []
    owed, short = statement.outstanding, None
    found = parts.navigator.found()
    if not (parts.facts["unfinished"] or parts.health.verdict or parts.kind.exhaustive):
        short = parts.navigator.totals.shortfall(found, parts.is_dead_end)
    # Many shops cap their listings, or forbid their pagers, and give crawlers a sitemap instead.
    if (short or any(map(_is_forbidden_listing, owed))) and parts.navigator.sitemaps_fill_in(found):
        gap = short.reason if short else "robots.txt forbids some of its listing pages."
        excused.append(f"{gap} Its sitemaps name more than its listings show, and were relied on.")
        owed, short = [debt for debt in owed if not _is_forbidden_listing(debt)], None
    shortfalls = [*([_unread(parts, owed)] if owed else []), *([short] if short else [])]
    if vanished := parts.revisits.held_back:
        reason = f"{_counted(vanished, 'known page')} vanished at once; they are marked gone if the next run agrees."
        shortfalls.append(Shortfall(vanished, reason))
    if unfinished := parts.revisits.unfinished:
        reason = f"{_counted(len(unfinished), 'record')} could be read only in part, such as {unfinished[0]}."
        shortfalls.append(Shortfall(0, reason))
    if elsewhere := parts.subdomains.targets:
        hosts = ", ".join(host for host, _ in Counter(elsewhere.values()).most_common(SAMPLES))
        reason = (
            f"Its listings lead to {_counted(len(elsewhere), 'page')} on {hosts}, which is not among the start URLs."
        )
        shortfalls.append(Shortfall(len(elsewhere), reason))
    return sorted(shortfalls, key=lambda shortfall: -shortfall.missing), excused


def _is_forbidden_listing(debt: Debt) -> bool:
    return debt.promise == Promise.LISTING and debt.entry.cause == ROBOTS_FORBID


def _unread(parts: Parts, owed: list[Debt]) -> Shortfall:
    promises = Counter(debt.promise for debt in owed)
    pages = " and ".join(
        _counted(promises[promise], noun)
        for promise, noun in ((Promise.TARGET, "wanted page"), (Promise.LISTING, "listing page"))
        if promises[promise]
    )
    # The records of a listing that an earlier run read are asked for by themselves.
    promises.subtract(debt.promise for debt in owed if debt.entry.promise == Promise.LISTING and parts.revisits.known)
    promises[Promise.TARGET] += sum(parts.revisits.records_behind(debt.entry.record) - 1 for debt in owed)
    return Shortfall(_worth(parts, promises), f"{pages} could not be read, such as {_samples(owed)}.")


def _worth(parts: Parts, promises: Counter[Promise]) -> int:
    """In records. A listing is taken to be like those that were read."""
    listings = len(parts.navigator.totals.first_pages())
    each = max(1, parts.navigator.stop_rule.targets // max(1, listings))
    return promises[Promise.TARGET] + each * promises[Promise.LISTING]


def _why_nothing(unit: BaseCrawl, parts: Parts, statement: Statement) -> tuple[Status, str] | None:
    """What kept the crawl from seeing the site, if anything did."""
    owed = [debt for debt in statement.outstanding if debt.state != "rejected"]
    walls = [unread for unread in parts.account.of_kind(Came.REFUSED) if unread.status]
    errors = parts.account.of_kind(Came.FAILED)
    if parts.gate.refusals.get("robots", 0) >= unit.requests:
        return "blocked", "Nothing was found, and robots.txt forbids most of the site's links."
    if 2 * len(walls) >= unit.requests:
        return "blocked", f"Nothing was found, and most pages were closed to us, such as {_sample(walls[0])}."
    if owed and not statement.rejected and not _was_seen(parts, owed):
        status: Status = "blocked" if all(debt.state == "refused" for debt in owed) else "failed"
        return status, f"Nothing was found: {_unread(parts, owed).reason}"
    if 4 * len(errors) >= unit.requests:
        return "failed", f"Nothing was found, and {len(errors):,} of the requests failed, such as {_sample(errors[0])}."
    if (start := parts.facts.get("dead end")) and parts.health.answers == 1:
        return "failed", f"Nothing was found: {start}.{_other_host(parts)}"
    if not statement.outstanding and (items := parts.account.failed_menu_items()):
        return "partial", f"Nothing was found, but the menu leads to a page that failed: {_sample(items[0])}."
    return None


def _no_such_pages(unit: BaseCrawl, parts: Parts) -> str:
    read = _counted(parts.health.answers, "page")
    sentence = f"Of the {read} that could be read, none was of the wanted kind ({parts.kind.name})."
    if denied := parts.gate.refusals.get("site-settings"):
        sentence += f" NAVSPIDER_SITES excluded {_counted(denied, 'link')}."
    return sentence + _other_host(parts)


def _other_host(parts: Parts) -> str:
    host = parts.subdomains.most_linked
    return f" It links to {host}, which is not among the start URLs." if host else ""


def _remarks(parts: Parts, statement: Statement) -> list[str]:
    remarks = [f"The example {dead} could not be read, and was left out." for dead in parts.facts.get("dead", [])]
    walls = [unread for unread in parts.account.of_kind(Came.REFUSED) if unread.status]
    if walls and not parts.health.verdict:
        remarks.append(f"{len(walls):,} of the pages asked for were closed to us, such as {_sample(walls[0])}.")
    if dead := [debt for debt in statement.absent if not debt.entry.record]:
        remarks.append(f"{_counted(len(dead), 'wanted link')} led nowhere, such as {_samples(dead)}.")
    if statement.rejected:
        pages = _counted(len(statement.rejected), "page")
        remarks.append(f"Fetched as targets and rejected: {pages}, such as {_samples(statement.rejected)}.")
    if merges := parts.facts.get("merges"):
        pairs = " and ".join(f"{url} (into {first})" if first else url for url, first in parts.facts["merged"])
        remarks.append(f"Merged into a record that another URL had given: {_counted(merges, 'page')}, such as {pairs}.")
    return remarks


def _samples(debts: list[Debt]) -> str:
    """Of the commonest causes, one each."""
    causes = Counter(debt.entry.cause for debt in debts).most_common(SAMPLES)
    return " and ".join(_sample(next(d for d in debts if d.entry.cause == cause).unread) for cause, _ in causes)


def _sample(unread: Unread) -> str:
    return f"{unread.url} ({described(unread)})"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
