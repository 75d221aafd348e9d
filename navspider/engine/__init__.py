"""Scrapy's scheduler, downloader and download handler, as the navigator needs them."""
