"""`coreftree info`: what a model is, and what it was trained on."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from coreftree.errors import CoreftreeError


def info(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help="A model file, or the name of a bundled model.")
    ],
    templates: Annotated[
        bool,
        typer.Option(
            "--templates", help="Print only the feature templates, as `templates` in --config reads them."
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as one JSON object.")] = False,
) -> None:
    """Describe a model: its recipe, language, layers, settings, sources and dev scores."""
    from coreftree.formats import write_text
    from coreftree.learning.templates import format_templates
    from coreftree.resolver.loading import load

    facts = load(model).info()
    if as_json:
        text = json.dumps(facts) + "\n"
    elif templates:
        if not facts["templates"]:
            raise CoreftreeError(
                f"{facts['system']} has no feature templates", "Leave out --templates.", model
            )
        text = format_templates(facts["templates"])
    else:
        try:
            text = "".join(f"{label:<12}{value}\n" for label, value in _rows(facts))
        except (KeyError, TypeError, ValueError) as error:
            cause = f"the model's card is not one that `train` writes ({error!r})"
            raise CoreftreeError(cause, "Give --json to see it as it is.", model) from None
    write_text([text], "-")


def _rows(facts: dict[str, Any]) -> Iterator[tuple[str, str]]:
    yield "System", f"{facts['system']}: {facts['description']}"
    yield "Language", facts["language"]
    yield "Format", str(facts["format"])
    training = facts["training"]
    if not training:
        return
    yield "Layers", ", ".join(facts["layers"]) or "none"
    yield "Singletons", "kept" if facts["singletons"] else "dropped"
    yield "Confidence", "calibrated on dev data" if facts["calibrated"] else "not calibrated (needs --dev)"
    if facts["templates"]:
        yield "Templates", f"{len(facts['templates'])} (--templates prints them)"
    size = f"{training['documents']:,} documents, {training['tokens']:,} tokens"
    yield "Trained on", f"{size}; epoch {training['epoch']}, seed {training['seed']}"
    for key, label in (("started_from", "Start"), ("parser", "Parser")):
        if key in training:
            yield label, training[key]
    for number, source in enumerate(training["sources"]):
        yield "" if number else "Sources", source
    if dev := training.get("dev"):
        scores = f"CoNLL {dev['conll']:.2f}, LEA {dev['lea']:.2f}"
        yield "Dev scores", f"{scores} ({dev['documents']} documents, exact spans, no singletons)"
    for number, (name, value) in enumerate(facts["settings"].items()):
        yield "" if number else "Settings", f"{name} = {json.dumps(value, ensure_ascii=False)}"
