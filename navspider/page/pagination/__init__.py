"""Pagination: `pager` finds the other pages of a list, from its links, buttons and drop-down lists."""
