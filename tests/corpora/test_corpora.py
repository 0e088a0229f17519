import io
import json
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from coreftree.formats import read

NOVEL = "#begin document ({0}); part 0\n{0}\t0\t0\tShe\t_\t(0)\n{0}\t0\t1\tran\t_\t\n\n#end document\n"
LITBANK = {f"coref/conll/{name}.conll": NOVEL.format(name) for name in ("11_alice_brat", "110_tess_brat")}
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    'v-1\t"Ana" met Eva and she left.\tshe\t18\tAna\t1\tFALSE\tEva\t10\tTRUE\tu\n'
)


def gum(entity, header):
    return (
        f"# newdoc id = GUM_bio_a\n# global.Entity = {header}\n"
        f"1\tAna\tAna\tPROPN\tNNP\t_\t2\tnsubj\t_\tEntity={entity}\n2\tran\trun\tVERB\tVBD\t_\t0\troot\t_\t_\n\n"
    )


GUM = {
    "splits.md": "# Splits\n\n## dev\n\n  * GUM_bio_a\n  * GUM_reddit_b\n\n## test2\n\n  * GENTLE_c\n",
    "coref/ontogum/conllu/GUM_bio_a.conllu": gum("(1)", "GRP"),
    "dep/GUM_bio_a.conllu": gum("(1-person)", "GRP-etype"),
    "const/GUM_bio_a.ptb": "(ROOT\n  (S (NP-SBJ (NNP Ana))\n    (VP (VBD ran))))\n",
}


def tarball(files, top="repo-abc/"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(top + name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def served(monkeypatch):
    """A loopback server in the upstream host's place, for every test: path -> (body, announced length)."""
    pages = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body, length = pages.get(self.path, (b"", 0))
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("coreftree.corpora.corpus.HOST", f"http://127.0.0.1:{server.server_port}")
        yield pages
        server.shutdown()


def test_downloads_the_pinned_commit(cli, served, tmp_path):
    body = tarball(LITBANK)
    served["/dbamman/litbank/archive/3e50db0.tar.gz"] = body, len(body)
    outcome = cli("corpus", "litbank", "-o", tmp_path)
    assert (outcome.status, "dev.conll: 1 document, 2 tokens" in outcome.out) == (0, True)
    assert {path.name: read(path)[0].id for path in tmp_path.iterdir()} == {
        "train.conll": "110_tess_brat",
        "dev.conll": "11_alice_brat",
    }


@pytest.mark.parametrize(
    ("page", "message"),
    [((b"", 0), "cannot download: Not Found"), ((b"abc", 9), "cut off"), ((b"<html>", 6), "not an archive")],
)
def test_a_failed_download_leaves_nothing(cli, served, tmp_path, page, message):
    served["/dbamman/litbank/archive/3e50db0.tar.gz"] = page
    outcome = cli("corpus", "litbank", "-o", tmp_path)
    assert (outcome.status, message in outcome.err, list(tmp_path.iterdir())) == (2, True, [])


def test_ontogum_joins_trees_names_and_chains(cli, tmp_path):
    (tmp_path / "gum.tgz").write_bytes(tarball(GUM))
    assert cli("corpus", "ontogum", "--from", tmp_path / "gum.tgz", "-o", tmp_path / "out").status == 0
    assert (tmp_path / "out/dev.conllu").read_text() == gum("(1)", "GRP")
    assert (tmp_path / "out/dev.conll").read_text().splitlines()[:3] == [
        "#begin document (bio/GUM_bio_a); part 000",
        "bio/GUM_bio_a\t0\t0\tAna\tNNP\t(TOP(S(NP*)\t-\t-\t-\t-\t(PERSON)\t(1)",
        "bio/GUM_bio_a\t0\t1\tran\tVBD\t(VP*)))\t-\t-\t-\t-\t*\t-",
    ]


def test_gap_from_a_zip(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "gap.zip", "w") as archive:
        archive.writestr("gap-validation.tsv", GAP)
    assert cli("corpus", "gap", "--from", tmp_path / "gap.zip", "-o", tmp_path).status == 0
    record = json.loads((tmp_path / "dev.jsonl").read_text())
    assert [mention["text"] for mention in record["chains"][0]["mentions"]] == ["Eva", "she"]
    assert record["meta"]["pronoun"] == {"start": 18, "end": 21, "text": "she"}
    assert [(name["text"], name["label"]) for name in record["meta"]["candidates"]] == [
        ("Ana", False),
        ("Eva", True),
    ]


@pytest.mark.parametrize(
    ("name", "files", "top", "message"),
    [
        ("litbank", LITBANK, "../../", "leads out of its folder"),
        ("litbank", GUM, "", "there is no coref/conll/*.conll"),
        ("gap", {"gap-development.tsv": GAP, "gap-test.tsv": GAP.replace("18", "19")}, "", "line 2"),
        ("ontogum", GUM | {"const/GUM_bio_a.ptb": "(ROOT (NN Ana))"}, "", "do not fit"),
        ("ontonotes", GUM, "", "Choose from"),
    ],
)
def test_bad_sources_write_nothing(cli, tmp_path, name, files, top, message):
    (tmp_path / "source").write_bytes(tarball(files, top))
    outcome = cli("corpus", name, "--from", tmp_path / "source", "-o", tmp_path / "out")
    assert (outcome.status, message in outcome.err) == (2, True)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["source"]


def test_litbank_dev_is_corefuds(cli, data, tmp_path):
    assert cli("corpus", "litbank", "--from", data / "litbank.tar.gz", "-o", tmp_path).status == 0
    expected = {document.id + "_brat" for document in read(data / "corefud/en_litbank-dev.conllu.gz")}
    assert {document.id for document in read(tmp_path / "dev.conll")} == expected
