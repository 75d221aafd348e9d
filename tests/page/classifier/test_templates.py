import pytest

from navspider.page import Page
from navspider.page.classifier import templates as module
from navspider.page.classifier.page_type import PageType
from navspider.page.classifier.templates import AUDIT_EVERY, PROOF, Templates


@pytest.fixture
def asked(monkeypatch):
    """The pages that the model saw. It reads its answer from their title."""
    pages = []

    def model(page, models):
        pages.append(page)
        kind, share = page.title.split()
        return PageType(kind, {kind: float(share)})

    monkeypatch.setattr(module, "page_type", model)
    return pages


def page(answer="product 0.98", parts=("gallery", "price")):
    boxes = "".join(f'<div class="{part}"></div>' for part in parts)
    return Page(f"<title>{answer}</title><body>{boxes}", "http://shop.example/")


def proven(confirms=lambda page, kind: True, answer="product 0.98"):
    templates = Templates(None, confirms)
    for _ in range(PROOF):
        templates.page_type(page(answer), 0)
    return templates


def test_a_proven_template_is_only_audited(asked):
    templates = proven()
    judged = [templates.page_type(page(), 0) for _ in range(2 * AUDIT_EVERY)]
    assert len(asked) == PROOF + 2
    assert [each.probabilities["product"] for each in judged] == pytest.approx([0.98] * len(judged))


@pytest.mark.parametrize("parts", [("gallery",), ("gallery", "price", "filters")])
def test_a_page_with_fewer_or_other_parts_is_classified(asked, parts):
    assert proven().page_type(page("other 0.99", parts), 0).kind == "other"


def test_a_page_of_another_cluster_is_classified(asked):
    assert proven().page_type(page("other 0.99"), 1).kind == "other"


def test_a_page_that_the_cheap_check_doubts_is_classified(asked):
    assert proven(confirms=lambda page, kind: False).page_type(page("other 0.99"), 0).kind == "other"


def test_unsure_pages_prove_nothing(asked):
    assert proven(answer="product 0.7").page_type(page("other 0.99"), 0).kind == "other"


def test_one_page_of_another_type_ends_the_trust(asked):
    templates = proven()
    templates.page_type(page("other 0.99", ["gallery"]), 0)
    for _ in range(2 * PROOF):
        templates.page_type(page(), 0)
    assert len(asked) == 3 * PROOF + 1
    assert not templates.has_proven("product")


def test_skipping_the_classifier_is_logged(asked, caplog):
    templates = proven()
    with caplog.at_level("DEBUG", "navspider"):
        templates.page_type(page(), 0)
    assert "is product, like all pages of its template" in caplog.text
