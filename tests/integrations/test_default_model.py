"""Where the user names no model, `load` must get none, so that it can choose by each document's language."""

import pytest

import coreftree


@pytest.fixture
def models_asked_of(monkeypatch):
    def watch(module):
        asked, fast = [], coreftree.load("en-fast")

        def load(model=None, **options):
            asked.append((model, options.get("language")))
            return fast

        monkeypatch.setattr(pytest.importorskip(f"coreftree.{module}"), "load", load)
        return asked

    return watch


def test_the_command_and_so_its_workers_and_dask(models_asked_of, cli, tmp_path):
    asked = models_asked_of("resolver.loading")
    (tmp_path / "a.txt").write_text("Anna left.")
    assert cli("resolve", tmp_path / "a.txt").status == 0
    assert asked == [(None, None)]


def test_the_service(models_asked_of):
    asked = models_asked_of("service.server")
    from coreftree.service.server import pickled_models

    assert list(pickled_models((), language=None, parser=None)) == ["default"]
    assert asked == [(None, None)]


def test_the_spacy_component(models_asked_of):
    nlp = pytest.importorskip("spacy").blank("en")
    asked = models_asked_of("resolver.loading")
    nlp.add_pipe("coreftree")
    nlp("Anna left.")
    assert asked == [(None, None)]


def test_the_frameworks_components(models_asked_of):
    asked = models_asked_of("integrations.splitting")
    from coreftree.integrations.splitting import ChunkDescriber

    ChunkDescriber()
    assert asked == [(None, None)]


def test_the_stand_in_for_fastcoref(models_asked_of):
    asked = models_asked_of("integrations.fastcoref.modeling")
    from coreftree.integrations.fastcoref import FCoref

    FCoref()
    assert asked == [(None, None)]
