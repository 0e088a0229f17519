"""coreftree finds which words in a text refer to the same thing.

The names in `__all__` are the public interface, with the drop-in modules that docs/api.md lists.
Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from coreftree import _former_paths
from coreftree._version import __version__
from coreftree.document import Chain, Document, Link, Mention
from coreftree.errors import CoreftreeError, CoreftreeWarning

if TYPE_CHECKING:
    from coreftree.entities.entity import Entity, EntityName, Quote
    from coreftree.formats import read, write
    from coreftree.linking.link import LinkedEntity, link
    from coreftree.resolver.loading import load
    from coreftree.resolver.resolving import Resolver
    from coreftree.resolver.result import Result
    from coreftree.rewriting.chunks import Chunk
    from coreftree.scoring import score
    from coreftree.training.train import train

__all__ = [
    "Chain",
    "Chunk",
    "CoreftreeError",
    "CoreftreeWarning",
    "Document",
    "Entity",
    "EntityName",
    "Link",
    "LinkedEntity",
    "Mention",
    "Quote",
    "Resolver",
    "Result",
    "__version__",
    "link",
    "load",
    "read",
    "score",
    "train",
    "write",
]

_former_paths.install()

# Imported on first use, so that scoring and converting never pay for Numba or spaCy.
_HOMES = {
    "Chunk": "rewriting.chunks",
    "Entity": "entities.entity",
    "LinkedEntity": "linking.link",
    "EntityName": "entities.entity",
    "Quote": "entities.entity",
    "Resolver": "resolver.resolving",
    "Result": "resolver.result",
    "link": "linking.link",
    "load": "resolver.loading",
    "read": "formats",
    "score": "scoring",
    "train": "training.train",
    "write": "formats",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'coreftree' has no attribute {name!r}")
        return getattr(import_module(f"coreftree.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
