import json

import pytest

from navspider.errors import UserError
from navspider.kinds.examples.target import ExamplesTarget
from navspider.options.options import Seed
from navspider.page import Page
from navspider.store.state import SiteState

SITE = "http://works.example"
PROSE = "We have built boats on this river for ninety years, and there is always more work than there are hands."


def page(path, title, main, head=""):
    menu = "".join(f'<li class="menu-item"><a href="/{name}">{name}</a></li>' for name in ("jobs", "news", "about"))
    return Page(
        f'<html lang="en"><head><title>{title} | Works</title>{head}</head><body><ul class="menu">{menu}</ul>'
        f'<main class="site">{main.replace("TITLE", f"<h1>{title}</h1>")}</main><footer class="foot">Works</footer>',
        SITE + path,
    )


def job(n, path=None, more=""):
    main = (
        f'<section class="vacancy">TITLE<dl class="facts"><dt>Location</dt><dd>Yard {n}</dd><dt>Hours</dt><dd>{n}</dd>'
        f'</dl><p class="duties">{PROSE}</p>{more}<a class="apply" href="/apply/{n}">Apply</a></section>'
    )
    return page(
        path or f"/jobs/shipwright-{n}", f"Shipwright {n}", main, f"<link rel=canonical href=/jobs/shipwright-{n}>"
    )


def story(n, folder="news"):
    main = f'<article class="story">TITLE<time class="day">2020-03-0{n}</time><p class="copy">{PROSE}</p></article>'
    return page(f"/{folder}/a-launch-in-spring-{n}", f"A launch in spring {n}", main)


HOME = page("/", "Works", f'<div class="welcome">TITLE<p>{PROSE}</p></div>')
ABOUT = page("/about", "About us", f'<div class="plain">TITLE<p>{PROSE}</p></div>')
JOBS = page("/jobs/all", "Jobs", "TITLE" + "".join(f'<a class="row" href="{job(n).url}">Job</a>' for n in range(9)))
MISSING = page("/jobs/gone", "Page not found", "TITLE")
OTHERS = [HOME, ABOUT, JOBS, MISSING]


def target(*examples, state=None):
    made = ExamplesTarget("works.example", Seed("works.example", (HOME.url,)), state or SiteState(), None)
    if examples:
        made.learn_examples(list(examples))
    return made


def found(seeker, pages):
    return [finding.url for layout, each in enumerate(pages) for finding in seeker.judge(each, layout).findings]


@pytest.mark.parametrize("count", [1, 3])
def test_pages_of_the_examples_kind_are_found_and_no_others(count):
    jobs = [*map(job, range(1, 6)), job(6, more='<table class="pay"><tr><td>By agreement</td></tr></table>')]
    assert found(target(*jobs[:count]), [*OTHERS, story(1), *jobs]) == [each.url for each in jobs]


def test_the_same_template_in_another_folder_is_another_kind():
    assert found(target(story(1), story(2)), [HOME, story(3, "manual"), story(4)]) == [story(4).url]


def test_examples_from_several_folders_make_the_folder_not_matter():
    seeker = target(story(1, "boats"), story(2, "people"))
    assert found(seeker, [*OTHERS, story(3, "river")]) == [story(3, "river").url]
    assert seeker.notes() == []


def test_a_record_is_a_page_with_its_type():
    (finding,) = target(job(1)).judge(job(2), 0).findings
    assert (finding.type, finding.read()["name"], finding.read()["page_type"]) == ("page", "Shipwright 2", "other")


def test_a_page_under_two_urls_is_one_record():
    assert found(target(job(1)), [job(2), job(2, "/jobs/shipwright-2?from=mail")]) == [job(2).url]


def test_a_page_that_links_to_many_of_the_kind_is_a_listing():
    seeker = target(job(1))
    assert [seeker.judge(each, 0).listing for each in (JOBS, ABOUT)] == [True, False]


def test_unlike_examples_are_each_sought_and_the_summary_says_so():
    seeker = target(job(1), job(2), story(1))
    assert found(seeker, [*OTHERS, job(3), story(2)]) == [job(3).url, story(2).url]
    (note,) = seeker.notes()
    assert "unlike each other" in note
    assert story(1).url in note


def test_an_example_that_says_not_found_is_left_out_and_named():
    seeker = target(job(1), job(2), MISSING)
    assert found(seeker, [MISSING, job(3)]) == [job(3).url]
    assert MISSING.url in seeker.notes()[0]


def test_examples_that_all_say_not_found_are_an_error():
    with pytest.raises(UserError, match="not found"):
        target(MISSING)


def test_a_resumed_crawl_knows_the_kind():
    state = SiteState()
    found(target(job(1), job(2), state=state), [HOME, job(3)])
    resumed = target(state=SiteState(json.loads(json.dumps(state.take_changes()))))
    assert found(resumed, [ABOUT, job(3), job(4)]) == [job(4).url]


def test_a_rejected_page_is_logged_with_the_reason(caplog):
    caplog.set_level("DEBUG", "navspider.kinds.target")
    found(target(job(1)), [JOBS])
    assert f"No record from {JOBS.url!r}, a listing: its distance from the examples is " in caplog.text
