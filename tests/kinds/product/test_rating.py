import pytest

from tests.support.product_pages import NAME, cards, fields_of, json_ld, product


def rated(**values):
    return json_ld(product(aggregateRating=values))


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (rated(ratingValue="4,5", reviewCount="1,204"), (4.5, 1204)),
        (rated(ratingValue=90, bestRating=100, ratingCount=3), (4.5, 3)),
        (rated(ratingValue=5, reviewCount=0), (None, 0)),
        (rated(ratingValue=9, reviewCount=2), (None, 2)),
        (json_ld({"@type": "AggregateRating", "itemReviewed": {"name": NAME}, "ratingValue": 4}), (4.0, None)),
        ("<div class=rating>4,6 von 5 Sternen (12)</div>", (4.6, 12)),
        ("<div class=rating>8.4/10 · 31 değerlendirme</div>", (4.2, 31)),
        ('<div class=ratings><div style="width:80%"></div><a href=#r>7 reviews</a></div>', (4.0, 7)),
        ('<span class=stars aria-label="Rated 3.5 out of 5"></span>', (3.5, None)),
        ("<div class=rating>" + "".join(f"<i data-rating={n}></i>" for n in range(1, 6)) + "</div>", (None, None)),
        (json_ld(product(), {"@type": "Store", "aggregateRating": {"ratingValue": 4.9}}), (None, None)),
        ("<div class=seller><div class=rating>4.9/5 (800)</div></div>", (None, None)),
        (cards("<p class=rating>4.1 (9)</p>", "<p class=rating>4.2 (8)</p>"), (None, None)),
    ],
)
def test_the_rating_is_the_products_own_and_out_of_five(html, expected):
    fields = fields_of(html)
    assert (fields["rating"], fields["review_count"]) == expected
