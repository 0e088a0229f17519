"""`coreftree audit`: six parts, each printed as tables or JSON, and added to one HTML report."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from coreftree.cli.score import print_utf8
from coreftree.errors import CoreftreeError

if TYPE_CHECKING:
    from coreftree.audit.report import Part

audit = typer.Typer(no_args_is_help=True, help="Find how much of a score is memorised, and where it is lost.")

_WORK = ".coreftree-audit"

Key = Annotated[list[str], Argument(metavar="KEY...", help="Files or folders with the right chains.")]
Train = Annotated[list[str], Option(metavar="FILE", help="What the system was trained on. May be repeated.")]
Model = Annotated[
    str | None, Option("--model", "-m", metavar="NAME|PATH", help="A bundled model, sieves, or a model file.")
]
Response = Annotated[
    list[str] | None, Option(metavar="FILE", help="Any system's chains, in any format, in place of --model.")
]
Language = Annotated[
    str | None, Option(metavar="CODE", help="Of the documents. Default: the model's, or en.")
]
Layers = Annotated[
    str,
    Option(metavar="given|predicted", help="Let the model use the files' own parses, or the front end's."),
]
Config = Annotated[str | None, Option(metavar="TOML", help="A file of settings, as for `train`.")]
Epochs = Annotated[
    int | None, Option(metavar="N", min=1, help="Of each training. Default: the system's own, up to 15.")
]
Seed = Annotated[int, Option(metavar="N", min=0, help="Of everything that is drawn at random.")]
Work = Annotated[str, Option(metavar="DIR", help="Keeps finished runs, so that the same command resumes.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of tables.")]
Report = Annotated[str | None, Option(metavar="HTML", help="Make this report, or add this part to it.")]


def _publish(compute: Callable[[], Part], as_json: bool, report: str | None) -> Part:
    from coreftree.audit.page import add_to_report, read_report
    from coreftree.audit.report import with_warnings

    if report is not None:
        read_report(report)  # A path that will not do is refused before the work.
    part = with_warnings(compute)
    if report is not None:
        add_to_report(part, report)
    print_utf8(json.dumps(part.to_dict()) if as_json else str(part))
    return part


def _progress(quiet: bool) -> Callable[[str], None]:
    return lambda line: None if quiet else print(line, file=sys.stderr, flush=True)


@audit.command()
def overlap(
    key: Key,
    train: Train,
    dev: Annotated[
        list[str] | None, Option(metavar="FILE", help="Also compare with train plus this.")
    ] = None,
    language: Language = None,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """The share of coreferent test mentions that the training data holds, by genre."""
    from coreftree.audit.overlap import overlap

    _publish(lambda: overlap(key, train=train, dev=dev, language=language or "en"), as_json, report)


@audit.command()
def links(
    key: Key,
    train: Train,
    model: Model = None,
    response: Response = None,
    write_swapped: Annotated[
        str | None, Option(metavar="FILE", help="Write the key with unseen names, for a system to resolve.")
    ] = None,
    swapped_response: Annotated[
        str | None, Option(metavar="FILE", help="That system's chains for the file of --write-swapped.")
    ] = None,
    language: Language = None,
    layers: Layers = "given",
    seed: Seed = 0,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Links whose heads were seen in training, seen and unseen entities, and swapped names."""
    from coreftree.audit.links import links
    from coreftree.formats import check_apart

    if write_swapped is not None:
        check_apart(
            write_swapped, [*key, *train, *(response or ()), *filter(None, [model, swapped_response])]
        )
    options: dict[str, Any] = {"write_swapped": write_swapped, "swapped_response": swapped_response}
    options |= {"model": model, "response": response, "language": language, "layers": layers, "seed": seed}
    _publish(lambda: links(key, train=train, **options), as_json, report)


