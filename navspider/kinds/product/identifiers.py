"""A product's codes: the shop's SKU, the maker's MPN and the GTIN."""

import re
from collections.abc import Iterator
from itertools import islice

from navspider.kinds.product.candidates import Candidate, chosen, ranked, winner
from navspider.kinds.product.codes import MAX_CODE_LENGTH, plain_code, valid_gtin
from navspider.kinds.product.controls import buy_controls
from navspider.kinds.product.declared import GTIN_PROPERTIES, declared_offers, main_product, text
from navspider.kinds.product.embedded import near_name
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.labelled import LabelledValue, labelled_values
from navspider.kinds.product.name import product_name
from navspider.kinds.product.ranker import Ranker
from navspider.kinds.product.similarity import share_in
from navspider.kinds.product.titles import is_shop_name, slug
from navspider.kinds.product.variants import chosen_variant, variants
from navspider.page import Page, per_page
from navspider.page.phrases import fold, phrases

CODE = Ranker(
    "code",
    settles="of_chosen_variant",
    supports="""called_sku called_item called_code called_model called_mpn called_barcode called_so right_check_digit
        marked_as_sku declared declared_as_id of_a_variant also_stated near_title in_url in_script in_buy_form
        also_shown""",
    opposes="unproven no_separator mid_sentence no_digit hidden in_review stated_one_differs",
    rules_out="elsewhere is_a_measure in_a_chooser",
)
_SKU_SIGNS = {
    "sku": "called_sku",
    "item": "called_item",
    "code": "called_code",
    "model": "called_model",
    "mpn": "called_mpn",
    "gtin": "called_barcode",
}
_META_SKUS = ("product:retailer_item_id", "product:sku", "og:sku", "sku", "product:retailer_part_no")
_META_GTINS = ("product:ean", "product:upc", "product:gtin", "product:isbn", "og:upc", "og:ean", "book:isbn")
# One word, or a few in capitals and digits: `AB 120 44`.
_CODE = re.compile(r"[A-Z0-9][A-Z0-9./_+-]*(?: [A-Z0-9./_+-]+){1,3}(?=$| ?[|,;(])|[^\W_][\w./+#-]*")
_WORDY_CODE = re.compile(r"(?:[^\W\d_]+ ){1,3}[\w./-]*\d[\w./-]*")
_SCRIPT_SKU = re.compile(r"""["']?\b(?:product_?)?(?:sku|SKU|Sku)["']?\s*:\s*["']([\w ./-]{2,64})["']""")
# After "Model:", fashion shops give the height of the person in the picture.
_MEASURE = re.compile(r"(?:^| )(?:\d{1,3}(?:\.\d+)? ?(?:cm|kg|ft)|[12]m\d\d|[12]\.\d\d ?m)$", re.I)
# On a hose or a bearing, "ID" is the inner diameter.
_DIMENSION = re.compile(r"""\d{1,3}(?:[ .,/-]\d{1,3}){0,2} ?(?:["”″]|(?:mm|cm|in|inch|inches|ft|мм|см)\b(?! stock))""")
_NUMBER_IN_URL = re.compile(r"(?<![\d%])\d{6,14}(?!\d)")
_SEPARATOR = re.compile("[: #.]")
_DIGIT = re.compile(r"\d")
_DIGIT_GROUPS = re.compile(r"[0-9][0-9 -]{6,18}[0-9Xx]")
# An element that is only marked as the code, with no label, stands close to the title.
MARKED_LINES = 40
# A shorter code may be in a URL by chance.
MIN_TELLING_LENGTH = 5
MAX_ADVERT_LINE = 40

_CODE_NAME = re.compile(r"(?:data-)?(?:(?:product|item)[-_]?)?sku|(?:data-)?(?:product[-_]?code|item[-_]?number|artnr)")
_ONE_CODE = re.compile(r"(?=.*\d)[\w./-]{3,}")


def sku(page: Page) -> str | None:
    return chosen(sku_candidates(page))


