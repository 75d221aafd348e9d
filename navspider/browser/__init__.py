"""When a page needs a browser, and how it is rendered."""
