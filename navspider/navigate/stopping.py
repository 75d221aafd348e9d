"""When a site is done: its menus, categories and their pages are read, and an audit of the rest finds nothing."""

from navspider.store.state import SiteState

# At or above this expected gain, a link is simply followed. Below it, following it is part of the audit.
PROMISING = 0.1
# Below this, a group has had its sample.
HOPELESS = 0.02
HOPELESS_IF_COVERED = 0.05
# The audit may make this many requests, and this many more for each target found, since the last new target.
AUDIT_REQUESTS = 40
AUDIT_PER_TARGET = 0.1
# With no target yet nothing has been learned, so no group is hopeless and the search is longer.
SEARCH_REQUESTS = 120
# Links that keep looking promising and never deliver must end too.
PROMISING_COST = 0.25


class StopRule:
    def __init__(self, state: SiteState, enabled: bool) -> None:
        self._counts = state.table("stop-rule")
        self.enabled = enabled

    @property
    def audit_spent(self) -> float:
        """How much of the audit has been spent since the last new target."""
        return float(self._counts.get("dry", 0))

    @property
    def targets(self) -> int:
        return int(self._counts.get("targets", 0))

    def spend(self, estimate: float) -> None:
        self._counts["dry"] = self.audit_spent + (PROMISING_COST if estimate >= PROMISING else 1)

    def found(self) -> None:
        self._counts["dry"] = 0
        self._counts["targets"] = self.targets + 1

    def allows(self, estimate: float, covered: bool) -> bool:
        """`covered`: one listing has shown every known target, which is itself an audit."""
        if not self.enabled:
            return True
        if not self.targets:
            return self.audit_spent < SEARCH_REQUESTS
        return (
            estimate >= (HOPELESS_IF_COVERED if covered else HOPELESS)
            and self.audit_spent < AUDIT_REQUESTS + AUDIT_PER_TARGET * self.targets
        )
