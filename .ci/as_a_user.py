"""Uses an installed coreftree as a new user would. Run it where the checkout cannot be imported."""

import json
import subprocess
import sys
from http.client import HTTPConnection
from importlib.metadata import files
from importlib.util import find_spec
from pathlib import Path

import typer.main
from typer.testing import CliRunner

import coreftree
from coreftree.cli.main import app

COMMAND = Path(sys.executable).with_name("coreftree")
TEXT = "Anna lost her keys. She found them later."


def run(*arguments, **options):
    command = [COMMAND, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def check_the_package():
    assert coreftree.__file__.startswith(sys.prefix), coreftree.__file__
    assert {"LICENSE", "NOTICE.md", "WordNet-3.0.txt"} <= {file.name for file in files("coreftree")}


def check_the_main_job():
    Path("key.json").write_text(run("resolve", input=TEXT))
    record = json.loads(Path("key.json").read_text())
    chains = [{mention["text"] for mention in chain["mentions"]} for chain in record["chains"]]
    assert any({"Anna", "She"} <= chain for chain in chains), chains
    assert "100.00" in run("score", "key.json", "key.json")


def check_another_language():
    text = "李明开了一家书店。他每天都在店里工作。"
    assert run("resolve", "--to", "txt", input=text, encoding="utf-8").count("李明") == 2
    assert coreftree.load()("Clara Holm hat eine Bäckerei. Sie arbeitet dort jeden Tag.").language == "de"


def check_the_spacy_components():
    import spacy

    from coreftree.integrations import neuralcoref
    from coreftree.integrations.fastcoref import spacy_component  # noqa: F401

    nlp = spacy.blank("en")
    nlp.add_pipe("coreftree")
    nlp.add_pipe("fastcoref")
    neuralcoref.add_to_pipe(nlp).to_disk("pipeline")
    doc = spacy.load("pipeline")(TEXT)
    assert doc.spans["coref_clusters_1"][0].text == doc._.coref_clusters[0].main.text == "Anna"


def check_the_service():
    with subprocess.Popen([COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stderr.readline()
            assert greeting.startswith("serving on"), greeting
            connection = HTTPConnection("127.0.0.1", int(greeting.rpartition(":")[2]), timeout=240)
            body = json.dumps({"text": TEXT})
            connection.request("POST", "/resolve", body, {"Content-Type": "application/json"})
            assert json.load(connection.getresponse())["chains"]
            for page in ("/", "/docs", "/openapi.json"):
                connection.request("GET", page)
                assert b"coreftree" in connection.getresponse().read(), page
        finally:
            process.terminate()


def check_that_spacy_is_an_extra():
    from coreftree.integrations.fastcoref import FCoref

    assert find_spec("spacy") is None
    assert FCoref().predict(TEXT).get_clusters()[0][0] == "Anna"
    try:
        coreftree.load("en", parser="nb_core_news_sm")
    except coreftree.CoreftreeError as error:
        assert "coreftree[spacy]" in str(error), error
    else:
        raise AssertionError("a spaCy pipeline was loaded without spaCy")


def check_every_help(command, path=()):
    done = CliRunner().invoke(app, [*path, "--help"], catch_exceptions=False)
    assert done.exit_code == 0 and "Usage" in done.output, (path, done.output)
    for name, subcommand in getattr(command, "commands", {}).items():
        check_every_help(subcommand, (*path, name))


check_the_package()
check_every_help(typer.main.get_command(app))
check_the_main_job()
check_another_language()
if "--with-extras" in sys.argv:
    check_the_spacy_components()
    check_the_service()
else:
    check_that_spacy_is_an_extra()
