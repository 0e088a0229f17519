"""The documentation is true: its examples run, its links lead somewhere, and every command has help."""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
import typer.main

import coreftree
from coreftree.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "NOTICE.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"^(<!-- not run -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_DOWNLOAD = re.compile(r"pip install|git clone|scripts/check|coreftree corpus (?!.*--from)")
_MISSING_PACKAGE = re.compile(
    r"'(torch|transformers|dask|distributed|pyarrow|haystack|langchain_\w+|llama_index)'"
    r"|_core_web_|\[(neural|dask|documents|haystack|langchain|llama-index|spacy)\]"
)
_LINK = re.compile(r"""\]\(([^)\s]+)[^)]*\)|(?:href|src)="([^"]+)\"""")


def examples(page):
    """(line number, language, code) for each block that is meant to run."""
    text = page.read_text(encoding="utf-8")
    return [
        (text.count("\n", 0, block.start(3)), block[2], block[3])
        for block in _BLOCK.finditer(text)
        if not block[1] and block[2] in ("python", "sh")
    ]


def prose(page):
    return _BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The ids that GitHub gives to headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(command=None, path=()):
    command = command or typer.main.get_command(app)
    yield pytest.param(path, command, id=" ".join(("coreftree", *path)))
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, (*path, name))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """Python runs in this process, so that Numba and spaCy load once for all the pages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    namespace = {"__name__": "__main__"}
    for line, language, code in examples(page):
        assert not _DOWNLOAD.search(code), f"{page.name}, line {line}: this needs <!-- not run -->"
        if language == "sh":
            shell = ["bash", "-e", "-o", "pipefail", "-c", code]
            done = subprocess.run(shell, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            if done.returncode and _MISSING_PACKAGE.search(done.stderr):
                pytest.skip(done.stderr)
            assert done.returncode == 0, f"{page.name}, line {line}: {done.stderr}"
            continue
        try:
            exec(compile("\n" * line + code, page, "exec"), namespace)
        except (ImportError, OSError, coreftree.CoreftreeError) as error:
            if not _MISSING_PACKAGE.search(str(error)):
                raise
            pytest.skip(f"an optional package is missing: {error}")


def test_the_readme_opens_with_what_it_prints(capsys):
    _, _, code = examples(ROOT / "README.md")[0]
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    def resolves(link):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = map("".join, _LINK.findall(re.sub(r"`[^`\n]*`", "", prose(page))))
    assert [link for link in links if not re.match(r"[a-z]+:", link) and not resolves(link)] == []


@pytest.mark.parametrize(("path", "command"), list(commands()))
def test_help_describes_each_command_and_option(cli, path, command):
    status, out, _ = cli(*path, "--help")
    assert status == 0
    assert command.help.split()[0] in out and "<bool>" not in out
    assert [parameter.name for parameter in command.params if not parameter.help] == []


def test_help_lists_everyday_commands_first_and_research_apart(cli):
    words = re.findall(r"\w+", cli("--help").out)
    places = [words.index(word) for word in ("Everyday", "resolve", "train", "Research", "score", "audit")]
    assert places == sorted(places)


def test_the_api_page_lists_every_public_name():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    names = [*coreftree.__all__, *dir(coreftree.Resolver), *dir(coreftree.Result)]
    assert [name for name in names if name[0] != "_" and not re.search(rf"[`.]{name}\b", page)] == []
