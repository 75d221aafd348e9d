import json
from pathlib import Path

from navspider.lab.evaluate_fields import evaluate_fields
from navspider.lab.labelled_pages import fold_of
from tests.support.product_pages import json_ld, offer, product, product_html

URLS = [f"https://shop{number}.example/kettle" for number in range(40)]
HELD_OUT = next(url for url in URLS if fold_of(url) == 0)
TUNED = next(url for url in URLS if fold_of(url) != 0)


def test_fields_are_scored_beside_extruct_and_only_where_labelled(tmp_path: Path) -> None:
    rows = [
        (HELD_OUT, product_html("<p>$39.00</p><p>Sold out</p>"), {"price": "39", "availability": "OutOfStock"}),
        (TUNED, product_html(head=json_ld(product(offers=offer(5)))), {"price": "5.00"}),
        (TUNED, product_html("<p>$7.00</p>"), {"price": "8"}),
        (TUNED, product_html(), {"price": "9"}),
        (TUNED, product_html("<p>$7.00</p>"), None),
    ]
    lines = (json.dumps({"url": url, "html": html, "product": labels}) for url, html, labels in rows)
    (tmp_path / "pages.jsonl").write_text("\n".join(lines))

    table = {row[0]: row[1:] for row in evaluate_fields([tmp_path]).rows}
    assert table["price"] == ["4", "0.667", "0.500", "0.571", "0.400"]
    assert table["out of stock"] == ["1", "1.000", "1.000", "1.000", "0.000"]
    assert "sku" not in table
    assert evaluate_fields([tmp_path], held_out=True).rows[0] == ["price", "1", "1.000", "1.000", "1.000", "0.000"]
