import pytest

from navspider.browser.gaps import Gap
from navspider.browser.policy import BIG_PAGE, RenderPolicy, has_gained
from navspider.page import Page
from navspider.runs.site.messages import Doubt
from tests.support.shop import Shop

SHOP = Shop()
EMPTY = '<ul class="products" id="grid"></ul>'


def page(main, padding=0):
    script = f"<script>{' ' * padding}</script>"
    return Page(SHOP.page("Tools", main) + script, "https://shop.example/tools")


def group_of(policy, plain):
    gap = policy.gap_of(plain)
    return gap and policy.group_to_render(plain, gap)


def rendered_of(policy, plain, gains):
    """The numbers of the pages that get a browser."""
    numbers = []
    for number, gained in enumerate(gains, 1):
        if group := group_of(policy, plain):
            group.learn(gained)
            numbers.append(number)
    return numbers


def test_a_gap_that_no_script_fills_is_tried_thrice_and_then_ever_more_rarely():
    assert rendered_of(RenderPolicy(), page(EMPTY), [False] * 100) == [1, 2, 3, 8, 16, 32, 64]


def test_a_group_that_gains_keeps_its_browser_through_some_empty_pages():
    assert len(rendered_of(RenderPolicy(), page(EMPTY), [False, True, *[False] * 10, True])) == 13


def test_a_later_check_that_gains_brings_the_browser_back():
    assert rendered_of(RenderPolicy(), page(EMPTY), [False] * 7 + [True] * 3) == [1, 2, 3, 8, 9, 10]


def test_templates_are_judged_apart():
    policy = RenderPolicy()
    rendered_of(policy, page(EMPTY + '<i class="a"><i class="b"><i class="c"><i class="d">'), [False] * 4)
    assert group_of(policy, page(EMPTY))


def test_whole_pages_of_a_layout_do_not_hide_its_gapped_ones():
    policy, gapped = RenderPolicy(), page(EMPTY, BIG_PAGE)
    whole = page(EMPTY.replace("></", ">" + '<a href="/p">Plane</a>' * 3 + "</"), BIG_PAGE)
    assert whole.layout == gapped.layout
    assert [bool(group_of(policy, one)) for one in [gapped, whole] * 5] == [True, False] * 5


@pytest.mark.parametrize(
    ("added", "gained"),
    [
        (SHOP.cards([1]), True),
        ('<p class="price">12,50</p>', True),
        ("<p>A long description that the script has fetched from somewhere.</p>" * 3, True),
        ('<div class="cookie-notice">We use cookies. <a href="/privacy">Privacy</a></div>', False),
        ('<a href="https://chat.example/">Chat with us</a>', False),
    ],
)
def test_a_gain_is_links_a_price_or_text_but_no_banner(added, gained):
    assert has_gained(page(EMPTY), page(EMPTY + added)) is gained


def test_a_page_that_is_denied_a_browser_is_logged_with_the_reason(caplog):
    with caplog.at_level("DEBUG", "navspider.browser"):
        rendered_of(RenderPolicy(), page(EMPTY), [False] * 4)
    (message,) = caplog.messages
    assert message.startswith("Not rendering 'https://shop.example/tools', which lacks its ")
    assert message.endswith("3 such pages gained nothing")


def test_an_empty_box_beside_a_pages_own_content_is_no_sign_of_missing_records():
    related = f"<p>{'It is ground and honed by hand. ' * 20}</p>{EMPTY}</main>"
    product = Page(SHOP.product(1).replace("</main>", related), "https://shop.example/product/1")
    news = page("<p>We open at nine.</p>")
    assert (RenderPolicy().doubt_of(product, Gap.LISTING), RenderPolicy().doubt_of(news, Gap.PRICE)) == (
        Doubt.ASIDE,
    ) * 2
