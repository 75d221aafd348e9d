"""The project's settings with a checkpoint every few pages, so that a small crawl has many."""

from navspider.runs.job import traffic
from navspider.settings import *  # noqa: F403

traffic.DUE_REPLIES, traffic.LIMIT_REPLIES = 8, 16
