"""The public surface as lines of text: each name, argument, flag, setting and field of the output.

`surface.txt` holds those of the lines that the user docs of the latest release show.
"""

import inspect

import spacy
import typer
from stored.pins import TEXT

import coreftree
from coreftree.cli.main import app
from coreftree.integrations import fastcoref, neuralcoref, spacy_component
from coreftree.integrations.fastcoref import spacy_component as fastcoref_component
from coreftree.systems.registry import SETTING_NAMES

_FACTORIES = {"coreftree": spacy_component, "fastcoref": fastcoref_component, "neuralcoref": neuralcoref}
_BY_POSITION = {"__iter__", "__len__", "__getitem__"}
_SPECIAL = {"__call__", *_BY_POSITION}


def _arguments(name, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    yield f"{name} requires {', '.join(p.name for p in named if p.default is p.empty) or 'nothing'}"
    for place, parameter in enumerate(named):
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"{name} takes {parameter.name} at {place}"
        yield f"{name} takes {parameter.name}"


def _members(name, owner):
    """Of a class or an instance, but for those that it inherits from outside the package."""
    kind = owner if inspect.isclass(owner) else type(owner)
    own = [base for base in kind.__mro__ if base.__module__.startswith("coreftree")]
    members = {member for base in own for member in (*vars(base), *inspect.get_annotations(base))}
    if kind is not owner:
        members.update(getattr(owner, "__dict__", ()))
    for member in members:
        if member in _SPECIAL or not member.startswith("_"):
            yield f"{name}.{member}"
            value = getattr(kind, member, None)
            if member not in _BY_POSITION and (inspect.isfunction(value) or inspect.ismethod(value)):
                yield from _arguments(f"{name}.{member}", value)


def _fields(name, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{name}[{key}]"
            yield from _fields(f"{name}[{key}]", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(name, inner)


def _flags(name, command):
    yield f"$ {name}"
    for parameter in command.params:
        if parameter.param_type_name == "option":
            yield from (f"$ {name} {flag}" for flag in (*parameter.opts, *parameter.secondary_opts))
    for inner, subcommand in getattr(command, "commands", {}).items():
        yield from _flags(f"{name} {inner}", subcommand)


def _lines():
    for module in (coreftree, neuralcoref, fastcoref):
        for name in module.__all__:
            value, name = getattr(module, name), f"{module.__name__}.{name}"
            yield name
            if inspect.isclass(value):
                yield from _members(name, value)
            # Only the package makes a resolver or a result. A warning has no signature of its own.
            if callable(value) and not name.endswith(("Resolver", "Result", "Warning")):
                yield from _arguments(name, value)

    resolver = coreftree.load("sieves")
    result = resolver(TEXT)
    explanation = result.explain(result.links[0].anaphor)
    scores = coreftree.score(result.document, result.document)
    rewritten = result.rewrite(threshold=0)
    returned = {
        "rewritten": rewritten,
        "edit": rewritten.edits[0],
        "explanation": explanation,
        "option": explanation.chosen,
        "scores": scores,
        "score": scores.muc,
        "error": coreftree.CoreftreeError("a cause", "A remedy."),
    }
    for name, value in returned.items():
        yield from _members(name, value)
    for name, value in {"result": result, "explanation": explanation, "scores": scores}.items():
        yield from _fields(f"{name}.to_dict()", value.to_dict())
    yield from _fields("resolver.info()", resolver.info())

    yield from _flags("coreftree", typer.main.get_command(app))
    yield from (f"setting {name}" for name in sorted(SETTING_NAMES))
    for factory in _FACTORIES:
        config = spacy.Language.get_factory_meta(factory).default_config
        yield from (f"spaCy component {factory} takes {key}" for key in config)


def surface():
    return sorted(set(_lines()))
