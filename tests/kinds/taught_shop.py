"""A shop of one template, and a run that hands in its records as a crawl does."""

from navspider.page import Page
from tests.kinds.product_run import SITE, Run

NAMES = ["Jack plane", "Tenon saw", "Brass mallet", "Paring chisel", "Marking gauge", "Coping frame", "Oil stone"]
NAMES += ["Spoke shave", "Bench dog", "Try square", "Card scraper", "Hand drill", "Draw knife", "Saw vice", "Glue pot"]
NAMES += ["Mitre box", "Rasp handle", "Leather strop"]
COUNT = len(NAMES)
BUTTON = '<form><input name="qty"><button>Add to cart</button></form>'


def price_of(number):
    return f"{20 + 3 * number}.50"


def item(number, **parts):
    name = NAMES[number]
    parts = {
        "title": f"{name} | Elm",
        "head": "",
        "top": "",
        "heading": f"<h1>{name}</h1>",
        "picture": f'<img src="/photos/{number}.jpg" alt="{name}">',
        "before": "",
        "price": f'<p class="price">£{price_of(number)}</p>',
        "buy": BUTTON,
        "text": f'<p class="description">Our {name.lower()} is ground and oiled by hand before it leaves.</p>',
        "after": "",
        "box": "product",
        **parts,
    }
    return Page(
        '<html lang="en"><head><title>{title}</title>{head}</head><body><nav class="menu"><a href="/">Home</a></nav>'
        '{top}<main class="page"><div class="{box}">{heading}{picture}{before}{price}{buy}{text}</div>{after}</main>'
        '<footer class="foot"><a class="legal" href="/terms">Terms</a></footer></body></html>'.format(**parts),
        f"{SITE}/p/{number}",
        headers={"etag": f'"{number}"'},
    )


def shop(count=COUNT, **parts):
    """A part may be a function of the product's number."""
    return [item(n, **{key: part(n) if callable(part) else part for key, part in parts.items()}) for n in range(count)]


def handed_in(run, pages, is_last=False):
    findings = [found for page in pages for found in run.target.review(run.judge(page.unparsed()).findings, False)]
    return findings + (run.target.review(run.target.finish(), True) if is_last else [])


def by_number(findings):
    assert len({finding.id for finding in findings}) == len(findings)
    return {int(finding.url.rpartition("/")[2]): finding.read() for finding in findings}


def column(pages, field, run=None):
    """That field of each page's record, in the pages' order."""
    records = by_number(handed_in(run or Run(), pages, is_last=True))
    return [records[int(page.url.rpartition("/")[2])][field] for page in pages]
