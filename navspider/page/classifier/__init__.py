"""What kind of page is this?"""
