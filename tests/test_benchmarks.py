import re
import subprocess
import sys
from pathlib import Path


def test_a_benchmark_gives_our_cost_beside_the_stock_spiders():
    words = [sys.executable, "-m", "benchmarks", "tiny", "--size", "12"]
    done = subprocess.run(words, cwd=Path(__file__).parents[1], capture_output=True, text=True, timeout=300)
    row = r"^product, 1 kB pages +\d+ +12 +\d.* stock spider +[\d.]+ +\d+\.\d\d$"
    assert re.search(row, done.stdout, re.MULTILINE), done.stdout + done.stderr
