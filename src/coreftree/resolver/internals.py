"""What the audits, the integrations and the batch runner may know of a resolver and its results.

Nothing else outside this package reads their private members. None of it is public.
"""

from __future__ import annotations

from coreftree.document import Document
from coreftree.entities.entities import Entities
from coreftree.resolver.inputs import Input
from coreftree.resolver.model import Analysis, Model
from coreftree.resolver.resolving import Resolver
from coreftree.resolver.result import Result
from coreftree.views.html import View


def model_of(source: Resolver | Result) -> Model:
    """A resolver's model, or the one that gave a result. `Resolver(model)` is the way back."""
    return (source._resolver if isinstance(source, Result) else source)._model


def bundled_name(resolver: Resolver) -> str | None:
    """The name that `load` gives this resolver by, if its model comes with the package."""
    return resolver._name


def analysis_of(result: Result) -> Analysis | None:
    """The arcs, scores and tree behind a result; None for a text without candidates.

    Unless the result kept it, it is worked out again.
    """
    return result._analyse()


def entities_of(result: Result) -> Entities:
    """What its public entities are made from."""
    return result._entities


def view_of(result: Result) -> View:
    """What `views.html.render_page` shows of a result."""
    return result._view()


def parsed_of(result: Result) -> Document:
    """The input with the layers that the model read it by, and with its own chains if those were linked."""
    return result._parsed


def reader_of(resolver: Resolver, text: Input) -> Resolver:
    """The resolver of one model and one language to which this one would hand a text."""
    return resolver._assign(text, None, False)[0]
