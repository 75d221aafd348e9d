"""The kinds of record, one folder each: how to recognise, identify, read and compare them."""
