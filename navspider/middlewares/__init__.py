"""Scrapy middlewares: thin glue around plain objects."""
