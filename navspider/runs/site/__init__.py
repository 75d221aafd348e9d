"""A crawl with no network in it: it hands out requests and receives responses."""
