import json

import pytest

from navspider.cli.main import main
from navspider.errors import UserError
from navspider.kinds.product.fields import explain_product, product_fields
from navspider.kinds.product.ranker import PRIORS, read_weights, use_models, use_weights
from navspider.lab import train_fields
from navspider.lab.fit_fields import RANKERS
from navspider.lab.labelled_pages import fold_of
from navspider.lab.labelled_products import labelled_products
from navspider.page import Page
from tests.support.product_pages import NAME, URL, product_html

TWO_PRICES = product_html('<p class="price">$30.00</p><p>Sturdy and light.</p><p>Our price: $45.00</p>')


def labelled(folder, price, sites=130):
    rows = (
        {"url": f"https://shop{number}.example/p", "html": TWO_PRICES, "product": {"name": NAME, "price": price}}
        for number in range(sites)
    )
    (folder / "pages.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return str(folder)


@pytest.mark.parametrize("price", ["30.00", "45.00"])
def test_the_labels_decide_which_amount_is_the_price(tmp_path, monkeypatch, price):
    monkeypatch.setattr(train_fields, "INVENTED_PAGES", 20)
    assert main(["train", labelled(tmp_path, price), "--only", "fields", "-o", str(tmp_path / "out")]) == 0
    assert product_fields(use_models(Page(TWO_PRICES, URL), str(tmp_path / "out")))["price"] == price
    assert "| 1.000 | 1.000 | 1.000 |" in (tmp_path / "out" / "fields.md").read_text().partition("| price |")[2][:40]


def test_a_few_sites_do_not_replace_the_shipped_weights(tmp_path, capsys):
    assert main(["train", labelled(tmp_path, "30.00", sites=5), "--only", "fields", "-o", str(tmp_path / "out")]) == 2
    assert "100 sites" in capsys.readouterr().err
    assert read_weights(str(tmp_path / "out")) == read_weights()


def test_the_held_out_domains_are_not_trained_on(tmp_path):
    labelled(tmp_path, "30.00")
    assert {fold_of(product.url) for product in labelled_products([tmp_path])} == {1, 2, 3, 4}


def test_evidence_without_a_weight_counts_as_its_prior():
    page = use_weights(Page(product_html("<del>$49</del> <b>$39</b>"), URL), {"price": {"unproven": -0.5}})
    struck = explain_product(page)["price"][-1].evidence
    assert (struck["unproven"], struck["struck"]) == (-0.5, PRIORS["rules_out"])


def test_each_shipped_weight_is_of_declared_evidence_and_on_its_side():
    for ranker in RANKERS.values():
        assert all(weight * ranker.priors[sign] > 0 for sign, weight in read_weights()[ranker.name].items())


@pytest.mark.parametrize("content", ["", "[]", '{"price": {"struck": "much"}}'])
def test_a_broken_file_of_weights_is_named(tmp_path, content):
    (tmp_path / "fields.json").write_text(content)
    with pytest.raises(UserError, match=r"fields\.json is not a model"):
        read_weights(str(tmp_path))