@per_page
def sku_candidates(page: Page) -> list[Candidate[str]]:
    stated = _stated_skus(page)
    codes = {candidate.value for candidate in stated}
    labelled = (
        _shown(
            page,
            found,
            code,
            **{_SKU_SIGNS[found.kind]: True},
            also_stated=code in codes,
            stated_one_differs=bool(codes) and code not in codes and found.kind not in ("sku", "item"),
            in_url=code.lower() in page.url.lower(),
        )
        for found in labelled_values(page)
        if found.kind in _SKU_SIGNS and (code := _code(_without_issuer(page, found)))
        # Some shops call their own code a UPC. A real one starts with a digit.
        if found.kind != "gtin" or (code[0].isalpha() and _DIGIT.search(code) and (found.punctuated or found.in_table))
    )
    found = ranked([*labelled, *stated])
    best_of_marked = sum(CODE.weigh(page, marked_as_sku=True, near_title=True, unproven=True).values())
    if found and found[0].score > best_of_marked:
        return found
    found = ranked([*found, *_marked_skus(page)])
    return found if winner(found) else ranked([*found, *_form_skus(page), *_script_skus(page), *_advert_numbers(page)])


@per_page
def mpn_candidates(page: Page) -> list[Candidate[str]]:
    stated = _stated(
        page, "markup", plain_code(_declared(page, "mpn") or page.meta.get("product:mfr_part_no")), declared=True
    )
    labelled = (
        _shown(page, found, code, called_so=True)
        for found in labelled_values(page)
        if found.kind == "mpn" and (code := _code(found))
    )
    return ranked([*stated, *labelled])


@per_page
def gtin_candidates(page: Page) -> list[Candidate[str]]:
    variant = chosen_variant(page) or (variants(page)[0] if len(variants(page)) == 1 else None)
    stated = _stated(page, "variant", variant.gtin if variant else None, of_chosen_variant=True)
    for name in filter(_declared_names(page).__contains__, GTIN_PROPERTIES):
        stated += _stated(page, "markup", valid_gtin(_declared(page, name)), declared=True)
    for written in filter(None, map(page.meta.get, _META_GTINS)):
        stated += _stated(page, "meta", valid_gtin(written), declared=True)
    labelled = (
        _shown(page, found, code, called_so=True, right_check_digit=True)
        for found in labelled_values(page)
        if found.kind == "gtin" and (digits := _DIGIT_GROUPS.match(found.value))
        if (code := valid_gtin(digits[0]) or valid_gtin(digits[0].split()[0]))
    )
    return ranked([*stated, *labelled])


def _stated_skus(page: Page) -> list[Candidate[str]]:
    variant, offered = chosen_variant(page), variants(page)
    product_id = text(main_product(page), "productID", "identifier", "productGroupID")
    in_meta = next(filter(None, map(page.meta.get, _META_SKUS)), None)
    return [
        *_stated(page, "variant", plain_code(variant.sku if variant else None), of_chosen_variant=True),
        *_stated(page, "markup", _unlabelled(_declared(page, "sku")), declared=True),
        *_stated(page, "markup", _unlabelled(product_id), declared_as_id=True),
        *_stated(page, "meta", plain_code(in_meta), declared_as_id=True),
        *_stated(page, "variant", plain_code(offered[0].sku if offered else None), of_a_variant=True),
    ]


def _form_skus(page: Page) -> Iterator[Candidate[str]]:
    for code in islice(_form_codes(page), 3):
        yield from _stated(page, "form", code, in_buy_form=True, also_shown=code in focus_of(page).shown.text)


def _script_skus(page: Page) -> Iterator[Candidate[str]]:
    for match in islice(near_name(page, _SCRIPT_SKU), 3):
        code = plain_code(match[1])
        yield from _stated(page, "script", code, in_script=True, also_shown=match[1] in focus_of(page).shown.text)


def _advert_numbers(page: Page) -> Iterator[Candidate[str]]:
    """The URL's number, at the end of a short line: whatever the words before it are, they call it the advert's."""
    shown = focus_of(page).shown
    for number in _NUMBER_IN_URL.findall(page.url.split("/", 3)[-1])[-2:]:
        line = shown.line_at(end) if (end := shown.text.find(f"{number}\n")) > 0 else None
        if line is None or len(shown.lines[line]) > MAX_ADVERT_LINE or "/" in shown.lines[line]:
            continue
        if shown.text[end - 1] in "\n :#№." and number not in (product_name(page) or ""):
            found = LabelledValue("sku", number, shown.nodes[line], line, True, True)
            yield _shown(page, found, number, in_url=True)


