import pytest

from navspider.page import Page
from navspider.page.walls import says_not_found, wall_of
from tests.traps.site import prose

LOGIN = '<form><input name="user"><input type="password"></form>'
CAPTCHA = "<div>Please verify you are human.</div>"


@pytest.mark.parametrize(
    ("html", "wall"),
    [
        ("<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>", "bot wall"),
        (f"<h1>One more step</h1>{CAPTCHA}", "bot wall"),
        (f"<h1>Sign in</h1>{LOGIN}", "login wall"),
        (f"<h1>Potters' Forum</h1><p>You must be logged in to read this board.</p>{LOGIN}", "login wall"),
        (f"<h1>Contact</h1><form><textarea></textarea>{CAPTCHA}</form>", None),
        (f"<header>{LOGIN}</header><h1>Red jug</h1><p>$12.00</p>", None),
        (f"<h1>Glazes</h1><article>Try ash.</article><p>Please log in to reply.</p>{LOGIN}", None),
        (f"<h1>Are you a robot?</h1>{prose(1, length=20)}", None),
    ],
)
def test_a_wall_stands_in_place_of_the_content(html, wall):
    assert wall_of(Page(html, "http://shop.test/a")) == wall


@pytest.mark.parametrize(
    ("html", "missing"),
    [
        ("<title>Page not found | Shop</title><p>Try our search.</p>", True),
        ("<h1>Seite nicht gefunden</h1>", True),
        ("<h1>Sorry</h1><p>We could not find /notes/57.</p>", True),
        ("<h1>Note 57</h1><p>The key was not found.</p>", False),
        (f"<h1>Module not found</h1>{prose(1, length=30)}", False),
        ("<h1>Peugeot 404</h1><p>A model car.</p>", False),
    ],
)
def test_not_found_is_told_from_a_page_that_speaks_of_it(html, missing):
    assert says_not_found(Page(html, "http://shop.test/notes/57")) == missing
