"""The status that a site's run ends with, and the sentence that explains it."""

from dataclasses import dataclass

from navspider.crawl.health import Health
from navspider.crawl.outcome import Status
from navspider.navigate.result_count import SHORTFALL


@dataclass(frozen=True)
class Tale:
    """What a finished run has to go by."""

    target: str
    requests: int
    records: int
    cut_short: str  # why the run ended with work left, if it did
    vanished: int
    links_left: bool
    refused_by_robots: int
    promised: tuple[int, str]  # the most that a listing said it had, and its URL
    remark: str  # what to say of a run that went well, where the usual would mislead


def ending(tale: Tale, health: Health) -> tuple[Status, str]:
    (losses, loss), (walls, wall), (errors, error) = (
        health.count("lost"),
        health.count("blocked"),
        health.count("failed"),
    )
    promised, listing = tale.promised
    if tale.cut_short:
        return "partial", tale.cut_short
    if tale.vanished:
        return "partial", f"{tale.vanished} known pages vanished at once; they are marked gone if the next run agrees."
    if not tale.records and tale.refused_by_robots >= tale.requests:
        return "blocked", "Nothing was found, and robots.txt forbids most of the site's links."
    if not tale.records and 2 * walls >= tale.requests:
        return "blocked", f"Nothing was found, and most pages were closed to us, such as {wall}."
    if not tale.records and errors and (losses or 4 * errors >= tale.requests):
        return "failed", f"Nothing was found, and {errors} of the requests failed, such as {error}."
    if losses:
        return "partial", f"{losses} of the pages that looked wanted could not be fetched, such as {loss}."
    if tale.records and promised > SHORTFALL * tale.records:
        return "partial", f"{listing} speaks of {promised} results, but its pages and filters reached {tale.records}."
    if tale.remark:
        return "complete", tale.remark
    if not tale.records:
        return "complete", (
            f"No page was of the wanted kind ({tale.target}). Try a start URL nearer to one, another target, "
            "examples=URL,URL, thorough=1, or NAVSPIDER_RENDER=always if scripts build the site."
        )
    if tale.links_left:
        return "complete", "Its productive links are exhausted, and a sample of the rest found nothing new."
    return "complete", "Every link was followed."
