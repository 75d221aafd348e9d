"""Shows people what a crawl did."""