@audit.command()
def domains(
    corpus: Annotated[
        list[str] | None, Argument(metavar="[CORPUS]...", help="Documents with chains to train on.")
    ] = None,
    system: Annotated[
        str | None, Option(metavar="NAME", help="The recipe to train. Default: softmax-trees.")
    ] = None,
    genre: Annotated[
        list[str] | None, Option(metavar="NAME", help="Test this genre only. May be repeated.")
    ] = None,
    folds: Annotated[int | None, Option(metavar="N", min=2, help="Within each genre. Default: 5.")] = None,
    test: Annotated[
        list[str] | None, Option(metavar="FILE", help="Score on this corpus, not by genre. May be repeated.")
    ] = None,
    model: Model = None,
    response: Annotated[
        list[str] | None, Option(metavar="FILE", help="Any system's chains, one for each --test.")
    ] = None,
    write_splits: Annotated[
        str | None, Option(metavar="DIR", help="Only write each run's files, for another toolkit to run.")
    ] = None,
    responses: Annotated[
        str | None, Option(metavar="DIR", help="That toolkit's chains, as NAME.response.* for each run.")
    ] = None,
    epochs: Epochs = None,
    config: Config = None,
    language: Language = None,
    layers: Layers = "given",
    seed: Seed = 0,
    work: Work = _WORK,
    quiet: Quiet = False,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Each genre in and out of the training data or, with --test, one system on several corpora."""
    from coreftree.audit import domains, transfer

    training = {"--system": system, "--epochs": epochs, "--config": config}
    splitting = {"--genre": genre, "--folds": folds, "--write-splits": write_splits, "--responses": responses}
    by_genre: dict[str, Any] = {"genres": genre or (), "folds": folds or domains.FOLDS, "seed": seed}
    trained: dict[str, Any] = {"system": system or domains.DEFAULT_SYSTEM, "epochs": epochs, "config": config}
    trained |= {"language": language or "en", "layers": layers, "work": work, "progress": _progress(quiet)}

    if test and (model or response):
        _refuse("--model or --response", {"CORPUS": corpus, **training, **splitting})
        given: dict[str, Any] = {"model": model, "responses": response or (), "language": language}
        _publish(lambda: transfer.transfer(test, layers=layers, seed=seed, **given), as_json, report)
    elif not corpus or model or response:
        remedy = "Give a CORPUS and a --system to train on it, or --test with --model or --response."
        raise CoreftreeError("this needs a corpus to train on, or a finished system and its tests", remedy)
    elif test:
        _refuse("--test", splitting)
        _publish(lambda: transfer.train_and_transfer(corpus, test, seed=seed, **trained), as_json, report)
    elif write_splits:
        _refuse(
            "--write-splits", {**training, "--responses": responses, "--json": as_json, "--report": report}
        )
        print_utf8("\n".join(domains.write_splits(corpus, write_splits, **by_genre)))
    elif responses:
        _refuse("--responses", training)
        _publish(lambda: domains.domains_of_responses(corpus, responses, **by_genre), as_json, report)
    else:
        _publish(lambda: domains.domains(corpus, **by_genre, **trained), as_json, report)


def _refuse(chosen: str, others: dict[str, Any]) -> None:
    for name, value in others.items():
        if value:
            raise CoreftreeError(f"{name} does not go with {chosen}", "Leave out one of the two.")


@audit.command()
def ablations(
    corpus: Annotated[list[str], Argument(metavar="TRAIN...", help="Documents with chains to train on.")],
    dev: Annotated[list[str], Option(metavar="FILE", help="Documents to score each variant on.")],
    seeds: Annotated[int, Option(metavar="N", min=1, help="How many times each variant is trained.")] = 3,
    plot: Annotated[str | None, Option(metavar="SVG", help="Also write the learning curves here.")] = None,
    epochs: Epochs = None,
    config: Config = None,
    language: Language = None,
    layers: Layers = "given",
    work: Work = _WORK,
    quiet: Quiet = False,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """latent-trees without each of its ideas, as means over seeds."""
    from coreftree.audit.ablations import ablations
    from coreftree.audit.charts import render_chart
    from coreftree.files import atomic_write, check_writable
    from coreftree.formats import check_apart

    if plot is not None:
        check_writable(plot)
        check_apart(plot, [*corpus, *dev, *filter(None, [config])])
    options: dict[str, Any] = {"seeds": seeds, "epochs": epochs, "config": config, "layers": layers}
    options |= {"language": language or "en", "work": work, "progress": _progress(quiet)}
    part = _publish(lambda: ablations(corpus, dev=dev, **options), as_json, report)
    if plot is not None:
        with atomic_write(plot) as stream:
            stream.write(render_chart(part["epochs"]).encode())


@audit.command()
def errors(
    key: Key,
    model: Model = None,
    response: Response = None,
    examples: Annotated[int, Option(metavar="N", min=0, help="Passages for each kind of error.")] = 2,
    language: Language = None,
    layers: Layers = "given",
    seed: Seed = 0,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """Recall after each step and for each sieve, and the commonest errors with examples."""
    from coreftree.audit.errors import errors

    options: dict[str, Any] = {"examples": examples, "language": language, "layers": layers, "seed": seed}
    _publish(lambda: errors(key, model=model, response=response, **options), as_json, report)


@audit.command()
def bias(
    gap: Annotated[
        str | None, Option(metavar="FILE", help="A .tsv file of GAP, or one from `coreftree corpus gap`.")
    ] = None,
    winobias: Annotated[
        list[str] | None, Option(metavar="FILE", help="WinoBias's CoNLL files, or their folder.")
    ] = None,
    model: Model = None,
    gap_response: Annotated[
        str | None,
        Option(metavar="FILE", help="Any system's chains, or its answers as GAP's scorer reads them."),
    ] = None,
    winobias_response: Response = None,
    seed: Seed = 0,
    as_json: AsJson = False,
    report: Report = None,
) -> None:
    """GAP by gender, and WinoBias for and against stereotypes."""
    from pathlib import Path

    from coreftree.audit.bias import bias
    from coreftree.corpora.gap import read_snippets

    snippets = list(read_snippets(Path(gap))) if gap and ".tsv" in Path(gap).suffixes else gap
    options: dict[str, Any] = {"gap_response": gap_response, "winobias_response": winobias_response}
    _publish(
        lambda: bias(gap=snippets, winobias=winobias, model=model, seed=seed, **options), as_json, report
    )
