"""The one place that answers "is this the same page?".

- A URL's key: `url_keys` (its spelling) and `irrelevant_parameters.UrlKeys` (with what the site has taught).
- Before a request: `aliases` guesses, so that a link can wait, and `alias_rules` is sure enough to refuse it.
- After it: `duplicates` finds copies of a page, and `identities` gives each thing one id, whichever URL shows it.
"""
