"""Fits the weights of product fields, and writes them with their card."""

import json
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from navspider.kinds.product.fields import product_fields
from navspider.kinds.product.ranker import MODEL, PRIORS, FieldWeights, use_weights
from navspider.lab import fit_fields as method
from navspider.lab.evaluate_fields import comparable
from navspider.lab.fit_fields import RANKERS, fit_fields, gather_choices
from navspider.lab.invented_products import invented_products
from navspider.lab.labelled_products import PER_SITE, LabelledProduct, labelled_products
from navspider.lab.scores import precision_recall_f1
from navspider.lab.train_page_type import CREDITS, NOT_STATED, credits_in, markdown_table
from navspider.page import Page

# Weights that were fitted to fewer sites would do worse than the shipped ones.
MIN_SITES = 100
INVENTED_PAGES = 1000


def train_fields(folders: list[Path], out: Path, leave_out: Collection[str] = ()) -> bool:
    """Writes `fields.json` and `fields.md` into `out`, if the folders have enough sites."""
    real = list(labelled_products(folders, leave_out))
    if len({product.site for product in real}) < MIN_SITES:
        return False
    choices = gather_choices([*real, *invented_products(INVENTED_PAGES)])
    folds = {product.fold for product in real}
    unseen = {fold: fit_fields([choice for choice in choices if choice.fold != fold]) for fold in folds}
    (out / f"{MODEL}.json").write_text(json.dumps(fit_fields(choices), indent=1) + "\n", encoding="utf-8")
    (out / f"{MODEL}.md").write_text(_card(real, unseen, credits_in(folders, leave_out)), encoding="utf-8")
    return True


def figures(products: list[LabelledProduct], weights: dict[int | None, FieldWeights]) -> list[list[str]]:
    """Each page is read afresh with its fold's weights."""
    labelled, found, right = Counter[str](), Counter[str](), Counter[str]()
    for product in products:
        fields = product_fields(use_weights(Page(product.html, product.url), weights[product.fold]))
        for name in RANKERS.keys() & product.labels.keys():
            got, label = fields[name], product.labels[name]
            labelled[name] += label is not None
            found[name] += got is not None
            right[name] += None not in (got, label) and comparable(name, got) == comparable(name, label)
    return [
        [name, str(labelled[name]), *precision_recall_f1(right[name], found[name], labelled[name])] for name in RANKERS
    ]


def _card(real: list[LabelledProduct], unseen: dict[int | None, FieldWeights], credits: dict[str, list[str]]) -> str:
    data = [
        [source, str(count), *credits.get(source, [NOT_STATED] * len(CREDITS))]
        for source, count in Counter(product.source for product in real).items()
    ]
    priors = ", ".join(f"{effect} {prior:+g}" for effect, prior in PRIORS.items())
    return f"""# Weights of product fields

What each piece of evidence counts for a product's name, prices, currency and codes, in log odds. The weights are in
`{MODEL}.json`, by the names that `navspider inspect` prints. Written by `navspider train`.

## Figures on unseen domains

{len(real)} pages of {len({product.site for product in real})} sites are split into {len(unseen)} folds by domain,
each read with weights fitted without it. The evidence itself was designed with these pages in view.
The domains of `navspider evaluate --held-out` are not used.

{markdown_table(["field", "labels", "precision", "recall", "F1"], figures(real, unseen))}

## Method

- A softmax over the values that a page offers for a field, with "none" as one more at a score of 0.
- Each weight keeps its sign and is drawn towards a prior, with a standard deviation of {method.SPREAD}.
- The prior follows from what the evidence is declared to do: {priors}.
  Evidence that has no weight in the file counts as its prior.
- For the price, each real page is also shown without its structured data, and without its right amount, so that
  the other amounts teach when to give none.
- A recording gives {PER_SITE} pages, and a site weighs as much as {method.SITE_WEIGHT} pages at most.

## Data

{markdown_table(["Name", "pages", *CREDITS], data)}

{INVENTED_PAGES} invented pages (`navspider.lab.invented_products`) show what real ones seldom do, such as stale markup.
They count in no figure, and weigh {method.INVENTED_WEIGHT} of a real page each. The weights hold no page's text.
"""
