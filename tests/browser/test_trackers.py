import pytest

from navspider.browser.trackers import is_tracker

PAGE = "https://www.shop.example/tools"


@pytest.mark.parametrize(
    "url",
    [
        "https://www.googletagmanager.com/gtag/js?id=G-1",
        "https://connect.facebook.net/en_US/all.js",
        "https://mc.yandex.ru/metrika/tag.js",
        "https://analytics.unheard-of.example/a.js",
        "https://cdn.unheard-of.example/v2/pixel.min.js",
        "https://stats.shop.example/matomo.php?idsite=1",
        "https://www.shop.example/cdn/wpm@1a2b/main.js",
        "https://www.shop.example/1x1.gif?seen=tools",
        "https://cdn.shop.example/serif.woff2",
    ],
)
def test_analytics_advertising_pixels_and_fonts_are_trackers(url):
    assert is_tracker(url, PAGE)


@pytest.mark.parametrize(
    "url",
    [
        "https://d1x.cloudfront.net/assets/app.4f2a.js",
        "https://cdn.shop.example/chunks/analytics-4f2a.js",
        "https://abc-dsn.algolia.net/1/indexes/tools/query",
        "https://ajax.googleapis.com/ajax/libs/jquery/3.7.1/jquery.min.js",
        "https://ads.shop.example/api/ads?page=2",
        "https://www.shop.example/api/products/pixel",
        "https://pixel.example/widget.js",
        "https://notfacebook.net/shop.js",
    ],
)
def test_bundles_and_data_are_loaded_from_any_host(url):
    assert not is_tracker(url, PAGE)


def test_a_module_that_another_imports_is_loaded_whatever_its_name():
    url = "https://www.shop.example/js/analytics.js"
    assert is_tracker(url, PAGE, referer=PAGE)
    assert not is_tracker(url, PAGE, referer="https://www.shop.example/js/app.js?v=2")


def test_a_listed_company_gets_the_scripts_of_its_own_site():
    assert not is_tracker("https://static.hotjar.com/app.js", "https://www.hotjar.com/pricing")
