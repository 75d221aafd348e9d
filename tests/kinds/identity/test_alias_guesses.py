import pytest

from navspider.kinds.identity.aliases import Aliases
from navspider.page.url_parts import address_of
from navspider.store.state import SiteState


@pytest.mark.parametrize(
    ("text", "is_doubted"),
    [("Garden lamp", True), ("Kitchen lamp", False), ("Kitchen lamp £20.00 Sale", False), ("Read more", False)],
)
def test_a_known_slug_under_another_name_is_audited_in_a_group_of_its_own(text, is_doubted):
    aliases = Aliases(SiteState())
    for slug in ("lamp", "stool", "clock", "shelf"):
        aliases.learn(address_of(f"http://shop.example/kitchen/{slug}"), f"Kitchen {slug}", slug)
    link = address_of("http://shop.example/garden/lamp")
    assert (aliases.guess(link, text).evidence != aliases.guess(link, "").evidence) == is_doubted


@pytest.mark.parametrize(("last", "text", "is_alias"), [("view", "Oak stool", False), ("lamp", "Read more", True)])
def test_a_last_segment_that_is_no_name_does_not_make_another_id_an_alias(last, text, is_alias):
    aliases = Aliases(SiteState())
    for number, slug in enumerate(("clock", "shelf", "bench", last)):
        aliases.learn(address_of(f"http://shop.example/item/{number}/{slug}"), "Brass lamp", slug)
    assert bool(aliases.guess(address_of(f"http://shop.example/item/77/{last}"), text)) == is_alias
