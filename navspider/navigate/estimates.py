"""What a link is expected to gain, with the floors and ceilings that the site's structure sets."""

from navspider.navigate.stopping import HOPELESS, PROMISING
from navspider.navigate.yields import Kind, Yields

# At or above this expected gain a group is swept with all the slots that it has earned.
RICH = 0.62
# What is read in any case goes before long shots.
OWED = 0.2


def expected_gain(yields: Yields, group: str, prior: float) -> float:
    estimate = yields.estimate(group, prior)
    if yields.waits_for_skeleton(group, prior):
        return min(estimate, PROMISING)
    if yields.fails_by_dead_links(group):
        estimate = max(estimate, PROMISING)
    if yields.is_unscouted(group):
        estimate = max(estimate, HOPELESS)
    is_owed = yields.groups[group].kind == Kind.OWED_FLIP or yields.is_skeleton(group)
    return max(estimate, OWED + prior / 100) if is_owed else estimate
