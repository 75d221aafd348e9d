import gc
import random

import pytest

from navspider.kinds import teacher
from navspider.kinds.product import target
from navspider.kinds.teacher import SAMPLE
from tests.kinds.product_run import Run
from tests.kinds.taught_shop import NAMES, by_number, handed_in, item, shop

LOGO = '<meta property="og:image" content="/share.png">'


def fields(findings):
    return {number: record | {"probability": None} for number, record in by_number(findings).items()}


def has_own_picture(findings):
    return [f"/photos/{number}." in record["image"] for number, record in by_number(findings).items()]


def test_a_templates_first_records_wait_for_the_lesson_and_later_ones_do_not():
    run, pages = Run(), shop(head=LOGO)
    assert handed_in(run, pages[: SAMPLE - 1]) == []
    assert has_own_picture(handed_in(run, pages[SAMPLE - 1 : SAMPLE])) == [True] * SAMPLE
    assert has_own_picture(handed_in(run, pages[SAMPLE : SAMPLE + 1])) == [True]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_site_that_ends_early_gives_all_that_was_held(count):
    assert [record["name"] for record in by_number(handed_in(Run(), shop(count), True)).values()] == NAMES[:count]


def test_records_and_ids_do_not_depend_on_the_order_of_the_pages():
    pages = shop(head=LOGO)
    first, other = handed_in(Run(), pages, True), handed_in(Run(), random.Random(1).sample(pages, len(pages)), True)
    assert fields(first) == fields(other)
    assert {(found.url, found.id) for found in first} == {(found.url, found.id) for found in other}


@pytest.mark.parametrize("killed_after", [1, 7, SAMPLE + 1])
def test_a_resumed_run_gives_the_same_records_with_their_validators(killed_after):
    run, pages = Run(), shop(head=LOGO)
    findings = handed_in(run, pages[:killed_after]) + handed_in(run.resumed(), pages[killed_after:], True)
    assert fields(findings) == fields(handed_in(Run(), pages, True))
    assert len({finding.page.headers["etag"] for finding in findings}) == len(pages)


@pytest.mark.parametrize("count", [1, 5, len(NAMES)])
def test_a_recrawl_holds_nothing_back_and_reads_as_before(count):
    run, pages = Run(), shop(count, head=LOGO)
    first = handed_in(run, pages, True)
    assert fields(handed_in(run.next(), pages[::-1])) == fields(first)


def test_a_lesson_that_a_budget_cut_short_is_learned_in_the_next_run():
    run, pages = Run(), shop(head=LOGO)
    handed_in(run, pages[:2], True)
    assert has_own_picture(handed_in(run.next(), pages[2:], True)) == [True] * (len(pages) - 2)


def test_a_redesign_is_learned_anew():
    run = Run()
    handed_in(run, shop(), True)
    again, pages = run.next(), shop(box="offer", head=LOGO)
    assert handed_in(again, pages[:3]) == []
    assert has_own_picture(handed_in(again, pages[3:], True)) == [True] * len(pages)


def test_huge_pages_are_let_go_before_the_sample_is_full(monkeypatch):
    monkeypatch.setattr(teacher, "MAX_HELD_BYTES", 2_000)
    assert 2 < len(handed_in(Run(), shop(8))) <= 8


def test_only_a_few_trees_are_kept_however_many_sites_hold_pages():
    runs = [Run() for _ in range(8)]
    for run in runs:
        handed_in(run, shop(SAMPLE - 1))
    gc.collect()
    assert sum(len(run.target._teacher._parsed) for run in runs) <= 2 * SAMPLE
    assert len(handed_in(runs[0], [item(SAMPLE)])) == SAMPLE


def test_an_error_in_learning_loses_no_record(monkeypatch, caplog):
    monkeypatch.setattr(target, "learn", lambda pages, start_page: 1 / 0)
    assert [record["name"] for record in by_number(handed_in(Run(), shop(), True)).values()] == NAMES
    assert "each is read by itself" in caplog.text


def test_a_part_that_all_pages_have_gained_renews_the_lesson():
    run = Run()
    handed_in(run, shop(), True)
    again, pages = run.next(), shop(head=LOGO, after='<div class="share-bar">Share</div>')
    assert handed_in(again, pages[:3]) == []
    assert has_own_picture(handed_in(again, pages[3:])) == [True] * len(pages)
    assert len(handed_in(again.next(), pages[:1])) == 1


def test_a_part_that_one_page_has_gained_holds_it_only_until_the_next_comes():
    run = Run()
    handed_in(run, shop(head=LOGO), True)
    again = run.next()
    assert handed_in(again, [item(0, head=LOGO, after='<p class="badge">New</p>')]) == []
    assert has_own_picture(handed_in(again, [item(1, head=LOGO)])) == [True, True]
