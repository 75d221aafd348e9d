"""Invents product pages for what real ones seldom show: a missing price, stale markup, a misleading heading."""

import json
from collections.abc import Iterator
from random import Random

from navspider.lab.labelled_products import LabelledProduct

_BUY = "<form><button>Add to basket</button></form>"
_PRICES = (
    '<div class="price">{now}</div>',
    "<div>{now}</div>",
    "<div>Price: {now}</div>",
)
_REDUCED = (
    '<div class="price"><s>{old}</s> {now}</div>',
    "<div><b>{now}</b> <del>{old}</del></div>",
    "<div><i>{old}</i><b>{now}</b></div>",
    "<div>List price: {old}</div><div>{now}</div>",
    "<div>{now}</div><div>{old}</div><div>23% less</div>",
    '<div class="old-price">{old}</div><div class="price">{now}</div>',
)
_BESIDE_ANOTHER = (
    '<div class="price">Estimate: {old} to {set}</div><div>{now}</div>',
    '<div class="price">{low} / mnd</div><div class="price">{now}</div>',
    '<div class="price">{low} maneda</div><div class="price">{now}</div>',
    '<div>{now}</div><div class="price">{in_euros}</div>',
    '<div class="price">Members {net}</div><div>List price {now}</div>',
)
_TAXED = ("<div>{net} excl. VAT</div><div>{now} incl. VAT</div>", '<b class="price">{net}</b><p>{now} inc VAT</p>')
_CARD = '<div><a href="/{0}"><img src="/{0}.png"></a><a href="/{0}">More</a><b class="price">{{low}}</b></div>'
_OTHER_AMOUNTS = (
    '<div class="price">{low} per month</div>',
    '<div class="price">Gift wrapping {low}</div>',
    "<div>Delivery {low}</div>",
    "<div>Spend {old} for a gift</div>",
    '<div class="price">Club price {net}</div>',
    '<div class="mini-cart"><b class="price">{old}</b></div>',
    '<div class="modal"><b>{low}</b></div>',
    '<footer><b class="price">{low}</b></footer>',
    '<div class="related"><b class="price">{low}</b></div>',
    f"<section>{_CARD.format('a')}{_CARD.format('b')}</section>",
)
_CODES = (
    "<div>SKU: {code}</div>",
    "<div>Product code: {code}</div>",
    "<div>Ref: {code}</div>",
    "<div>Model: {code}</div>",
    '<div class="sku">{code}</div>',
    "<div>MPN: {other}</div><div>Item no. {code}</div>",
    "<div>Part number: {other}</div><p>One<p>Two<div>SKU: {code}</div>",
    "<div>Model: {other}</div><p>One<p>Two<div>Ref: {code}</div>",
    "<table><tr><td>UPC</td><td>{code}</td></tr></table>",
    '<form data-sku="{code}"><button>Add to basket</button></form>',
)
_OTHER_CODES = ("<div>Model: 181cm</div>", '<div class="related">SKU: {other}</div>', "")
_HEADINGS = (
    "<title>{name} - {shop}</title><h1>{name}</h1>",
    "<title>{shop}</title><h1>{name}</h1>",
    '<title>{shop}</title><h1 class="logo">{shop} Ltd</h1><h2>Menu</h2><p>One<p>Two<p>Three<h2>{name}</h2>',
    '<title>{shop}: {name}</title><h1><a href="/">{shop}</a></h1><h2>{name}</h2>',
    '<title>{slogan}</title><div class="product-name">{name}</div>',
    '<title>{slogan}</title><h2>Service</h2><img alt="{name}"><h3>{name}</h3>',
    '<title>{slogan}</title><div class="breadcrumbs"><i>{name}</i></div><h3>{name}</h3><h3>Today</h3>',
    '<title>{name} {slogan}</title><p>{name}</p><h2 class="tagline">{slogan}</h2>',
    "<title>{name}</title><div>{name}</div><h2>Is {name} for me?</h2>",
    "<title>{name} | {shop}</title><h2>Overview</h2>",
    '<title>{slogan}</title><h2>Details</h2><script type="application/ld+json">{declared}</script>',
)
# A page's address and language, a script's currency, and what `$` then means.
_MARKETS = (
    ("com", "en", "", "USD"),
    ("ca", "en", "", "CAD"),
    ("com", "en-AU", "", "AUD"),
    ("com", "en", "NZD", "NZD"),
    ("ca", "en", "USD", "USD"),
    ("cl", "es-MX", "", "CLP"),
)


