"""Glue between Scrapy and Chromium. Imported only when a page is to be rendered."""
