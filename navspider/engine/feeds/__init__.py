"""Scrapy's feed exports, made to resume, and to fail with one sentence."""
