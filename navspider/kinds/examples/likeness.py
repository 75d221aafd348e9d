"""How far a page is from a kind that is known by a few examples."""

from dataclasses import dataclass, field
from typing import Self

from navspider.kinds.examples.traits import Traits

# For each aspect: what it costs to lack all of the kind's typical traits, and to have only traits that no example has.
COSTS = {
    "folders": (1.8, 0.4),
    "route": (1.8, 0.4),
    "shape": (0.2, 0.2),
    "frame": (0.5, 0.9),
    "subject": (0.4, 0.3),
    "markup": (0.2, 0.2),
    "layout": (1.3, 1.6),
    "wording": (0.4, 0.0),
}
# Products, recipes and the like are often filed by topic: among them, folders count only this much.
FOLDERS_WITHIN_SUBJECT = 0.25
# One example cannot show which of its traits are accidents, so its distances are divided by this.
LONE_EXAMPLE_REACH = 1.2
# Shops have several templates for products: with variants, sold out, in bundles.
PRODUCT_REACH = 2.0
MAX_DISTANCE = 1.1
# Only pages this near, or this far, are learned from, as alike or as unlike the examples.
SURELY_ALIKE, SURELY_NOT = 0.7, 1.3
# A trait that 9 in 10 pages of the kind have weighs about half of one that all have.
STRICTNESS = 6
# An aspect with next to no typical traits must not decide by one of them.
SLACK = 0.5


@dataclass(slots=True)
class Likeness:
    """For each aspect and each trait of the examples, how many pages of the kind have it, and how many others."""

    counts: dict[str, dict[str, list[int]]] = field(default_factory=dict)
    examples: int = 0
    alike: int = 0
    unlike: int = 0

    @classmethod
    def of(cls, examples: list[Traits]) -> Self:
        counts = {aspect: {trait: [0, 0] for each in examples for trait in sorted(each[aspect])} for aspect in COSTS}
        likeness = cls(counts, len(examples))
        for example in examples:
            likeness.learn(example, is_alike=True)
        return likeness

    def distance(self, traits: Traits) -> float:
        costs = {
            aspect: COSTS[aspect][0] * self._lacking(aspect, own) + COSTS[aspect][1] * self._unfamiliar(aspect, own)
            for aspect, own in traits.items()
        }
        if not traits["subject"].isdisjoint(self.counts["subject"]):
            costs["folders"] *= FOLDERS_WITHIN_SUBJECT
        reach = LONE_EXAMPLE_REACH if self.examples == 1 else 1
        if "product" in traits["subject"] and "product" in self.counts["subject"]:
            reach *= PRODUCT_REACH
        return sum(costs.values()) / reach

    def learn(self, traits: Traits, *, is_alike: bool) -> None:
        self.alike += is_alike
        self.unlike += not is_alike
        for aspect, own in traits.items():
            counts = self.counts[aspect]
            for trait in own.intersection(counts):
                counts[trait][not is_alike] += 1

    def _lacking(self, aspect: str, own: frozenset[str]) -> float:
        lacked = total = 0.0
        for trait, (alike, unlike) in self.counts[aspect].items():
            weight = (alike / self.alike) ** STRICTNESS * (1 - unlike / (self.unlike + 0.5))
            total += weight
            if trait not in own:
                lacked += weight
        return lacked / (total + SLACK)

    def _unfamiliar(self, aspect: str, own: frozenset[str]) -> float:
        return len(own.difference(self.counts[aspect])) / (len(own) + 1)
