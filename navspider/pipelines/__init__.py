"""Scrapy item pipelines."""

from navspider.runs.job.recorder import current_page

__all__ = ["current_page"]
