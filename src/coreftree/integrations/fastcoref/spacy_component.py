"""The spaCy component "fastcoref". Importing this module registers it."""

# No postponed annotations here: spaCy before 3.8.12 cannot read them in a factory's signature.
# ruff: noqa: E402
from typing import Any

from coreftree.errors import CoreftreeError
from coreftree.parsing.spacy_pipelines import require

require('the component "fastcoref"')

from spacy.language import Language
from spacy.tokens import Doc

from coreftree.integrations import shared_clusters
from coreftree.integrations.fastcoref.modeling import F_COREF, CorefResult, load_model
from coreftree.integrations.spacy_pipe import ResolverPipe
from coreftree.resolver.resolving import Resolver


class FastCorefResolver(ResolverPipe):
    def _load(self) -> Resolver:
        return load_model(self._source or F_COREF)

    def _annotate(self, docs: list[Doc], resolve_text: bool = False, **options: Any) -> None:
        if options:
            raise CoreftreeError(f"there is no option {min(options)!r}", "The only one is resolve_text.")
        _register()  # again, for a pipeline that was unpickled in another process
        inputs: list[Any] = docs
        for doc, result in zip(docs, self.resolver.pipe(inputs), strict=True):
            shared_clusters.use_offsets(doc, CorefResult(result.text, result).get_clusters(as_strings=False))
            doc._.resolved_text = str(result.rewrite(mentions="all")) if resolve_text else ""


@Language.factory(
    "fastcoref",
    default_config={
        "model_architecture": "FCoref",
        "model_path": F_COREF,
        "device": None,
        "max_tokens_in_batch": 10000,
        "enable_progress_bar": True,
    },
)
def make_fastcoref(
    nlp: Language,
    name: str,
    model_architecture: str,
    model_path: str,
    device: str | int | None,
    max_tokens_in_batch: int,
    enable_progress_bar: bool,
) -> FastCorefResolver:
    if model_architecture not in ("FCoref", "LingMessCoref"):
        cause = f"model_architecture cannot be {model_architecture!r}"
        raise CoreftreeError(cause, "Choose FCoref or LingMessCoref.")
    _register()
    return FastCorefResolver(name, model_path)


def _register() -> None:
    shared_clusters.register()
    Doc.set_extension("resolved_text", default="", force=True)


_register()
