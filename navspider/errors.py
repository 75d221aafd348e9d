"""The errors that users are meant to read."""


class UserError(Exception):
    """Something the user can fix. It is shown as one sentence, without a traceback, and the exit status is not 0."""


class KindError(Exception):
    """A user's kind failed on a page. It is shown as one sentence, and costs that page but not the crawl."""
