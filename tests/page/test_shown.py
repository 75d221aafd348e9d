from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.page import Page
from navspider.page.shown import ShownText

PARTS = ["<div>", "</div>", "<b>", "</b>", "<br>", "<script>x</script>", " ", "one ", "two", "\xa0"]


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.sampled_from(PARTS), max_size=20))
def test_lines_are_the_text_nodes_in_reading_order_with_their_elements(parts):
    root = Page("".join(parts), "http://shop.example/").root
    pieces = [piece for piece in root.xpath("//text()[not(parent::script)]") if piece.split()]
    shown = ShownText(root)
    assert shown.lines == [" ".join(piece.split()) for piece in pieces]
    assert shown.nodes == [piece.getparent().getparent() if piece.is_tail else piece.getparent() for piece in pieces]
