import pytest

from navspider.kinds.thread.merge import merged


def thread(numbers, complete, anchor="#p50{}"):
    posts = [{"author": "Ann", "text": f"Post {n}", "date": None, "url": f"/t/1{anchor.format(n)}"} for n in numbers]
    return {"title": "Oak", "board": "Wood", "posts": posts, "pages": 2, "complete": complete}


@pytest.mark.parametrize("anchor", ["#p50{}", ""])
@pytest.mark.parametrize(
    ("stored", "later"),
    [([1, 2, 3], [3, 4, 5]), ([1, 2, 3], [1, 4, 5]), ([1, 4, 5], [2, 3, 4]), ([3, 4, 5], [1, 2, 3])],
)
def test_posts_of_both_readings_come_once_and_in_order(stored, later, anchor):
    whole = thread([1, 2, 3, 4, 5], False, anchor)
    assert merged(thread(stored, True, anchor), thread(later, False, anchor)) == whole


def test_failed_page_changes_nothing_in_a_stored_thread():
    assert merged(thread([1, 2, 3], True), thread([1], False)) == thread([1, 2, 3], True)


def test_edited_post_is_replaced():
    later = thread([2], False)
    later["posts"][0]["text"] = "On second thoughts"
    assert [post["text"] for post in merged(thread([1, 2], True), later)["posts"]] == ["Post 1", "On second thoughts"]


def test_whole_reading_drops_deleted_posts():
    assert merged(thread([1, 2, 3], True), thread([1, 3], True)) == thread([1, 3], True)
