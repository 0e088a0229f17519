import gzip

import pytest

from coreftree.batch.job import Job

TEXT, NEW = "Anna Berg left. She was tired.", "Anna Berg left. Anna Berg was tired."
MAIL = "From - Mon Jun 03 09:14:00 2024\nFrom: Ida\n{}\n{}\n\n"


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in files}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def copy(*sources, into="out/"):
    return "resolve", *sources, "-m", "en-fast", "--to", "txt", "-o", into


def test_each_file_keeps_its_markup_and_its_path(cli, tmp_path):
    files = {
        "README.md": f"# Notes\n\n{TEXT} `She`\n",
        "a/page.html": f"<p class=x>{TEXT}</p>",
        "a/page.txt": f"{TEXT}\r\n",
        "a/b/film.srt": f"1\n00:00:01,000 --> 00:00:02,000\n{TEXT}\n",
        "empty.txt": "",
    }
    fill(tmp_path / "docs", files)
    assert cli(*copy("docs", into="new/out/")) == (0, "", "")
    assert contents(tmp_path / "new/out") == {name: text.replace(TEXT, NEW) for name, text in files.items()}
    assert contents(tmp_path / "docs") == files


def test_other_formats_become_text_and_namesakes_stay_apart(cli, tmp_path):
    files = {
        "box.mbox": MAIL.format("", TEXT) + MAIL.format("Content-Type: text/html\n", f"<p>{TEXT}</p>"),
        "a.eml": f"From: Ida\n\n{TEXT}\n",
        "A.txt": "It rained.",
        "rows.csv": f"id,text\n1,{TEXT}\n2,It rained.\n",
    }
    fill(tmp_path / "docs", files)
    docx = pytest.importorskip("docx").Document()
    docx.add_paragraph(TEXT)
    docx.save(tmp_path / "docs" / "report.docx")
    assert cli(*copy("docs")).status == 0
    assert {
        name: list(filter(None, text.splitlines())) for name, text in contents(tmp_path / "out").items()
    } == {
        "box.txt": [NEW, NEW],
        "a.eml.txt": [NEW],
        "A.txt": ["It rained."],
        "rows.txt": [NEW, "It rained."],
        "report.txt": [NEW],
    }


@pytest.mark.parametrize(
    ("sources", "names"),
    [
        (["docs/a/x.txt"], {"x.txt"}),
        (["docs/a/x.txt", "docs/a/../b/x.txt"], {"a/x.txt", "b/x.txt"}),
        (["docs/a", "docs/b", "docs/b/x.txt"], {"a/x.txt", "b/x.txt"}),
        (["docs/**/*.txt"], {"a/x.txt", "b/x.txt"}),
    ],
)
def test_paths_count_from_the_folder_that_holds_all_inputs(cli, tmp_path, sources, names):
    fill(tmp_path / "docs", {"a/x.txt": TEXT, "b/x.txt": TEXT})
    assert cli(*copy(*sources)).status == 0
    assert contents(tmp_path / "out") == dict.fromkeys(names, NEW)


def test_a_packed_file_stays_packed(cli, tmp_path):
    (tmp_path / "a.md.gz").write_bytes(gzip.compress(TEXT.encode()))
    cli(*copy("a.md.gz"))
    assert gzip.decompress((tmp_path / "out/a.md.gz").read_bytes()).decode() == NEW


@pytest.mark.parametrize("into", ["docs", "docs/sub/", "link/", "new/../docs/", "linked/"])
def test_no_input_is_written_over(refused, tmp_path, into):
    files = {"a.txt": TEXT, "sub/a.txt": TEXT}
    fill(tmp_path / "docs", files)
    (tmp_path / "link").symlink_to("docs")
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked/a.txt").symlink_to("../docs/sub/a.txt")
    assert "also an input" in refused(*copy("docs", into=into))
    assert contents(tmp_path / "docs") == files


def test_copies_inside_the_input_are_not_copied_again(cli, tmp_path):
    fill(tmp_path, {"a.txt": TEXT, "README.md": TEXT})
    assert [cli(*copy(".")) for _ in range(2)] == [(0, "", "")] * 2
    assert contents(tmp_path / "out") == {"a.txt": NEW, "README.md": NEW, ".coreftree-copies": ""}


def test_a_bad_file_gets_no_copy_and_a_failed_run_no_folder(cli, refused, tmp_path):
    fill(tmp_path / "docs", {"bad.txt": "%PDF-1.4"})
    refused(*copy("docs"))
    assert not (tmp_path / "out").exists()
    fill(tmp_path / "docs", {"good.txt": TEXT})
    assert cli(*copy("docs")).status == 1
    assert contents(tmp_path / "out") == {"good.txt": NEW}


def test_what_cannot_be_copied_is_refused_before_any_work(refused, tmp_path):
    fill(tmp_path, {"docs/sub/a.txt": TEXT, "out/sub": ""})
    assert "is a file" in refused(*copy("docs"))
    assert "add --to txt" in refused("resolve", "docs", "-o", "out/")
    assert "no name for its copy" in refused(*copy("-"))


def test_a_stopped_run_resumes(cli, tmp_path, monkeypatch):
    files = {f"{number}.html": f"<p>{TEXT}<!--{' ' * 50_000}-->" for number in range(3)}
    fill(tmp_path / "docs", files)
    real = Job.__call__

    def call(job, batch):
        if batch[0].id == "2":
            raise KeyboardInterrupt
        return real(job, batch)

    with monkeypatch.context() as patch:
        patch.setattr(Job, "__call__", call)
        cli(*copy("docs"))
    assert "resuming after 2 documents" in cli(*copy("docs"), "--resume").err
    assert contents(tmp_path / "out") == {name: text.replace(TEXT, NEW) for name, text in files.items()}
