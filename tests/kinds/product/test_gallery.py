from time import process_time

import pytest

from tests.support.product_pages import NAME, cards, fields_of, json_ld, product

MAIN = '<meta property="og:image" content="/i/front_600x600.jpg">'


def files(body, head=MAIN, **parts):
    return [url.removeprefix("https://hearth.example/") for url in fields_of(body, head=head, **parts)["images"]]


@pytest.mark.parametrize(
    "back",
    [
        '<a href="/i/back.jpg"><img src="/i/back-90x90.jpg"></a>',
        '<img src="/i/back_small.jpg" data-zoom-image="/i/back.jpg">',
        '<img src="/i/back_90x.jpg" srcset="/i/back_90x.jpg 90w, /i/back.jpg 900w">',
        '<img srcset="/i/back_90x.jpg 1x,/i/back.jpg 2x">',
        '<img src="data:image/gif;base64,R0" data-src="/i/back_{width}x.jpg">',
        '<img src="/i/back_thumb.webp"><img src="/i/back.jpg">',
    ],
)
def test_each_picture_comes_once_and_in_full_size(back):
    assert files(f'<div><img src="/i/front.jpg"><img src="/i/front_90x90.jpg">{back}</div>') == [
        "i/front.jpg",
        "i/back.jpg",
    ]


def test_logos_icons_and_other_products_are_left_out():
    icons = '<img src="/i/visa.png"><img src="/design/vegan.png"><img src="/i/t.png" width=16>'
    gallery = f'<div><img src="/i/front.jpg">{icons}{cards("", "")}</div>'
    assert files(gallery + '<div class=description><img src="/i/factory.jpg"></div>') == ["i/front.jpg"]


def test_a_gallery_without_markup_takes_in_the_thumbnails_beside_it():
    body = f'<div><img src="/7-large_x/k.jpg" alt="{NAME}"></div><ul class=thumbnails><img src="/8-small_x/k.jpg"></ul>'
    assert files(body, head="") == ["7-large_x/k.jpg", "8-small_x/k.jpg"]


def test_markup_and_magentos_script_list_pictures():
    assert files("", head=json_ld(product(image=["/a.jpg", {"url": "/b.jpg"}, "/a.jpg"]))) == ["a.jpg", "b.jpg"]
    data = '{"mage/gallery/gallery": {"data": [{"full": "/i/front.jpg"}, {"full": "/i/back.jpg"}]}}'
    assert files(f'<script type="text/x-magento-init">{data}</script>') == ["i/front.jpg", "i/back.jpg"]


def test_a_gallery_may_be_named_after_its_lightbox():
    slides = "".join(f'<a class=popup-link href="/i/{n}.jpg"><img src="/t/{n}.jpg"></a>' for n in ("front", "back"))
    assert files(f"<div class=gallery>{slides}</div>") == ["i/front.jpg", "i/back.jpg"]


def test_endless_file_names_are_read_in_linear_time():
    odd = f'<img srcset="{"a" * 60_000}"><img src="/i/{"_10x" * 8_000}z.jpg"><img src="/i/{"_crop_a" * 40}-z.jpg">'
    started = process_time()
    assert files(f'<div><img src="/i/front.jpg">{odd}</div>')[0] == "i/front.jpg"
    assert process_time() - started < 2
