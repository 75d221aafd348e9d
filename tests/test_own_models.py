"""NAVSPIDER_MODELS holds wherever a page's type is asked for."""

from random import Random

import numpy as np
import pytest

from navspider.page.classifier.page_type import KINDS
from navspider.perceptron import Network
from tests.support.crawling import crawl
from tests.support.fetching import ROOT, fetch
from tests.support.server import serving
from tests.support.shop import Shop

SHOP = Shop()
SCRIPT = '<script src="/app.js"></script>'
PROSE = "<p>We have made hand tools in the same workshop for three generations, and sharpen each by hand.</p>" * 5
WORDS = [f"{a}{b}{c}ing" for a in "bcdfgh" for b in "aeiou" for c in "lmnprst"]
SPY = """
from navspider.page.classifier import page_type
from navspider.settings import *
from sys import _getframe, stderr

classified = page_type._classified
page_type._classified = lambda page, models: (
    print("ASKED", _getframe(2).f_globals["__name__"], models, file=stderr) or classified(page, models)
)
"""


def model_that_always_says(kind, folder):
    bias = np.array([9 * (other == kind) for other in KINDS], np.float32)
    Network([np.zeros((1, len(KINDS)), np.float32)], [bias], ["url.shape.c"]).save(folder / "page_type.npz")
    return {"NAVSPIDER_MODELS": folder}


@pytest.mark.parametrize(
    ("main", "needs_browser_as"),
    [
        (SHOP.cards(range(1, 9)) + "<button>Load more</button>", "category"),
        (f'{PROSE}<p class="price"></p>', "product"),
    ],
    ids=["more", "price"],
)
@pytest.mark.parametrize("kind", ["product", "category"])
def test_the_users_model_decides_whether_a_page_needs_a_browser(tmp_path, main, needs_browser_as, kind):
    with serving(lambda _: SHOP.page("Tools", main) + SCRIPT) as server:
        fetched = fetch([f"{server.url}/"], model_that_always_says(kind, tmp_path), env={"PATH": ""})
    assert bool(fetched[f"{server.url}/"]["note"]) == (kind == needs_browser_as)


def test_neither_the_trap_rules_nor_the_renderer_ask_the_shipped_model(tmp_path):
    def site(hit):
        tags = "".join(f'<a href="#">{word}</a>' for word in Random(hit.path).sample(WORDS, 40))
        links = "".join(f'<a href="/tool/{n}">Tool {n}</a>' for n in range(12))
        more = SHOP.cards(range(1, 9)) + "<button>Load more</button>"
        main = links + more if hit.path == "/" else f"<p>${len(hit.path)}.{sum(hit.path.encode()) % 90 + 10}</p>{tags}"
        return SHOP.page(f"Tool {hit.path}", main) + SCRIPT

    (tmp_path / "spy.py").write_text(SPY)
    env = {"PATH": "", "SCRAPY_SETTINGS_MODULE": "spy", "PYTHONPATH": f"{tmp_path}:{ROOT}"}
    with serving(site) as server:
        log = crawl(tmp_path, model_that_always_says("other", tmp_path), env, start=server.url, target="page").log
    asked = {tuple(line.split()[1:]) for line in log.splitlines() if line.startswith("ASKED")}
    assert {"navspider.traps.summarizer", "navspider.browser.more"} <= {module for module, _ in asked}
    assert {models for _, models in asked} == {str(tmp_path)}
