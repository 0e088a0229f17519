"""Download an archive, and take from it only the regular files that a corpus needs."""

from __future__ import annotations

import http.client
import lzma
import shutil
import tarfile
import urllib.request
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from coreftree.errors import CoreftreeError
from coreftree.files import StrPath

MAX_BYTES = 4 << 30
"""For a download, and for what is unpacked from an archive."""
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


def download(url: str, target: Path) -> Path:
    remedy = "Check the connection, or fetch the archive yourself and give it with --from."
    try:
        with urllib.request.urlopen(url, timeout=60) as response, target.open("wb") as stream:
            while piece := response.read(1 << 20):
                stream.write(piece)
                if stream.tell() > MAX_BYTES:
                    raise CoreftreeError("the download is far larger than the corpus", remedy, url)
            if response.length:
                raise CoreftreeError("the download was cut off", remedy, url)
    except (OSError, http.client.HTTPException) as error:
        raise CoreftreeError(f"cannot download: {getattr(error, 'reason', error)}", remedy, url) from error
    return target


def unpack(archive: Path, target: Path, patterns: tuple[str, ...], place: StrPath) -> Path:
    """Links and devices are never made, and a name that leads out of `target` is refused."""
    remedy = "Give a complete .tar.gz or .zip of the corpus, or its folder."
    target.mkdir()
    total = 0
    try:
        for name, size, opened in _members(archive):
            path = PurePosixPath(name.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts:
                raise CoreftreeError(f"the archive's member {name!r} leads out of its folder", remedy, place)
            if ":" in name or path.name.startswith(".") or not any(map(path.match, patterns)):
                continue
            total += size
            if total > MAX_BYTES:
                raise CoreftreeError("the archive holds far more than the corpus", remedy, place)
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            if (member := opened()) is not None:
                with member, (target / path).open("wb") as stream:
                    shutil.copyfileobj(member, stream)
    except _DAMAGE as error:
        raise CoreftreeError("this is not an archive, or it is cut off", remedy, place) from error
    return target


def _members(archive: Path) -> Iterator[tuple[str, int, Callable[[], IO[bytes] | None]]]:
    with archive.open("rb") as stream:
        is_zip = stream.read(2) == b"PK"
    if is_zip:
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, entry.file_size, partial(zipped.open, entry)
    else:
        with tarfile.open(archive) as tarred:
            for member in tarred:
                if member.isfile():
                    yield member.name, member.size, partial(tarred.extractfile, member)
