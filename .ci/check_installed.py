"""Run by a new virtualenv's Python, outside the checkout: the installed command works, with no torch."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import navspider
from navspider.lab.demo.server import serving
from navspider.lab.demo.shop import PRODUCTS, shop


def output_of(*words: str) -> str:
    command = [Path(sys.executable).with_name("navspider"), *words]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout


assert Path(navspider.__file__).is_relative_to(sys.prefix), "the checkout was imported, not the installed package"
assert find_spec("torch") is None, "a plain install brought torch"
assert f"{len(PRODUCTS)} of the {len(PRODUCTS)} products" in output_of("demo")

with serving(shop) as url:
    output_of("crawl", url, "-O", "products.jsonl", "-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0")
assert len(Path("products.jsonl").read_bytes().splitlines()) == len(PRODUCTS)
assert len(output_of("export").splitlines()) == len(PRODUCTS)
output_of("report", "-o", "report.html")
assert "<svg" in Path("report.html").read_text(encoding="utf-8")
print("The installed command works.")
