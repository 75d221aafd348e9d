import pytest
from scrapy.settings import Settings

from navspider.cli.setting_checks import check_settings
from navspider.engine.feeds.file_checks import check_outputs
from navspider.errors import UserError


def typed(**values):
    settings = Settings()
    settings.setmodule("navspider.settings")
    settings.setdict(values, "cmdline")
    return settings


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("CLOSESPIDER_ITEMCOUNT", "many", "must be a number"),
        ("HTTPCACHE_ENABLED", "yes", "must be 1 or 0"),
        ("LOG_LEVEL", "loud", "The log level must be"),
        ("NAVSPIDER_STOR", "shops.db", "did you mean NAVSPIDER_STORE?"),
        ("navspider_render", "never", "did you mean NAVSPIDER_RENDER?"),
        ("MAX_PAGES", "10", "max_pages is an argument"),
    ],
)
def test_a_faulty_setting_is_refused(name, value, message):
    with pytest.raises(UserError, match=message):
        check_settings(typed(**{name: value}))


def test_a_slip_in_a_scrapy_name_is_queried_and_other_packages_settings_pass(capsys):
    settings = typed(DOWNLOAD_DEALY="5", DOWNLOAD_DELAY="0.5", PLAYWRIGHT_LAUNCH_OPTIONS="{}", LOG_LEVEL="debug")
    check_settings(settings)
    assert capsys.readouterr().err == "navspider: Scrapy has no setting DOWNLOAD_DEALY; did you mean DOWNLOAD_DELAY?\n"
    assert settings["LOG_LEVEL"] == "DEBUG"


@pytest.mark.parametrize(
    ("file", "feed", "message"),
    [
        ("./urls.csv", {"format": "csv", "mode": "overwrite"}, "is the file in start"),
        ("navspider.db", {"format": "jsonl"}, "is the store"),
        ("old.json", {"format": "json"}, "would leave it unreadable"),
        (".", {"format": "csv"}, "Cannot write"),
        ("old.json", {"format": "json", "mode": "overwrite"}, None),
        ("new/out.json", {"format": "json"}, None),
        ("/dev/stdout", {"format": "jsonl"}, None),
    ],
)
def test_an_output_that_would_spoil_a_file_is_refused(tmp_path, monkeypatch, file, feed, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.json").write_text("[]")
    settings = typed(FEEDS={file: feed}, NAVSPIDER_STORE="navspider.db")
    try:
        check_outputs(settings, {"start": "urls.csv"})
    except UserError as error:
        assert message and message in str(error)
    else:
        assert message is None
