"""The examples in docs/extending.md run as they are printed, and the docs' links lead somewhere."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import QUICKLY, user_environment
from tests.support.server import serving
from tests.support.shop import ReviewedShop

ROOT = Path(__file__).parents[1]
EXTENDING = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
FILES = {name: code for code, name in re.findall(r"```python\n(# (\S+)\n.*?)```", EXTENDING, re.DOTALL)}
COMMANDS = re.findall(r"^    ((?:PYTHONPATH=\. )?(?:navspider|scrapy) .*)", EXTENDING, re.MULTILINE)
# For each command in turn: a column, and all the values that it has.
RESULTS = [
    ("heading", {"Plane No. 1", "Mallet No. 2"}),
    ("net_price", {"9.58", "10.42"}),
    ("role", {"Joiner", "Turner"}),
    ("headings", {"Plane No. 1", "Mallet No. 2"}),
    ("found_on", {"http://shop.example/product/2"}),
    ("own_id", {"1-ada", "1-bo", "2-ada", "2-bo"}),
]
TEAM = "".join(
    f'<div class="member"><h3>{name}</h3><p class="role">{role}</p></div>'
    for name, role in [("Ada", "Joiner"), ("Bo", "Turner")]
)


@pytest.mark.parametrize(("command", "result"), list(zip(COMMANDS, RESULTS, strict=True)), ids=[c for c, _ in RESULTS])
def test_an_example_gives_its_column(tmp_path, command, result):
    for name, code in FILES.items():
        (tmp_path / name).write_text(code)
    shop = ReviewedShop(2)

    def sites(hit):
        is_the_firm, hit.path = hit.path == "http://firm.example/", re.sub(r"^http://[^/]+", "", hit.path)
        return shop.page("Team", TEAM) if is_the_firm else shop(hit)

    with serving(sites) as proxy:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        variables = user_environment(http_proxy=proxy.url, PATH=path, PYTHONPATH=str(ROOT))
        line = " ".join([command.replace("https:", "http:").replace("PYTHONPATH=.", f"PYTHONPATH=.:{ROOT}"), *QUICKLY])
        done = subprocess.run(line, shell=True, cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    column, values = result
    with next(tmp_path.glob("*.csv")).open(encoding="utf-8-sig") as table:
        cells = [row[column] for row in csv.DictReader(table) if row[column]]
    assert len(cells) == len(values)
    assert all(any(value in cell for cell in cells) for value in values)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors_of(target)), f"{file}#{anchor}"
