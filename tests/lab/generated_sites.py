"""Writes generated sites as recordings and labelled pages. Run as a module, it renews the saved run of them."""

import json
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from navspider.cli.main import main
from navspider.lab.demo.forum import Forum
from navspider.lab.demo.shop import PRODUCTS, shop
from navspider.page import Page
from tests.support.server import Hit
from tests.support.shop import Shop

SAVED_RUN = Path(__file__).with_name("saved_run.json")
HOME = "http://site.example"
MAX_PAGES = 300  # the demo shop's story never ends


def record(folder, site, *, etags=False, **truth):
    """Breadth first. `site` takes a path, and gives HTML or None."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "truth.json").write_text(json.dumps(truth))
    paths = ["/"]
    with (folder / "pages.warc").open("wb") as stream:
        writer = WARCWriter(stream, gzip=False)
        for number, path in enumerate(paths):
            if number < MAX_PAGES and (html := site(path)):
                lines = [("Content-Type", "text/html; charset=utf-8"), *([("ETag", f'"{number}"')] if etags else [])]
                headers, body = StatusAndHeaders("200 OK", lines, "HTTP/1.1"), BytesIO(html.encode())
                writer.write_record(writer.create_warc_record(HOME + path, "response", body, http_headers=headers))
                linked = dict.fromkeys(link.url.removeprefix(HOME) for link in Page(html, HOME + path).links)
                paths.extend(new for new in linked if new not in paths)
    return folder


def by_path(site):
    return lambda path: site(Hit(path, None, 0))


def label(folder, pages):
    folder.mkdir(parents=True, exist_ok=True)
    rows = (json.dumps({"url": HOME + path, "html": html}) for path, html in pages.items())
    (folder / "pages.jsonl").write_text("\n".join(rows))
    return folder


def generate(parent):
    folder, forum, joinery = parent / "generated", Forum(6), by_path(Shop(6))
    record(folder / "tea", shop, kind="shop")
    record(folder / "allotment", forum, kind="forum")
    record(folder / "joinery", joinery, kind="shop", etags=True)
    record(folder / "joinery-pages", by_path(Shop(2)), kind="organisation")
    record(folder / "joinery-examples", joinery, kind="content", examples=[f"{HOME}/product/{n}" for n in (1, 2, 3)])
    pages = {path: shop(path) for path in (PRODUCTS[4].path, "/about")} | {"/thread/2": forum("/thread/2")}
    return [str(folder), str(label(folder / "pages", pages))]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        raise SystemExit(main(["compare", *generate(Path(scratch)), "--save", str(SAVED_RUN)]))