def invented_products(count: int) -> Iterator[LabelledProduct]:
    return (_product(Random(number)) for number in range(count))


def _product(random: Random) -> LabelledProduct:
    def words(count: int) -> str:
        syllables = (random.choice("bdgklmnprstv") + random.choice("aeiou") for _ in range(3 * count))
        return " ".join(map("".join, zip(*[syllables] * 3, strict=True))).title()

    name, shop, price = words(random.randint(2, 4)), words(1), random.randint(20, 900)
    ending, language, in_script, currency = random.choice(_MARKETS)
    amounts = {"now": price, "old": round(price * 1.3), "net": round(price / 1.2, 2), "low": round(price / 7, 2)}
    amounts["set"] = 2 * price
    code, other = (f"{words(1)[:2].upper()}{random.randint(100, 9999)}" for _ in range(2))
    shown = random.choice(random.choices([_PRICES, _REDUCED, _TAXED, _BESIDE_ANOTHER, ("",)], [3, 3, 1, 1, 3])[0])
    heading = _HEADINGS[0] if random.random() < 0.6 else random.choice(_HEADINGS)
    # Markup may be stale or without tax, but then the page shows the price.
    stated = random.choices([None, "now", "old", "net"], [4, 3, bool(shown), bool(shown)])[0]
    box = [shown, *random.sample(_OTHER_AMOUNTS, random.randint(0, 2))]
    if (stated == "net" and shown not in _TAXED) or shown in _BESIDE_ANOTHER or "{declared}" in heading:
        stated = None
    if stated == "now" and not shown:
        box.append(random.choice(["", "<div>Spare part {low}</div>", '<div class="price">{net} ex VAT</div>']))
    if 'class="price"' in shown and shown not in _TAXED and random.random() < 0.3:
        box.append("<div>Spare part {low}</div>")
    if shown in _PRICES and not stated and random.random() < 0.5:
        box.append(random.choice(["<div>Larger size for {old}</div>", "<div>With a stand it comes to {set}</div>"]))
    elif random.random() < 0.3:
        random.shuffle(box)
    has_code = random.random() < 0.6
    box += [random.choice(_CODES if has_code else _OTHER_CODES), random.choice(["", _BUY])]
    if shown in _PRICES and stated == "now" and random.random() < 0.5:
        box.append(f'{"<p>Set</p>" * 12}<s>{{set}}</s> <b class="sale-price">{{old}}</b>')
    box.append(random.choice(["", "", "<p>Shelf</p>" * random.randint(10, 40) + _CARD.format("c")]))
    written = {key: f"${amount:.2f}" for key, amount in amounts.items()}
    written["in_euros"] = f"€{price * 0.9:.2f}"
    written["declared"] = json.dumps({"@type": "Product", "name": name})
    body = f"{heading}{''.join(box)}".format(name=name, shop=shop, slogan=words(3), code=code, other=other, **written)
    if stated:
        markup = {"@type": "Product", "name": name, "offers": {"@type": "Offer", "price": amounts[stated]}}
        body += f'<script type="application/ld+json">{json.dumps(markup)}</script>'
    if in_script:
        body += f'<script>settings = {{"currency": "{in_script}"}}</script>'
    labels: dict[str, object] = {
        "name": name,
        "price": price if shown or stated else None,
        "sku": code if has_code else None,
    }
    labels |= {"regular_price": amounts["old"] if shown in _REDUCED else None} | (
        {"currency": currency} if shown else {}
    )
    return LabelledProduct(f'<html lang="{language}">{body}', f"https://{shop.lower()}.{ending}/item/7", labels)
