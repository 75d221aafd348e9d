import pytest

from navspider.page.encoding import without_bom


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_document_with_a_byte_order_mark_becomes_plain_utf_8(encoding):
    assert without_bom("\ufeff<loc>é</loc>".encode(encoding)) == "<loc>é</loc>".encode()


def test_a_document_without_a_mark_keeps_its_bytes():
    assert without_bom(b"<loc>\xe9</loc>") == b"<loc>\xe9</loc>"
