"""`navspider inspect URL|FILE`: shows why a page is classified, read and navigated as it is."""

import argparse
import os
from pathlib import Path

from scrapy.settings import Settings
from w3lib.encoding import html_to_unicode

from navspider.cli.explanation import explain
from navspider.cli.project import add_settings_option, project_settings
from navspider.errors import UserError
from navspider.kinds.registry import target_names
from navspider.middlewares.defaults import NAVIGATOR_SETTINGS
from navspider.options.addresses import may_use_http, one_url
from navspider.options.arguments import check_models
from navspider.page import Page
from navspider.page.urls import resolve
from navspider.spiders.configuration import read_sites

UNKNOWN_ADDRESS = "https://unknown.invalid/"
MAX_FILE_BYTES = NAVIGATOR_SETTINGS["DOWNLOAD_MAXSIZE"]
FILE_ENDINGS = (".html", ".htm", ".xhtml")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="URL|FILE", help="a page's address, or a saved page")
    parser.add_argument("--url", help="where the saved page is from (default: its canonical URL)")
    parser.add_argument("--target", metavar="KIND", help="read it as this, whatever its type, and rank links for this")
    parser.add_argument("--links", type=int, default=10, metavar="N", help="how many links to show (default: 10)")
    parser.add_argument("--render", action="store_true", help="run the page's scripts in a browser first")
    parser.add_argument("--models", metavar="FOLDER", help="weights from 'navspider train'")
    add_settings_option(parser)


def run(args: argparse.Namespace) -> int:
    settings = project_settings([f"NAVSPIDER_RENDER={'always' if args.render else 'never'}", *args.set])
    models, sites = args.models or settings.get("NAVSPIDER_MODELS"), read_sites(settings)
    check_models(models)
    if args.target not in (None, *target_names()):
        raise UserError(f"--target must be one of {', '.join(target_names())}, not {args.target!r}.")
    if _names_a_file(args.source):
        if args.render:
            raise UserError("--render needs a URL; a saved page is read as it is.")
        page = _saved(Path(args.source), args.url and one_url(args.url))
    else:
        url = one_url(args.source)
        page = _fetched(url, settings, may_use_http(args.source, sites.of(url)))
    explain(page, sites.of(page.url), args.target, models, max(args.links, 0))
    return 0


def _names_a_file(source: str) -> bool:
    if "://" in source:
        return False
    return os.path.exists(source) or source.startswith(("/", ".")) or _is_saved_page(source)


def _is_saved_page(source: str) -> bool:
    """`pages/chisel.html` is a file that may be missing; `shop.example/chisel.html` is an address."""
    first, slash, _ = source.partition("/")
    return source.lower().endswith(FILE_ENDINGS) and not (slash and ("." in first or ":" in first))


def _saved(path: Path, url: str | None) -> Page:
    with path.open("rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than the {MAX_FILE_BYTES // 2**20} MB that a page may have.")
    encoding, html = html_to_unicode(None, data)
    if "<" not in html or "\0" in html[:1000]:
        raise UserError(f"{path} is not an HTML page.")
    page = Page(html, url or UNKNOWN_ADDRESS, encoding=encoding)
    declared = None if url else page.canonical or resolve(UNKNOWN_ADDRESS, page.meta.get("og:url", ""))
    return Page(html, declared, encoding=encoding) if declared else page


def _fetched(url: str, settings: Settings, or_http: bool) -> Page:
    from navspider.lab.fetching import UrlFetcher, fetching, why_no_page

    pages = []

    async def work(fetcher: UrlFetcher) -> None:
        _, reply = (await fetcher.arrive(url, or_http=or_http))[-1]
        if reply.status != 200 or not reply.page:
            raise UserError(f"Cannot inspect {url}: {why_no_page(reply)}.")
        pages.append(reply.page)

    fetching(settings, work)
    return pages[0]
