import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.navigate.sitemaps import is_sitemap, read_sitemap

HOME = "https://shop.example/"
URLS = [f"{HOME}saw", f"{HOME}rasp?a=1&b=2"]
SAW, RASP = URLS[0], URLS[1].replace("&", "&amp;")
FORMS = {
    "xml": f"<urlset><url><loc>{SAW}</loc></url><url><loc>{RASP}</loc></url></urlset>",
    "text": f"# Our pages\r\n{URLS[0]} \r\n\r\n{URLS[1]}",
    "rss": f"""<?xml version="1.0"?><rss version="2.0"><channel><link>{HOME}</link>
        <item><comments>{SAW}/comments</comments><link><![CDATA[{SAW}]]></link></item>
        <item><guid isPermaLink="false">{HOME}?p=7</guid></item><item><guid>{RASP}</guid></item></channel></rss>""",
    "rss 1.0": f"""<rdf:RDF xmlns="http://purl.org/rss/1.0/"><channel><link>{HOME}</link><items/></channel>
        <item rdf:about="a"><link>{SAW}</link></item><item rdf:about="b"><link>{RASP}</link></item></rdf:RDF>""",
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><link href="{HOME}"/>
        <entry><link href="{SAW}.jpg" rel="enclosure"/><link href="/saw"/></entry>
        <entry><link rel='alternate' type='text/html' href='{RASP}'/></entry></feed>""",
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_each_form_gives_its_pages_and_nothing_else(form, encoding, pack):
    body = pack(FORMS[form].encode(encoding))
    sitemap = read_sitemap(body, f"{HOME}map")
    assert is_sitemap(body)
    assert (sitemap.urls, sitemap.is_index, sitemap.is_feed) == (URLS, False, form != "xml")


@pytest.mark.parametrize("body", ["", "Not found", f"See\n{SAW}\nfor saws", f"User-agent: *\nSitemap: {SAW}", "<feed>"])
def test_other_text_is_no_sitemap(body):
    assert read_sitemap(body.encode(), HOME) is None


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(list(FORMS.values())), st.integers(0, 300), st.binary(max_size=8))
def test_a_damaged_sitemap_gives_only_web_addresses(text, place, junk):
    sitemap = read_sitemap(text.encode()[:place] + junk + text.encode()[place:], HOME)
    assert sitemap is None or all(url.startswith("http") for url in sitemap.urls)
