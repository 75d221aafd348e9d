import json

from navspider.lab.evaluate_posts import evaluate_posts, overlap
from tests.support.forum_templates import articles, said, thread_html


def test_missed_and_surplus_posts_both_count(tmp_path):
    labels = [{"author": post.author, "text": post.text} for post in said(3)] + [{"text": "Not on the page"}] * 2
    row = {"url": "https://bench.example/t/1", "html": thread_html(articles, said(4)), "posts": labels}
    (tmp_path / "pages.jsonl").write_text(json.dumps(row))
    table = evaluate_posts([tmp_path])
    scores = dict(zip(table.header, table.rows[-1], strict=True))
    assert (scores["precision"], scores["recall"], scores["F1"]) == ("0.750", "0.600", "0.667")


def test_surplus_words_lower_the_overlap():
    assert overlap("Use oil.", "use OIL") == 1
    assert overlap("Use oil. Sent from my phone", "Use oil.") == 0.5
