import io

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from navspider.report.live import site_table
from navspider.report.summary import progress_line, summary_lines
from navspider.report.text import printable
from navspider.store.outcome import Outcome, Progress, Skipped, Trap


def test_one_site_is_told_in_full():
    outcome = Outcome(
        "shop.example",
        "complete",
        "Nothing is left.",
        requests=1200,
        records=900,
        refusals={"robots": 3, "overlong-url": 1},
        notes=["Prices are in EUR."],
        traps=[Trap("generator", "/story/{n}", "chapter 10^40 exists", "http://shop.example/story/9", 6)],
        skipped=[Skipped("/list?sort", 40, "a sample found nothing new", "http://shop.example/list?sort=a")],
    )
    assert summary_lines([outcome], 75) == [
        "shop.example: complete, 900 records from 1,200 requests",
        "  Nothing is left.",
        "  Prices are in EUR.",
        "  Traps left:",
        "    /story/{n}: chapter 10^40 exists (generator, 6 requests)",
        "  Skipped 40 links:",
        "    /list?sort: a sample found nothing new (40 links)",
        "  Not requested: 3 forbidden by robots.txt; 1 (overlong-url)",
        "",
        "900 records from 1,200 requests in 1 min 15 s.",
    ]


def test_a_thousand_sites_fit_on_a_screen_with_the_troubled_ones_first():
    outcomes = [Outcome(f"shop{n}.example", "complete", "Done.", 10, 8) for n in range(998)]
    outcomes += [Outcome("bare.example", "complete", "No page is a product.", 30, 0)]
    outcomes += [Outcome("wall.example", "blocked", "Every page is a bot check.", 5, 0)]
    lines = summary_lines(outcomes, 10)
    assert len(lines) < 24
    assert lines[0] == "wall.example: blocked, 0 records from 5 requests. Every page is a bot check."
    assert lines[1].endswith("No page is a product.")
    assert "1,000 sites: complete 999, blocked 1" in lines


def test_the_progress_line_counts_sites_that_have_not_been_opened():
    sites = [Progress("a.example", "complete", 10, 5, 1, 0), Progress("b.example", "running", 10, 5, 0, 7)]
    assert progress_line(sites, 3, 5) == (
        "1 of 3 sites done: 20 requests, 10 records (harvest 50%), 1 trap, 7 links waiting, 5 s"
    )


def test_crawled_text_brings_no_escape_and_no_password_into_the_summary():
    reason = "It says \x1b]0;title\x07\x9b2J\nfake line at http://user:p@ss@proxy.example/"
    assert summary_lines([Outcome("a.example", "failed", reason, 1, 0)], 1)[1] == (
        "  It says  ]0;title 2J fake line at http://proxy.example/"
    )


def test_the_live_table_shows_markup_as_text_and_running_sites_first():
    sites = [Progress(f"done{n}.example", "complete", 99, 1, 0, 0) for n in range(1000)]
    screen = io.StringIO()
    Console(file=screen, width=90).print(site_table([*sites, Progress("[/b]\x1b[2J", "running", 1, 0, 0, 3)], rows=5))
    lines = screen.getvalue().splitlines()
    assert len(lines) == 6
    assert lines[1].startswith("[/b] [2J")


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters()))
def test_any_text_becomes_one_line_that_can_be_encoded(text):
    shown = printable(text, 40)
    assert len(shown) <= 40
    assert len(shown.splitlines()) <= 1
    assert b"\x1b" not in shown.encode()
