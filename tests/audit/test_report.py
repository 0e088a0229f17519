import io
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import coreftree
from coreftree.audit.charts import render_chart
from coreftree.audit.page import read_report
from coreftree.audit.report import Chart, Column, table_of
from coreftree.cli.main import main

pytestmark = pytest.mark.usefixtures("tiny")

OVERLAP = "audit", "overlap", "key.conllu", "--train", "train.conllu"
ERRORS = "audit", "errors", "key.conllu", "--response", "response.conllu"


def test_the_table_as_text(cli):
    assert cli(*OVERLAP).out.splitlines()[4:8] == [
        "Genre    Mentions  Seen  In train  Head in train",
        "fiction         4     1     25.0%          50.0%",
        "news            5     4     80.0%          80.0%",
        "all             9     5     55.6%          66.7%",
    ]


def test_parts_gather_in_one_report_and_a_repeat_replaces(cli):
    printed = cli(*ERRORS, "--report", "audit.html").out
    cli(*OVERLAP, "--report", "audit.html")
    cli(*OVERLAP, "--dev", "dev.conllu", "--report", "audit.html")
    overlap, errors = read_report("audit.html")
    assert overlap.settings["dev"] == "dev.conllu"
    assert f"{errors}\n" == printed
    page = Path("audit.html").read_text()
    assert page.count("<svg") == 3
    assert set(re.findall(r'(?:src|href)="([^"]*)', page)) == {"data:,", "#part-1", "#part-2"}


def test_the_page_keeps_a_warning_when_later_parts_join_it(cli):
    links = "audit", "links", *ERRORS[2:], "--train", "train.conllu"
    assert "too few to trust" in cli(*links, "--report", "audit.html").err
    cli(*OVERLAP, "--report", "audit.html")
    assert re.search(r'<p class="warning">[^<]*too few to trust', Path("audit.html").read_text())


def test_any_script_is_printed_where_standard_output_is_cp1252(document, monkeypatch):
    key = document("新闻/一", "[1 Anna] left . [1 She] slept .")
    coreftree.write(key, "key.conllu")
    coreftree.write(key.with_chains(()), "response.conllu")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), "cp1252"))
    for arguments in (ERRORS, ("score", "key.conllu", "key.conllu", "--by", "genre")):
        with pytest.raises(SystemExit, match="0"):
            main(list(arguments))
    assert output.getvalue().decode().count("新闻") == 2


def test_another_file_is_not_overwritten(cli):
    before = Path("key.conllu").read_bytes()
    outcome = cli(*OVERLAP, "--report", "key.conllu")
    assert (outcome.status, outcome.out, Path("key.conllu").read_bytes()) == (2, "", before)
    assert "not an audit report" in outcome.err


def test_swapped_names_do_not_replace_the_key(refused):
    arguments = *ERRORS[2:], "--train", "train.conllu", "--write-swapped", "key.conllu"
    assert "also an input" in refused("audit", "links", *arguments)


def test_bars_are_as_long_as_their_figures():
    columns = [Column("name", "Name", "text"), Column("drop", "Drop")]
    rows = [["<a>", 3], ["b", -1], ["c", None]]
    svg = render_chart(table_of("t", "T", "", columns, rows, Chart("bars", ["name"], ["drop"], "F1")))
    _, gain, loss = ElementTree.fromstring(svg).iterfind("{*}rect")
    assert float(gain.get("width")) == pytest.approx(3 * float(loss.get("width")), abs=0.3)
    assert float(loss.get("x")) + float(loss.get("width")) == pytest.approx(float(gain.get("x")), abs=0.2)


def test_in_a_browser_text_stays_text(cli, document):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    text = "[1 The <script>] left . [1 It] slept ."
    coreftree.write(document("</script><img>/a", text), "key.conllu")
    coreftree.write(document("</script><img>/a", text).with_chains(()), "response.conllu")
    cli(*ERRORS, "--report", "audit.html")
    assert cli(*OVERLAP, "--report", "audit.html").status == 0
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(Path("audit.html").resolve().as_uri())
        assert page.locator("mark").all_inner_texts() == ["The <script>", "It"]
        assert [page.locator(tag).count() for tag in ("section", "script", "img")] == [2, 1, 0]
        assert len(requests) == 1


def test_other_commands_do_not_load_the_audit():
    code = "import sys, coreftree.cli.main; sys.exit('coreftree.audit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
