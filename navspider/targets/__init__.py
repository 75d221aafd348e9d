"""Is this page wanted, which one is it, and what is its record?"""
