import json
import subprocess
from pathlib import Path

import pytest

from navspider.engine.feeds.file_names import part_of_a_name
from tests.support.commands import NAVSPIDER, QUICKLY, navspider, user_environment
from tests.support.running import HASTY
from tests.support.server import Answer, serving
from tests.support.shop import Shop

needs_a_full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")


def crawl(folder, *words, products=3):
    with serving(Shop(products)) as server:
        return navspider(folder, "crawl", server.url, *words, *QUICKLY)


@needs_a_full_disk
@pytest.mark.parametrize(("form", "products"), [("csv", 3), ("csv", 60), ("json", 3), ("xml", 3), ("pickle", 60)])
def test_a_full_disk_gets_one_sentence_that_names_the_file(tmp_path, form, products):
    (tmp_path / f"full.{form}").symlink_to("/dev/full")
    done = crawl(tmp_path, "-O", f"full.{form}", products=products)
    assert (done.returncode, done.stderr.count("No space left"), "Traceback" in done.stderr) == (1, 1, False)
    assert f"full.{form}: No space left" in done.stderr
    assert "The records are in navspider.db." in done.stderr


@needs_a_full_disk
def test_a_compressed_batch_on_a_full_disk_gets_one_sentence(tmp_path):
    (tmp_path / "1.gz").symlink_to("/dev/full")
    feed = {"format": "jsonl", "batch_item_count": 2, "postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
    done = crawl(tmp_path, "-s", f"FEEDS={json.dumps({'%(batch_id)d.gz': feed})}")
    assert (done.returncode, "1.gz: No space left" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


@needs_a_full_disk
def test_standard_output_on_a_full_disk_gets_one_sentence(tmp_path):
    with serving(Shop(2)) as server, open("/dev/full", "w") as full:
        words = [*NAVSPIDER, "crawl", server.url, "-O", "-", *QUICKLY]
        done = subprocess.run(
            words, cwd=tmp_path, env=user_environment(), stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr.count("No space left"), "standard output" in done.stderr) == (1, 1, True)


def test_a_file_that_cannot_be_opened_gets_one_sentence(tmp_path):
    (tmp_path / "1").write_text("a file, where a folder should be")
    done = crawl(tmp_path, "-O", "%(run)s/out.csv")
    assert (done.returncode, "1/out.csv: " in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_a_name_takes_the_arguments_and_their_defaults_and_stays_in_its_folder(tmp_path):
    name = "out/%(job)s/%(target)s-%(scope)s-%(max_pages)04d-%(examples)s-%(run)s.jsonl"
    done = crawl(tmp_path, "--job", "../../tea", "--max-pages", "50", "-O", name)
    assert len((tmp_path / "out/tea/product-site-0050-none-1.jsonl").read_text().splitlines()) == 3, done.stderr


def test_a_users_function_for_names_sees_the_arguments(tmp_path):
    (tmp_path / "names.py").write_text(
        "def shout(params, spider):\n    return {'loud': params['job'].upper(), **params}"
    )
    done = crawl(tmp_path, "--job", "tea", "-s", "FEED_URI_PARAMS=names.shout", "-O", "%(loud)s-%(target)s.jsonl")
    assert (tmp_path / "TEA-product.jsonl").exists(), done.stderr


@pytest.mark.parametrize(
    ("name", "said"),
    [("%(traget)s.csv", "did you mean 'target'"), ("%(settings)s.csv", "no argument"), ("%(job)s:csv", "the store")],
)
def test_a_wrong_name_is_refused_before_anything_is_written(tmp_path, name, said):
    done = crawl(tmp_path, "--job", "navspider.db", "-O", name)
    assert (done.returncode, said in done.stderr, done.stderr.count("\n")) == (1, True, 1), done.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("value", "part"),
    [
        ("thé vert", "thé vert"),
        ("..", "_"),
        ("/etc/x", "etc_x"),
        ("C:\\x", "C_x"),
        ("%(time)s", "(time)s"),
        ("https://me:secret@shop.example/", "shop.example"),
    ],
)
def test_a_value_becomes_one_safe_part_of_a_name(value, part):
    assert part_of_a_name(value).removeprefix("https_") == part


def test_long_values_stay_short_and_distinct():
    one, other = (part_of_a_name("ü" * 300 + end) for end in "ab")
    assert one != other and len(one.encode()) < 120


class Broken:
    def process_item(self, item):
        raise KeyError("weight")


def test_a_crawl_that_can_read_no_record_fails_and_gives_the_cause(tmp_path):
    pipelines = f"--set=ITEM_PIPELINES={json.dumps({'tests.cli.test_outputs.Broken': 200})}"
    with serving(Shop(12)) as server:
        done = navspider(tmp_path, "crawl", server.url, pipelines, *QUICKLY, PYTHONPATH=HASTY["PYTHONPATH"])
    assert (done.returncode, "an error in reading it (KeyError)" in done.stderr) == (1, True)


def test_a_challenge_page_fails_the_crawl_and_is_named_by_its_title(tmp_path):
    with serving(lambda hit: Answer("<title>Hetkinen</title><p>Tarkistamme selaimesi.</p>", 403)) as server:
        done = navspider(tmp_path, "crawl", server.url, *QUICKLY)
    assert (done.returncode, 'HTTP 403, titled "Hetkinen"' in done.stderr) == (1, True)