def _marked_skus(page: Page) -> Iterator[Candidate[str]]:
    focus = focus_of(page)
    shown = focus.shown
    first = max(0, focus.line - MARKED_LINES // 4)
    for line, written in enumerate(shown.lines[first : focus.line + MARKED_LINES], first):
        if len(written) > MAX_CODE_LENGTH or not _DIGIT.search(written):
            continue
        words, node = written.lstrip("#( ").rstrip(")"), shown.nodes[line]
        if _CODE.fullmatch(words) and (code := plain_code(words)):
            marked, in_url = "sku" in focus.close_hints(node, levels=1), _is_in_url(page, code)
            if marked or (in_url and not share_in(code, product_name(page) or "")):
                found = LabelledValue("sku", words, node, line, True, True)
                yield _shown(page, found, code, marked_as_sku=marked, in_url=in_url and not marked)


def _is_in_url(page: Page, code: str) -> bool:
    return len(code) >= MIN_TELLING_LENGTH and share_in(code, slug(page)) == 1


@per_page
def _declared_names(page: Page) -> set[str]:
    """In lower case, the properties that the product or any of its offers has."""
    things = (main_product(page), *(offer.thing for offer in declared_offers(page)))
    return {name.lower() for thing in things for name in thing}


def _declared(page: Page, name: str) -> str | None:
    """The product's own property, or the one that all its offers agree on."""
    if name not in _declared_names(page):
        return None
    of_offers = {text(offer.thing, name) for offer in declared_offers(page)} - {None}
    return text(main_product(page), name) or (of_offers.pop() if len(of_offers) == 1 else None)


def _unlabelled(written: str | None) -> str | None:
    """Microdata often takes in the label: `SKU: 123`."""
    if not written or not _SEPARATOR.search(written):
        return plain_code(written)
    label = phrases("field_labels").leading(fold(written[:MAX_CODE_LENGTH]))
    if label and _SEPARATOR.match(written, label.end):
        written = written[label.end :].lstrip(". ")
    return plain_code(written)


def _without_issuer(page: Page, found: LabelledValue) -> LabelledValue:
    """`Reference: Example: 123`"""
    issuer, colon, rest = found.value.partition(": ")
    return found._replace(value=rest) if colon and is_shop_name(page, issuer) else found


def _code(found: LabelledValue) -> str | None:
    match = _CODE.match(found.value.lstrip("#( "))
    if not match or len(code := match[0]) < 2:
        return None
    if found.kind == "sku" and found.punctuated and code.isalpha() and _WORDY_CODE.fullmatch(found.value):
        return plain_code(found.value)
    if found.kind == "model" and not (found.punctuated or found.in_table):
        return None
    whole = len(code) >= len(found.value) - 1
    if any(map(str.isdigit, code)):
        return plain_code(code) if whole or found.punctuated or len(code) > 4 else None
    is_word = code.istitle() or (code.isalpha() and code.islower())
    return plain_code(code) if whole and (found.punctuated or code.isupper()) and not is_word else None


def _stated(page: Page, source: str, code: str | None, **signs: float) -> list[Candidate[str]]:
    return [Candidate(code, source, CODE.weigh(page, **signs))] if code else []


def _shown(page: Page, found: LabelledValue, code: str, **signs: float) -> Candidate[str]:
    focus = focus_of(page)
    evidence = CODE.weigh(
        page,
        **signs,
        unproven=True,
        near_title=focus.nearness(found.line),
        no_separator=not found.punctuated,
        mid_sentence=not found.alone,
        no_digit=not any(map(str.isdigit, code)),
        is_a_measure=found.kind != "sku" and bool(_MEASURE.search(code) or _DIMENSION.match(found.value)),
        in_a_chooser=found.node.tag == "option",
        hidden="hidden" in focus.hints(found.node),
        elsewhere=focus.is_elsewhere(found.node)
        and not ("breadcrumb" in focus.hints(found.node) or _is_in_url(page, code)),
        in_review="review" in focus.hints(found.node),
    )
    return Candidate(code, "text", evidence, found.node)


def _form_codes(page: Page) -> Iterator[str]:
    """From the attributes around the buy button and the title, and from the button's form."""
    title = focus_of(page).title
    pairs: list[tuple[str, str]] = []
    for control in buy_controls(page)[:1]:
        pairs += [pair for node in (control, *control.iterancestors()) for pair in node.items()]
        for form in control.iterancestors("form"):
            fields = [(field.get("name", ""), field.get("value", "")) for field in form.iter("input")]
            codes = {field for field in fields if _CODE_NAME.fullmatch(field[0].lower())}
            # Several are those of variants or of accessories.
            pairs += codes if len(codes) == 1 else ()
    if title is not None:
        pairs += [pair for node in title.iterancestors() for pair in node.items()]
    for name, value in pairs:
        if _CODE_NAME.fullmatch(name.lower()) and (code := plain_code(value)) and _ONE_CODE.fullmatch(code):
            yield code
