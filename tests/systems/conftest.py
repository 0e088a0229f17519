from types import SimpleNamespace

import pytest
from treebank import stories

import coreftree


@pytest.fixture(scope="session")
def story_files(tmp_path_factory):
    """The made-up corpus as CoNLL-2012 files, with a --config file for a quick training."""
    folder = tmp_path_factory.mktemp("stories")
    files = SimpleNamespace(quick=folder / "quick.toml")
    files.quick.write_text("epochs = 3\nhash_bits = 16\n")
    for seed, (split, count) in enumerate({"train": 16, "dev": 8, "test": 4}.items()):
        setattr(files, split, folder / f"{split}.conll")
        coreftree.write(stories(count, seed), getattr(files, split))
    return files


@pytest.fixture(scope="session")
def story_model(story_files):
    """The path of a `latent-trees` model, trained with dev data."""
    path = story_files.train.with_name("model.coreftree")
    coreftree.train(
        story_files.train, dev=story_files.dev, system="latent-trees", config=story_files.quick, output=path
    )
    return path
