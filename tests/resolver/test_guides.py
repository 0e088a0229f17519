"""What the guides say that their examples print is what they print."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"
_BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
_CLAIM = re.compile(r"^print\(.*\)(?:  |\n)# (.*)", re.MULTILINE)


@pytest.mark.parametrize("page", ["spacy", "entities", "rewriting"])
def test_printed_output(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = _BLOCK.findall((DOCS / f"{page}.md").read_text(encoding="utf-8"))
    code = "".join(block for block in blocks if "langchain" not in block)
    exec(code, {})
    printed, claims = capsys.readouterr().out.splitlines(), _CLAIM.findall(code)
    assert claims
    assert [claim for claim in claims if claim not in printed] == []
