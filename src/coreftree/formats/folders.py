"""Choose the files of a folder, so that each document is read once."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.formats.table import format_by_extension

ANNOTATIONS = ("gold", "auto")
_ONTONOTES = re.compile(r"(.+)\.(?:v(\d+)_)?(gold|auto)(\w*)_(conll|skel)(?:\.gz)?")
_VERSION = re.compile(r"v\d+")
_NOTES = ("readme", "license", "licence", "copying")


def corpus_files(folder: Path, annotation: str, format: str | None, output: StrPath | None) -> list[Path]:
    files = sorted(without(output, _walk(folder)))
    ontonotes = [path for path in files if _ONTONOTES.fullmatch(path.name)]
    if ontonotes and format in (None, "conll"):
        return _one_of_each(ontonotes, folder, annotation)
    kinds = {path: format_by_extension(path) for path in files}
    if format is not None:
        wanted = ("e2e", "json") if format in ("e2e", "json") else (format,)
        chosen = [path for path in files if kinds[path] in wanted] or files
    else:
        texts = [path for path in files if kinds[path] == "txt"]
        chosen = [path for path in files if kinds[path] not in (None, "txt", "html")] or texts
        if texts and chosen is not texts:
            warn(f"read the corpus files, and skipped {len(texts)} plain text files", path=folder)
    if not chosen:
        remedy = "Name its files *.txt, *.jsonl, *.parquet, *.conll, *.conllu or *.jsonlines, or list them."
        raise CoreftreeError("this folder has no file to read", remedy, folder)
    _refuse_twins(chosen, folder)
    return chosen


def without(output: StrPath | None, files: Iterable[Path]) -> list[Path]:
    target = None if output is None else Path(output).resolve()
    return [file for file in files if target is None or file.name != target.name or file.resolve() != target]


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise CoreftreeError(f"cannot read: {error.strerror}", "Check its permissions.", error.filename)

    seen = set()
    for root, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(root)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in names:
            if not name.startswith(".") and Path(name).stem.lower() not in _NOTES:
                yield Path(root, name)


def _refuse_twins(files: list[Path], folder: Path) -> None:
    stems: dict[Path, Path] = {}
    for path in files:
        twin = stems.setdefault(path.with_name(path.name.removesuffix(".gz")).with_suffix(""), path)
        if twin != path:
            cause = f"{twin.name} and {path.name} seem to hold the same documents"
            raise CoreftreeError(cause, "Name the files to read, or choose one input format.", folder)


def _one_of_each(files: list[Path], folder: Path, annotation: str) -> list[Path]:
    """For each OntoNotes document: words before skeletons, the wanted annotation, the latest version."""
    best: dict[tuple[str, ...], tuple[tuple[bool, bool, bool, int], Path]] = {}
    has_words = any(path.name.removesuffix(".gz").endswith("_conll") for path in files)
    for path in files:
        match = _ONTONOTES.fullmatch(path.name)
        assert match is not None
        stem, version, kind, variant, ending = match.groups()
        place = [part for part in path.relative_to(folder).parent.parts if not _VERSION.fullmatch(part)]
        if "annotations" in place:
            # Releases name the test folder differently; language, genre and source identify a document.
            place = place[max(0, place.index("annotations") - 1) :]
        rank = ending == "conll", kind == annotation, not variant, int(version or 0)
        key = (*place, stem)
        if key not in best or rank > best[key][0]:
            best[key] = rank, path
    chosen = [best[key] for key in sorted(best) if best[key][0][0] == has_words]
    if len(chosen) < len(best):
        warn(f"skipped {len(best) - len(chosen)} documents that have only a skeleton file", path=folder)
    if others := [path for rank, path in chosen if not rank[1]]:
        other = "auto" if annotation == "gold" else "gold"
        cause = f"{len(others)} of {len(chosen)} files have no {annotation} annotation, so {other} was read"
        warn(f"{cause} (the first is {others[0].name})", path=folder)
    return [path for _, path in chosen]
