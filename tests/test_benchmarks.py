import re
import subprocess
import sys
from pathlib import Path

import pytest


def test_a_benchmark_gives_our_cost_beside_the_stock_spiders():
    words = [sys.executable, "-m", "benchmarks", "tiny", "--size", "12"]
    done = subprocess.run(words, cwd=Path(__file__).parents[1], capture_output=True, text=True, timeout=300)
    row = r"^product, 1 kB pages +\d+ +12 +\d.* stock spider +[\d.]+ +\d+\.\d\d$"
    assert re.search(row, done.stdout, re.MULTILINE), done.stdout + done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")
def test_the_cpu_of_a_process_that_its_parent_left_behind_is_counted():
    orphan = "import os, time\nif not os.fork():\n    while time.process_time() < 0.5: pass"
    script = (
        "import sys\nfrom benchmarks.timing import measured, with_orphans\n"
        f"print(with_orphans(lambda: measured([sys.executable, '-c', {orphan!r}], '.')).cpu)"
    )
    assert float(subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[1])) >= 0.5
