import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.kinds.thread.fields import thread_fields
from navspider.page import Page
from tests.support.forum_templates import (
    BOARD,
    TEMPLATES,
    TEXTS,
    TITLE,
    Said,
    articles,
    german_list,
    microdata,
    said,
    thread_page,
    unlinked_names,
)


def texts(page):
    return [post["text"] for post in thread_fields(page)["posts"]]


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("template", TEMPLATES)
def test_posts_come_without_what_surrounds_them(template, count):
    fields = thread_fields(thread_page(template, said(count)))
    assert [(post["author"], post["text"], post["date"]) for post in fields["posts"]] == [
        (post.author, post.text, f"2021-03-{post.day}T21:05:00") for post in said(count)
    ]
    assert (fields["title"], fields["board"], fields["complete"]) == (TITLE, BOARD, True)


@pytest.mark.parametrize(
    "quote",
    [
        "<blockquote><p>Mira said:</p><p>Use oil.</p></blockquote>",
        '<div class="bbQuote"><div class="quote-title">Mira said:</div><blockquote>Use oil.</blockquote></div>',
        "<div><div>Quote:</div><table><tr><td><div>Mira said:</div>Use oil.</td></tr></table></div>",
    ],
)
def test_quoted_lines_are_marked(quote):
    lines = texts(thread_page(articles, [*said(2), Said(600, "Piet", f"{quote}Water is cleaner.")]))[2].splitlines()
    assert {"> Mira said:", "> Use oil."} <= set(lines)
    assert lines[-1] == "Water is cleaner."


def test_quote_in_a_quote_is_marked_twice():
    text = "<blockquote><blockquote>Oil?</blockquote>No.</blockquote>Why not?"
    assert texts(thread_page(articles, [*said(2), Said(600, "Piet", text)]))[2] == "> > Oil?\n>\n> No.\n\nWhy not?"


def test_lines_and_code_keep_their_shape():
    text = "Try <b>th</b>is:<br>first<pre>if dull:\n    hone()</pre><script>track()</script>"
    assert texts(thread_page(articles, [*said(2), Said(600, "Piet", text)]))[2] == (
        "Try this:\nfirst\nif dull:\n    hone()"
    )


def test_post_with_only_a_picture_is_kept():
    assert texts(thread_page(articles, [*said(2), Said(600, "Piet", '<img src="/burr.jpg">')])) == [*TEXTS[:2], ""]


def test_advertisement_dressed_as_a_post_is_left_out():
    advert = '<article class="entry"><div class="entry-main"><div class="formatted">Buy stones!</div></div></article>'
    assert texts(thread_page(lambda post: articles(post) + advert * (post.id == 501), said(3))) == TEXTS[:3]


def test_question_laid_out_unlike_its_answers_comes_first():
    def template(post):
        return unlinked_names(post) if post.id == 501 else microdata(post)

    assert texts(thread_page(template, said(5))) == TEXTS


def test_post_is_addressed_by_its_permalink_or_its_anchor():
    (linked,) = thread_fields(thread_page(unlinked_names, said(1)))["posts"]
    (anchored,) = thread_fields(thread_page(german_list, said(1)))["posts"]
    assert linked["url"] == "https://bench.example/view?pid=501#p501"
    assert anchored["url"] == "https://bench.example/topic/7#beitrag_501"


def test_one_page_of_several_is_not_complete():
    page = thread_page(articles, said(3), '<div class="pages"><b>1</b> <a href="/topic/7?page=2">2</a></div>')
    assert thread_fields(page)["complete"] is False


def test_page_without_bylines_has_no_posts():
    assert texts(Page("<h1>Rules</h1><p>Be kind to beginners.</p><p>No selling.</p>", "https://bench.example/")) == []


PIECES = ["<div>", "</div>", '<div class="post" id="p9">', "<td>", "<blockquote>", "<h1>", '<a href="">', "</a>", "()"]
PIECES += ['<a href="/u/1">', "<b>Ann</b>", "31/02/2020 25:61", "3 May 2020", "some words here", '<time datetime="x">']


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_any_markup_gives_posts_with_text(pieces):
    assert all(isinstance(text, str) for text in texts(Page("".join(pieces), "https://bench.example/t/1")))


def test_tooltip_gives_the_date_of_a_post_that_only_says_now():
    def template(post):
        return f"""<div class="post" id="p{post.id}">{post.profile}
        <p class="date" title="May {post.day}, 2021, 9:05 p.m.">now</p><div class="message">{post.text}</div></div>"""

    dates = [post["date"] for post in thread_fields(thread_page(template, said(3)))["posts"]]
    assert dates == [f"2021-05-{post.day}T21:05:00" for post in said(3)]
