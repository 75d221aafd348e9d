"""`scrapy crawl`, with one sentence and an exit status for a user's mistake, in place of a traceback."""

import argparse
import asyncio
import gc
import logging
import sys
from collections.abc import Mapping
from importlib import import_module

from scrapy import signals
from scrapy.commands import crawl

from navspider.cli.setting_checks import check_settings
from navspider.engine.feeds.file_checks import check_outputs
from navspider.errors import UserError

# A crawl makes many short-lived objects and few cycles, so it need not collect as often as Python would.
GC_THRESHOLDS = (20_000, 10, 10)


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        gc.set_threshold(*GC_THRESHOLDS)
        gc.disable()  # while the spider's modules are imported, which leaves no garbage
        super().process_options(args, opts)
        assert self.settings is not None
        try:
            import_module("navspider.engine.compat")  # which checks the libraries
            if len(args) == 2 and "." in args[1]:
                raise UserError("The start URL is an argument: scrapy crawl navigator -a start=URL")
            check_settings(self.settings)
            check_outputs(self.settings, opts.spargs)
        except UserError as error:
            print(f"navspider: {error}", file=sys.stderr)
            sys.exit(1)

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from navspider.engine.compat import create_crawler

        if len(args) != 1:
            super().run(args, opts)  # which says how to use it
        assert self.crawler_process
        crawler = create_crawler(self, args[0])
        crawler.signals.connect(_freeze, signals.engine_started)
        crawler.signals.connect(_skip_unheard_messages, signals.engine_started)
        crawling = self.crawler_process.crawl(crawler, **opts.spargs)
        self.crawler_process.start()

        error = crawling.exception() if isinstance(crawling, asyncio.Task) and crawling.done() else None
        if error and not isinstance(error, UserError):
            raise error
        worker = getattr(crawler.spider, "job_worker", None)  # other spiders have none
        if error := error or getattr(worker, "error", None):
            print(f"navspider: {error}", file=sys.stderr)
            if crawler.settings["LOG_FILE"]:
                logging.getLogger(__name__).error("%s", error)
        failed = error or self.crawler_process.bootstrap_failed or getattr(worker, "has_failed", False)
        self.exitcode = int(bool(failed or _reports_failure(crawler.stats.get_stats())))
        _freeze()  # for the last collection, as the process ends


def _reports_failure(stats: Mapping[str, object]) -> bool:
    return bool(stats.get("finish_reason_error")) or any(name.startswith("feedexport/failed_count") for name in stats)


def _freeze() -> None:
    """What exists by now stays, so no later collection need look at it. A signal cannot take the built-in itself."""
    gc.freeze()
    gc.enable()


def _skip_unheard_messages() -> None:
    """Scrapy leaves LOG_LEVEL to its handler, so each of our decisions would be made a record and then dropped."""
    ours = logging.getLogger("navspider")
    if not ours.level and all(handler.level > logging.DEBUG for handler in (*ours.handlers, *logging.root.handlers)):
        ours.setLevel(logging.INFO)
