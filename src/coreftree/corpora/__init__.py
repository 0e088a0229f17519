"""Public corpora, from their upstream layout into files to train and test on."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from coreftree.corpora import gap, litbank, ontogum, qurana
from coreftree.corpora.corpus import Corpus, Written
from coreftree.corpora.fetching import download, unpack
from coreftree.errors import CoreftreeError
from coreftree.files import StrPath, atomic_write
from coreftree.formats import write

CORPORA: dict[str, Corpus] = {
    "ontogum": ontogum.CORPUS,
    "litbank": litbank.CORPUS,
    "gap": gap.CORPUS,
    "qurana": qurana.CORPUS,
}


def find_corpus(name: str) -> Corpus:
    if name not in CORPORA:
        raise CoreftreeError(f"there is no corpus {name!r}", f"Choose from {', '.join(CORPORA)}.")
    return CORPORA[name]


def prepare(name: str, output: StrPath, *, source: StrPath | None = None) -> list[Written]:
    """Write a corpus's splits into the folder `output`, from a folder or archive, or else from a download."""
    corpus, folder = find_corpus(name), Path(output)
    if source is None and corpus.by_hand:
        raise CoreftreeError(f"{name} cannot be downloaded in one piece", corpus.by_hand)
    if source is not None and not Path(source).exists():
        raise CoreftreeError("no such file or folder", "Give the corpus's folder or archive.", source)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Beside the output, because /tmp is often too small for an archive.
        with tempfile.TemporaryDirectory(prefix=".coreftree-", dir=folder) as scratch:
            root = _upstream(corpus, source, Path(scratch))
            return _write_splits(corpus, root, Path(scratch), folder)
    except OSError as error:
        cause = f"cannot prepare the corpus: {error.strerror or error}"
        raise CoreftreeError(cause, "Check the path and the free space.", error.filename or output) from error


def _upstream(corpus: Corpus, source: StrPath | None, scratch: Path) -> Path:
    """The top of the upstream layout."""
    path = Path(source) if source is not None else download(corpus.url, scratch / "archive")
    place = source or corpus.url
    if not path.is_dir():
        path = unpack(path, scratch / "upstream", corpus.files, place)
    for root in (path, *sorted(child for child in path.iterdir() if child.is_dir())):
        if any(root.glob(corpus.files[0])):
            return root
    remedy = corpus.by_hand or f"Give a checkout or an archive of {corpus.repository}."
    raise CoreftreeError(f"there is no {corpus.files[0]} in it", remedy, place)


def _write_splits(corpus: Corpus, root: Path, scratch: Path, folder: Path) -> list[Written]:
    """No file reaches `folder` until every split has been converted."""
    written = []
    for name, documents in corpus.splits(root):
        if documents:
            write(documents, scratch / name)
            tokens = sum(len(document.words) - len(document.empty_nodes) for document in documents)
            tokenised = all(document.tokenised for document in documents)
            written.append(Written(folder / name, len(documents), tokens if tokenised else None))
    if not written:
        raise CoreftreeError("found no documents", f"Give a complete copy of {corpus.repository}.", root)
    for file in written:
        with (scratch / file.path.name).open("rb") as draft, atomic_write(file.path) as stream:
            shutil.copyfileobj(draft, stream)
    return written
