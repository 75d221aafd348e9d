"""How many links of a group may be in flight at once."""

from collections.abc import Collection

from navspider.navigate.estimates import RICH
from navspider.navigate.rewards import DETOUR_SHARE
from navspider.navigate.stopping import PROMISING, StopRule
from navspider.navigate.yields import Kind, Yields

# An audit may have one more request in flight for each this many that found nothing.
BARREN_PER_SLOT = 4


def has_room(
    yields: Yields, stop_rule: StopRule, group: str, estimate: float, in_flight: Collection[tuple[str, float]]
) -> bool:
    """Exploiters sweep a rich group in parallel. Explorers wait: what is in flight may change their way.

    `flying` has each such link's group, and its estimate when it was picked.
    """
    same_group = sum(other == group for other, _ in in_flight)
    if not stop_rule.enabled:
        return same_group <= yields.of(group).requests // 2
    tally = yields.of(group)
    pays_after_redirects = tally.targets > 1 and estimate > DETOUR_SHARE / 2 and tally.total >= 1
    if estimate >= RICH or pays_after_redirects or yields.groups[group].kind == Kind.FLIP:
        return same_group <= tally.total
    if estimate < PROMISING and any(expected >= PROMISING for _, expected in in_flight):
        return False
    # The longer nothing has been found, the less there is to wait for.
    return len(in_flight) < stop_rule.dry / BARREN_PER_SLOT and same_group <= tally.requests // BARREN_PER_SLOT
