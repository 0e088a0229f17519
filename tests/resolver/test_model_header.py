"""A model whose checksum is right, and whose header holds a wrong value, works or is refused in one line."""

import copy
import json
from contextlib import suppress

import pytest
import safetensors.numpy
from stored.pins import FOLDER, PROBES, load

import coreftree
from coreftree.resolver.model_file import _checksum


def places(value, path=()):
    """The way to each value of a header. The first item stands for its list."""
    inner = (
        value if isinstance(value, dict) else dict(enumerate(value[:1])) if isinstance(value, list) else {}
    )
    for key in inner:
        yield *path, key
        yield from places(inner[key], (*path, key))


class ModelFile:
    def __init__(self, system, path):
        self.path = path
        load(system).save(path)
        with safetensors.safe_open(path, "numpy") as file:
            self.header = json.loads(file.metadata()["coreftree"][8:])
        self.arrays = safetensors.numpy.load(path.read_bytes())

    def holding(self, value, place):
        header = holder = copy.deepcopy(self.header)
        for key in place[:-1]:
            holder = holder[key]
        holder[place[-1]] = value
        text = json.dumps(header)
        self.path.write_bytes(
            safetensors.numpy.save(self.arrays, {"coreftree": _checksum(text, self.arrays) + text})
        )
        return self.path


@pytest.mark.parametrize("system", ["latent-trees-1", "softmax-trees-1", "encoder-trees-1"])
def test_no_wrong_value_gives_a_traceback(system, tmp_path, monkeypatch):
    monkeypatch.chdir(FOLDER)
    monkeypatch.setenv("COREFTREE_ENCODER", "tiny-encoder")  # Whatever name the header gives.
    file, [probe] = ModelFile(system, tmp_path / "model"), coreftree.read(PROBES[system])
    assert coreftree.load(file.holding("0.1.0", ("written_by",)))(probe).chains
    for place in places(
        {name: file.header[name] for name in file.header if name not in ("card", "settings")}
    ):
        for value in (None, "x", -1, [[]]):
            with suppress(coreftree.CoreftreeError):
                result = coreftree.load(file.holding(value, place))(probe)
                str(result.explain(result.text.index(" he ") + 1))


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (("format",), 99, "upgrade coreftree"),
        (("system",), "oracle", "oracle"),
        (("settings", "distance"), "far", "distance cannot be 'far'"),
        (("calibration", "temperature"), 0, "out of range"),
        (("calibration",), None, "do not fit together"),
        (("card", "tokens"), None, "card"),
    ],
)
def test_the_message_names_the_file_and_the_fault(refused, tmp_path, place, value, message):
    path = ModelFile("latent-trees-1", tmp_path / "model").holding(value, place)
    line = refused("info", path)
    assert line.startswith(f"error: {path}: ") and message in line.removeprefix(f"error: {path}")
