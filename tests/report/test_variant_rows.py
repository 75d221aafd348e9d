from navspider.report.rows import variant_rows


def test_a_product_whose_variants_are_only_options_keeps_its_price_in_a_row_of_its_own():
    sizes = [{"options": {"size": size}, "sku": None, "gtin": None, "price": None} for size in "SL"]
    rows = variant_rows([{"id": "a", "price": "5.00", "sku": "TK-1", "variants": sizes}])
    assert [(row["options"], row["price"], row["sku"]) for row in rows] == [
        (None, "5.00", "TK-1"),
        ({"size": "S"}, None, None),
        ({"size": "L"}, None, None),
    ]
