"""A crawl with no network in it: hands out visits and digests replies."""
