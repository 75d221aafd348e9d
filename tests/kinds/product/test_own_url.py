import pytest

from tests.kinds.product_run import BOILERPLATE, SITE, Run, product


@pytest.mark.parametrize(
    ("path", "canonical", "expected"),
    [
        ("/jack-plane?tag=oak&page=2&utm_source=x", None, "/jack-plane"),
        ("/jack-plane?variant=3&sort=price", None, "/jack-plane?variant=3"),
        (
            "/index.php?route=product/product&path=5_7&product_id=9",
            None,
            "/index.php?route=product/product&product_id=9",
        ),
        ("/index.php?page=item&product_id=9", None, "/index.php?page=item&product_id=9"),
        ("/show.php?cat=3&id=5", None, "/show.php?cat=3&id=5"),
        ("/show.php?cat=3&id=5", "/show.php", "/show.php?cat=3&id=5"),
        ("/item?ref=AB12", None, "/item?ref=AB12"),
        ("/saws/jack-plane?page=2", "/jack-plane", "/jack-plane"),
        ("/saws/jack-plane?page=2&variant=3", "/jack-plane", "/saws/jack-plane?variant=3"),
        ("/saws?product_id=9&page=2", "/jack-plane", "/jack-plane"),
        ("/p/412?category=saws", "/p/412", "/p/412"),
    ],
)
def test_a_url_loses_listing_parameters_only_where_the_rest_names_the_product(path, canonical, expected):
    [finding] = Run().records(product(path, canonical=canonical, text=BOILERPLATE))
    assert (finding.url, finding.read().get("url", finding.url)) == (SITE + path, SITE + expected)
