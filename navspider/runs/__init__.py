"""One site's run, and a job of many: what is owed, what failed and what changed."""
