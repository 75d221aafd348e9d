"""What pyproject.toml cannot say: find every package, and ship `models/` as one more. scrapyd-deploy runs this too."""

from setuptools import find_packages, setup

setup(packages=[*find_packages(include=["navspider", "navspider.*"]), "navspider.models"])
