"""Makes crawled text safe and short enough to show."""

import re

# Control characters start terminal escapes, and direction overrides reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")
_USER_AND_PASSWORD = re.compile(r"(?<=://)[^/?#\s]*@")


def without_credentials(text: str) -> str:
    return _USER_AND_PASSWORD.sub("", text)


def printable(value: object, width: int | None = None) -> str:
    """One line that a terminal shows as it is, with no user name or password in its URLs."""
    text = without_credentials(_UNPRINTABLE.sub(" ", str(value)))
    return text if width is None or len(text) <= width else f"{text[: width - 1]}…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s" if seconds < 1 else f"{int(seconds)} s"
    hours, minutes = divmod(int(seconds) // 60, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min {int(seconds) % 60} s"
