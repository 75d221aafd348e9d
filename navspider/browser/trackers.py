"""Tells the requests that only count visitors, sell advertising or fetch fonts from those that build a page."""

from urllib.parse import urlsplit

from navspider.browser.elements import words_of
from navspider.page.urls import registered_domain

_PIXELS_AND_FONTS = (".gif", ".png", ".woff", ".woff2", ".ttf", ".otf", ".eot")
_SCRIPTS = (".js", ".mjs")


def is_tracker(url: str, page_url: str, referer: str = "") -> bool:
    """Any other host may hold the shop's own bundles, or its search service, so being foreign is not enough."""
    address = urlsplit(url.lower())
    host, (*folders, file) = address.hostname or "", address.path.split("/")
    domain, labels = registered_domain(host), host.split(".")
    if domain != registered_domain(urlsplit(page_url).hostname or ""):
        if any(".".join(labels[start:]) in words_of("trackers", "domain") for start in range(len(labels))):
            return True
        if host != domain and labels[0] in words_of("trackers", "subdomain"):
            return True
    if file.endswith(_PIXELS_AND_FONTS):
        return True
    if any(folder.partition("@")[0] in words_of("trackers", "folder") for folder in folders):
        return True
    # A module cannot run without those that it imports, whatever their names.
    is_imported = urlsplit(referer).path.endswith(_SCRIPTS)
    return not is_imported and file.endswith((*_SCRIPTS, ".php")) and file.split(".")[0] in words_of("trackers", "file")
