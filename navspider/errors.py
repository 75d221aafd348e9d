"""The error that users are meant to read."""


class UserError(Exception):
    """Something the user can fix. It is shown as one sentence, without a traceback, and the exit status is not 0."""
