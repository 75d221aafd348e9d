"""A page that is like the examples has the fields of any page."""

from navspider.kinds.page.fields import PageKind


class ExamplesKind(PageKind):
    name = "examples"
    record_type = "page"
    target = "navspider.kinds.examples.target:ExamplesTarget"
