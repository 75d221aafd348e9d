"""Tells early in a download that the rest is not worth waiting for."""

_MEDIA_TYPES = (b"video/", b"audio/", b"image/", b"font/", b"application/pdf", b"application/zip")
# Markup in any encoding, and gzip, as sitemaps come.
_WANTED_STARTS = (b"<", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\x1f\x8b")
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])
# One in ten random bytes is a control code; text has next to none.
MAX_CONTROL_SHARE = 0.04
_SAMPLE_BYTES = 1024

# Slower than a modem of 1990, after time enough for a slow server to get going.
MIN_BYTES_PER_SECOND = 200
PATIENCE_SECONDS = 10.0


def is_media_type(content_type: bytes) -> bool:
    return content_type.lower().startswith(_MEDIA_TYPES)


def is_binary(beginning: bytes) -> bool:
    sample = beginning[:_SAMPLE_BYTES]
    if sample.lstrip(b"\0 \t\r\n").startswith(_WANTED_STARTS):
        return False
    return len(sample) - len(sample.translate(None, _CONTROL_BYTES)) > MAX_CONTROL_SHARE * _SAMPLE_BYTES


def is_trickling(size: int, seconds: float) -> bool:
    return seconds > PATIENCE_SECONDS and size < MIN_BYTES_PER_SECOND * seconds
