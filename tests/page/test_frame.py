from navspider.page import Page
from navspider.page.frame import nodes_at, place_of, repeated, saying_of, varying_places, without


def page(name, price="5"):
    return Page(
        f'<div id="item7"><b class="name big">{name}</b><p>Price: <i>{price}</i> each</p><o:p>New</o:p></div>',
        "http://shop.example/",
    )


def test_every_element_is_found_at_its_place():
    one = page("Saw")
    assert all(nodes_at(one, place_of(node)) == [node] for node in one.root.iter())


def test_a_place_ignores_numbers_and_further_classes():
    other = Page('<div id="item8"><b class="name small">Awl</b></div>', "")
    assert [node.text for node in nodes_at(other, place_of(page("Saw").root.find(".//b")))] == ["Awl"]


def test_a_page_without_a_saying_keeps_the_children_and_leaves_the_original_alone():
    one = page("Saw")
    assert without(one, [saying_of(one.root.find(".//p"))]).text == "Saw 5 New"
    assert one.text == "Saw Price: 5 each New"


def test_a_place_varies_if_each_page_has_another_text_there():
    assert varying_places([page("Saw"), page("Awl"), page("Axe", "6")]) == ["html>body>div#item>b.name"]


def test_two_pages_that_agree_are_no_repetition():
    assert repeated(["a", "b", "b", None, None, None, "a", "a"]) == ["a"]
