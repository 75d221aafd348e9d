from navspider.kinds.product.frame_headings import MIN_LEAD, FrameHeadings
from navspider.page import Page
from navspider.page.classifier.outline import headline
from navspider.store.state import SiteState


def views(title):
    headings = FrameHeadings(SiteState())
    pages = (
        Page(f"<title>{title.format(n)}</title><h1>Saw {n}</h1><h3>Elm Tools</h3>", f"http://shop.example/{n}")
        for n in range(MIN_LEAD)
    )
    return [headings.looking_past(page, 0) for page in pages]


def test_a_heading_that_heads_page_after_page_gives_way_to_the_pages_own():
    *early, last = views("Elm Tools")
    assert early == [None] * (MIN_LEAD - 1)
    assert headline(last).text == f"Saw {MIN_LEAD - 1}"


def test_pages_with_headlines_of_their_own_are_left_alone():
    assert views("Saw {} | Elm Tools") == [None] * MIN_LEAD
