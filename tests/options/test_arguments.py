import pytest

from navspider.errors import UserError
from navspider.options.arguments import parse_arguments
from navspider.options.site_settings import parse_sites


def options(sites=None, **arguments):
    return parse_arguments(arguments, parse_sites(sites))


def test_start_urls_are_grouped_by_site():
    seeds = options(start="https://www.a.example/x,b.example,https://a.example/y", _job="from Scrapyd").seeds
    assert {seed.key: seed.start for seed in seeds} == {
        "a.example": ("https://www.a.example/x", "https://a.example/y"),
        "b.example": ("https://b.example/",),
    }


def test_the_open_web_is_one_seed():
    (seed,) = options(start="a.example,b.example", scope="web", max_pages="10").seeds
    assert seed.start == ("https://a.example/", "https://b.example/")


def test_examples_imply_the_start_and_replace_the_target():
    parsed = options(examples="https://a.example/jobs/1,https://a.example/jobs/2")
    assert (parsed.target, parsed.seeds[0].start, len(parsed.seeds[0].examples)) == (
        "examples",
        ("https://a.example/",),
        2,
    )


def test_without_start_the_configured_sites_are_crawled():
    seeds = options({"a.example": {"max_pages": 5}, "b.example": {"start": "https://b.example/shop"}}).seeds
    assert [(seed.start, seed.settings.max_pages) for seed in seeds] == [
        (("https://a.example/",), 5),
        (("https://b.example/shop",), None),
    ]


def test_a_list_of_urls_keeps_each_input_as_typed():
    seed = options(start="a.example/p,https://a.example/p#reviews", scope="urls").seeds[0]
    assert seed.inputs == {"https://a.example/p": ("a.example/p", "https://a.example/p#reviews")}


def test_the_same_command_is_the_same_job():
    job = options(start="a.example,b.example").job
    assert options(start="https://b.example/, a.example", max_pages="5", emit="changes", target="PRODUCT").job == job
    others = [options(start="a.example,c.example"), options(start="a.example,b.example", scope="section")]
    assert job not in [other.job for other in others]


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ({"start": None}, "give -a start=URL"),
        ({"start": " "}, "start is empty"),
        ({"start": "not a url"}, "neither an http"),
        ({"start": "not a url", "scope": "urls"}, "neither an http"),
        ({"url": "a.example"}, "did you mean 'start'"),
        ({"maxpages": "5"}, "did you mean 'max_pages'"),
        ({"target": "products"}, "did you mean 'product'"),
        ({"max_pages": "0"}, "1 or more"),
        ({"max_pages": "1.000"}, "digits only"),
        ({"scope": "web"}, "give it a budget"),
        ({"thorough": "very"}, "thorough must be"),
        ({"resume": "maybe"}, "auto, yes, no"),
        ({"examples": "a.example/1", "scope": "urls"}, "cannot learn from examples"),
        ({"job": ""}, "job must be"),
        ({"start": "a.example,b.example", "examples": "a.example/1"}, "None of the examples is on b.example"),
    ],
)
def test_a_mistake_gets_one_sentence(arguments, sentence):
    with pytest.raises(UserError, match=sentence):
        options(**{"start": "a.example", **arguments})
