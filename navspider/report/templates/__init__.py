"""The report page's templates and style."""
