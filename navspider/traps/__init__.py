"""Gets a crawl out of endless URL spaces, and keeps it from requesting what acts."""
