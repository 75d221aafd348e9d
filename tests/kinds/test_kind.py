import pytest

from navspider.kinds.registry import kind_named
from tests.support.storing import record


def differences(old, new):
    return kind_named("thread" if "posts" in new else "product").differences(old, new)


def post(text, date="2025-03-01T09:00:00", url="/t/1#p1"):
    return {"author": "ann", "text": text, "date": date, "url": url}


@pytest.mark.parametrize(
    ("field", "old", "new"),
    [
        ("price", "2879.2", "2879.20"),
        ("price", "100", "100.00"),
        ("image", "https://c1.example/a.jpg?token=1", "https://c2.example/a.jpg?token=2"),
        ("image", "https://c.example/5f2b9c01d7e34a66/a.jpg", "https://c.example/77aa9c01d7e34b01/a.jpg"),
        ("image", "https://c.example/img?id=7&sig=a", "https://c.example/img?id=7&sig=b"),
        ("variants", [{"sku": "a", "price": "1.0"}, {"sku": "b"}], [{"sku": "b"}, {"sku": "a", "price": "1.00"}]),
        ("variants", [], None),
        ("posts", [post("Hello")], [post("Hello", "2025-03-01T09:41:00", "/t/1?page=2#p1")]),
        ("posts", [post("Edited today")], [post("Edited yesterday")]),
        ("text", "Posted 3 hours ago by Ann", "Posted a day ago by Ann"),
        ("text", "Geändert vor 2 Stunden", "Geändert gestern"),
        ("probability", 0.97, 0.99),
        ("review_count", 12, 13),
        ("rating", 4.5, 4.6),
        ("images", ["/a.jpg?v=1", "/b.jpg"], ["/b.jpg", "/a.jpg?v=2"]),
    ],
)
def test_another_spelling_is_no_change(field, old, new):
    assert differences(record("a", **{field: old}), record("a", **{field: new})) == {}


@pytest.mark.parametrize(
    ("field", "old", "new"),
    [
        ("price", "2879.20", "2879.21"),
        ("price", "0", None),
        ("sku", "100", "100.0"),
        ("images", ["/a.jpg"], ["/a.jpg", "/b.jpg"]),
        ("attributes", {"Lid": "tin"}, {"Lid": "cork"}),
        ("price_unit", "kg", "100 g"),
        ("image", "https://c.example/12/a.jpg", "https://c.example/13/a.jpg"),
        ("image", "https://c.example/img?id=7", "https://c.example/img?id=8"),
        ("variants", [{"sku": "a", "price": "1.0"}], [{"sku": "a", "price": "1.5"}]),
        ("posts", [post("Hello")], [post("Hello"), post("Hi")]),
        ("text", "Delivery in 3 days", "Delivery in 5 days"),
        ("breadcrumbs", ["Tools"], ["Sale"]),
    ],
)
def test_a_real_change_gives_the_old_value(field, old, new):
    assert differences(record("a", **{field: old}), record("a", **{field: new})) == {field: old}


def test_reaching_a_product_by_another_path_is_no_change():
    assert differences(record("a", breadcrumbs=["Tools"]), record("a", url="/sale/a", breadcrumbs=["Sale"])) == {}


def test_a_field_that_the_stored_record_lacks_is_no_change():
    assert differences(record("a"), record("a", price_unit="kg", designer="Ann")) == {}


def test_a_record_without_the_new_fields_is_compared_by_its_offer_and_not_by_our_reading():
    old = record("a", price="5.00", description="Description Sharp", breadcrumbs=[":: Saws"], sku="A-S")
    new = record("a", price="6.00", description="Sharp", breadcrumbs=["Saws"], sku=None, attributes={})
    assert differences(old, new) == {"price": "5.00"}
    assert differences(old | {"attributes": {}}, new).keys() == {"price", "description", "breadcrumbs", "sku"}
