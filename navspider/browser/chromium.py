"""Finds Chromium, and says how it is started."""

from shutil import which

from navspider.errors import UserError

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
HOW_TO_INSTALL = (
    "Install Chromium (on Debian, 'apt install chromium') and put it on PATH, or set NAVSPIDER_CHROMIUM to its path."
)
# Chromium would load two hidden pages for the address bar, and a spare process, with each page that we render:
# two thirds of all its work.
_UNUSED_FEATURES = ("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess")
# Only the last --disable-features counts, so ours must repeat Playwright's.
_OFF_IN_PLAYWRIGHT = (
    *("AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay"),
    *("MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
    *("SuppressFullscreenFromUnfocusedView", "TcpPortRandomizationWin", "ThirdPartyStoragePartitioning"),
)
# The browser gets no network of its own: what a page needs is fetched for it, and all else goes nowhere.
# Playwright's own arguments already turn off updates, sync and the other background calls.
ARGUMENTS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--blink-settings=imagesEnabled=false",
    "--js-flags=--max-old-space-size=512",
    f"--disable-features={','.join(_UNUSED_FEATURES + _OFF_IN_PLAYWRIGHT)}",
)


def find_chromium(configured: str | None) -> str | None:
    if configured and not which(configured):
        raise UserError(f"NAVSPIDER_CHROMIUM is {configured!r}, which is not a program.")
    return next(filter(None, map(which, [configured] if configured else NAMES)), None)
