"""The settings that users change, then the wiring. Override any of them with `-s NAME=VALUE`."""

import os

# The networks are small: more BLAS threads would only spin. This must be set before numpy is imported.
for _name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(_name, "1")

# A path (SQLite) or a mongodb:// URI. In the environment, a password stays out of the process list.
NAVSPIDER_STORE = os.environ.get("NAVSPIDER_STORE", "navspider.db")
NAVSPIDER_SITES: dict[str, dict[str, object]] = {}  # {"shop.example": {"delay": 2, "max_pages": 5000}}
NAVSPIDER_KINDS: list[str] = []  # import paths of your own kinds of record: ["people.Person"]
NAVSPIDER_MODELS = os.environ.get("NAVSPIDER_MODELS")  # a folder of weights from `navspider train`
NAVSPIDER_RENDER = "auto"  # or "never", "always"
NAVSPIDER_STORE_PATIENCE = 90  # seconds to wait for a store that has gone away
NAVSPIDER_LEASE = 45  # seconds after which a silent worker's sites go to the others

# Say who you are: add a URL or an address at which a site's owner can reach you.
USER_AGENT = "navspider/0.4 (a polite crawler; obeys robots.txt)"
DOWNLOAD_DELAY = 0.25  # the least; auto-throttle adds to it when a site is slow
CONCURRENT_REQUESTS_PER_DOMAIN = 2
CONCURRENT_REQUESTS = 64  # divided by the above, it is also how many sites are open at a time
DOWNLOAD_VERIFY_CERTIFICATES = True
LOG_LEVEL = "WARNING"  # progress and the summary are shown at any level
FEED_EXPORT_ENCODING = "utf-8"

BOT_NAME = "navspider"
SPIDER_MODULES = ["navspider.spiders"]
COMMANDS_MODULE = "navspider.cli.scrapy_commands"
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
LOG_VERSIONS: list[str] = []
FEED_MODE = "append"  # for -o and Scrapyd's item files; -O overwrites
