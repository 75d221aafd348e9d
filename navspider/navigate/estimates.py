"""What a link is expected to gain, and so how many links of its group may be in flight at once."""

from collections.abc import Collection

from navspider.navigate.stopping import HOPELESS, PROMISING, StopRule
from navspider.navigate.yields import LinkKind, Yields

# At or above this expected gain a group is swept with all the slots that it has earned.
RICH = 0.62
# What is read in any case goes before long shots.
REQUIRED_GAIN = 0.2
# A target behind a redirect costs two requests, so a listing that links to it directly is the better way.
DETOUR_SHARE = 0.25
# An audit may have one more request in flight for each this many that found nothing.
EMPTY_PER_SLOT = 4


def expected_gain(yields: Yields, group: str, prior: float) -> float:
    estimate = yields.estimate(group, prior)
    if yields.waits_for_main_navigation(group, prior):
        return min(estimate, PROMISING)
    if yields.fails_by_dead_links(group):
        estimate = max(estimate, PROMISING)
    if yields.is_untried_level(group):
        estimate = max(estimate, HOPELESS)
    is_owed = yields.groups[group].kind == LinkKind.REQUIRED_PAGE or yields.is_main_navigation(group)
    return max(estimate, REQUIRED_GAIN + prior / 100) if is_owed else estimate


def has_room(
    yields: Yields, stop_rule: StopRule, group: str, estimate: float, in_flight: Collection[tuple[str, float]]
) -> bool:
    """A rich group is fetched in parallel. An untried one waits, since what is in flight may change the choice.

    `in_flight` has each such link's group, and its estimate when it was picked.
    """
    same_group = sum(other == group for other, _ in in_flight)
    if not stop_rule.enabled:
        return same_group <= yields.of(group).requests // 2
    tally = yields.of(group)
    pays_after_redirects = tally.targets > 1 and estimate > DETOUR_SHARE / 2 and tally.total >= 1
    if estimate >= RICH or pays_after_redirects or yields.groups[group].kind == LinkKind.NEXT_PAGE:
        return same_group <= tally.total
    if estimate < PROMISING and any(expected >= PROMISING for _, expected in in_flight):
        return False
    # The longer nothing has been found, the less there is to wait for.
    return len(in_flight) < stop_rule.audit_spent / EMPTY_PER_SLOT and same_group <= tally.requests // EMPTY_PER_SLOT
