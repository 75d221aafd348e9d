"""Which URLs belong to a site's crawl."""

from navspider.options.options import SiteSettings
from navspider.page.urls import origin_of, site_of
from navspider.words import words


def is_file(url: str) -> bool:
    path = url[len(origin_of(url)) :].partition("?")[0]
    return path.rpartition(".")[2].lower() in words("file-endings")


class Bounds:
    def __init__(self, origins: list[str], settings: SiteSettings) -> None:
        """`origins` are those of the start URLs, after their redirects first."""
        self._usual_origin = {site_of(origin): origin for origin in reversed(origins)}
        self._settings = settings

    def spelled_as_usual(self, url: str) -> str | None:
        """With the site's own scheme and use of `www.`; None for a URL of another site."""
        usual = self._usual_origin.get(site_of(url))
        return usual and usual + url[len(origin_of(url)) :]

    def permits(self, url: str) -> bool:
        """By the user's patterns."""
        allow, deny = self._settings.allow, self._settings.deny
        return not any(one.search(url) for one in deny) and (not allow or any(one.search(url) for one in allow))
