"""Choose the files of a folder, so that each document is read once.

An OntoNotes tree gives `*_conll` before skeletons, then the wanted annotation, then the latest version.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from coreftree.errors import CoreftreeError, warn
from coreftree.files import StrPath
from coreftree.formats.streams import opened
from coreftree.formats.table import EXTENSIONS, FORMATS, extension_of, format_by_extension

ANNOTATIONS = ("gold", "auto")
_ONTONOTES = re.compile(r"(.+)\.(?:v(\d+)_)?(gold|auto)(\w*)_(conll|skel)(?:\.gz)?")
_VERSION = re.compile(r"v\d+")
_ALIKE = (("e2e", "json"), ("txt", "markdown"))
_NAMED = 20
_VIEW_TITLE = " · coreftree</title>".encode()
_NOTES = ("readme", "license", "licence", "copying")


def corpus_files(
    folder: Path, annotation: str, format: str | None, output: StrPath | None, *, every_kind: bool = False
) -> list[Path]:
    """Beside a corpus, other files are taken for notes. So they are beside records, unless `every_kind`."""
    files = without_companions(sorted(path for path in without(output, walk(folder)) if not is_view(path)))
    ontonotes = [path for path in files if _ONTONOTES.fullmatch(path.name)]
    if ontonotes and format in (None, "conll"):
        return _one_of_each(ontonotes, folder, annotation)
    names = {path: format_by_extension(path) for path in files}
    kinds = {path: FORMATS[name].kind for path, name in names.items() if name}
    annotated = [path for path in kinds if kinds[path] in ("corpus", "records")]
    if format is not None:
        wanted = next((group for group in _ALIKE if format in group), (format,))
        own = FORMATS[format].extensions
        chosen = [path for path in files if names[path] in wanted or extension_of(path) in own] or files
    else:
        only_annotated = annotated and (not every_kind or "corpus" in kinds.values())
        chosen = annotated if only_annotated else list(kinds)
        if chosen:
            _name_skipped("of an unknown kind", [path for path in files if path not in kinds], folder)
            _name_skipped("beside the corpus files", sorted(kinds.keys() - set(chosen)), folder)
    if not chosen:
        remedy = f"Give its files one of the extensions {', '.join(EXTENSIONS)}, or list them."
        raise CoreftreeError("this folder has no file to read", remedy, folder)
    _refuse_twins([path for path in chosen if kinds.get(path) not in ("prose", "table")], folder)
    return chosen


def is_view(path: Path) -> bool:
    """Whether this is a page that `resolve` wrote, which is no input to the next run."""
    if format_by_extension(path) != "html":
        return False
    try:
        with opened(str(path)) as stream:
            return _VIEW_TITLE in stream.read(2000)
    except CoreftreeError:
        return False


def _name_skipped(why: str, files: list[Path], folder: Path) -> None:
    if files:
        names = ", ".join(path.relative_to(folder).as_posix() for path in files[:_NAMED])
        more = f" and {len(files) - _NAMED:,} more" if len(files) > _NAMED else ""
        count = f"{len(files):,} file{'s' * (len(files) > 1)}"
        warn(f"skipped {count} {why}: {names}{more}", path=folder)


def companions_of(path: Path) -> list[Path]:
    name = format_by_extension(path)
    find = FORMATS[name].companions if name else None
    return list(find(path)) if find else []


def without_companions(files: list[Path]) -> list[Path]:
    companions = {companion for path in files for companion in companions_of(path)}
    return [path for path in files if path not in companions]


def without(output: StrPath | None, files: Iterable[Path]) -> list[Path]:
    target = None if output is None else Path(output).resolve()
    return [file for file in files if target is None or file.name != target.name or file.resolve() != target]


def walk(folder: Path, *, notes: bool = False) -> Iterator[Path]:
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
            # Office keeps "~$name.docx" beside a document while that is open.
            if not name.startswith((".", "~$")) and (notes or not _is_note(Path(name))):
                yield Path(root, name)


def _is_note(path: Path) -> bool:
    """Among contracts, Licence.pdf is one more document."""
    return path.stem.lower() in _NOTES and format_by_extension(path) not in ("pdf", "docx", "eml")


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
