"""The components for LangChain, LlamaIndex and Haystack, each in its real framework."""

import os

import pytest

os.environ.update(HAYSTACK_TELEMETRY_ENABLED="False", LANGSMITH_TRACING="false", LANGCHAIN_TRACING_V2="false")

# What the tests ask of these texts is stated in them, so that no model's guess decides it.
FILING = (
    'Ostrand Pumps Ltd (the "Supplier") was founded by Hanna Lindqvist in Malmo.\n\n'
    "The Supplier runs two plants on the coast.\n\n"
    "Lindqvist retired in 2019 after thirty years."
)
LETTER = "Prices rose in March. We closed a depot."
KNOWN = [{"name": "Ostrand Pumps Ltd", "id": "Q7"}]


def check_filing(texts, metadata):
    assert [text.strip() for text in texts] == FILING.split("\n\n")
    assert [fields["context"] for fields in metadata] == ["", "Ostrand Pumps Ltd", "Hanna Lindqvist"]
    assert metadata[0]["entities"] == ["Ostrand Pumps Ltd", "Hanna Lindqvist", "Malmo"]
    assert metadata[1]["entity_ids"] == ["Q7"]
    assert metadata[2]["rewritten"].startswith("Hanna Lindqvist retired")
    assert {fields["source"] for fields in metadata} == {"filing"}


class TestLangChain:
    @pytest.fixture(autouse=True)
    def framework(self):
        self.splitters = pytest.importorskip("langchain_text_splitters")
        from langchain_core.documents import Document

        from coreftree.integrations.langchain import CoreftreeSplitter

        self.document, self.component = Document, CoreftreeSplitter

    def test_chunks_get_entities_and_context(self):
        splitter = self.splitters.RecursiveCharacterTextSplitter(chunk_size=80, chunk_overlap=0)
        given = self.document(FILING, metadata={"source": "filing"})
        chunks = self.component(splitter, "en-fast", known=KNOWN).transform_documents(
            [given, self.document("")]
        )
        check_filing([chunk.page_content for chunk in chunks], [chunk.metadata for chunk in chunks])
        assert given.metadata == {"source": "filing"}

    def test_a_splitter_that_drops_headings_and_changes_spaces(self):
        splitter = self.splitters.MarkdownHeaderTextSplitter([("#", "section")])
        first, *rest = FILING.split("\n\n")
        text = f"# Parties\n\n{first}\n\n# Business\n\n" + "\n\n".join(rest)
        _, chunk = self.component(splitter, "en-fast", markup="markdown").split_documents(
            [self.document(text)]
        )
        assert chunk.metadata["section"] == "Business"
        assert chunk.metadata["context"] == "Business; Ostrand Pumps Ltd; Hanna Lindqvist"

    def test_the_author_comes_from_the_metadata_and_keys_take_a_prefix(self):
        splitter = self.splitters.RecursiveCharacterTextSplitter()
        component = self.component(splitter, "en-fast", author_key="from", prefix="coref_")
        [chunk] = component.split_documents(
            [self.document(LETTER, metadata={"from": "Acme Ltd", "context": 1})]
        )
        assert (chunk.metadata["coref_context"], chunk.metadata["context"]) == ("Acme Ltd", 1)


def test_llama_index_pipeline():
    pytest.importorskip("llama_index.core")
    from llama_index.core import Document
    from llama_index.core.ingestion import IngestionPipeline
    from llama_index.core.node_parser import SentenceSplitter
    from llama_index.core.schema import MetadataMode

    from coreftree.integrations.llama_index import CoreftreeNodeParser

    splitter = SentenceSplitter(
        chunk_size=15,
        chunk_overlap=0,
        tokenizer=str.split,
        paragraph_separator="\n\n",
        include_metadata=False,
    )
    given = Document(text=FILING, metadata={"source": "filing"})
    parser = CoreftreeNodeParser(splitter, "en-fast", known=KNOWN)
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[given])
    check_filing([node.text for node in nodes], [node.metadata for node in nodes])
    embedded = nodes[1].get_content(MetadataMode.EMBED)
    assert "context: Ostrand Pumps Ltd" in embedded
    assert "rewritten" not in embedded
    assert "context" not in nodes[0].get_content(MetadataMode.EMBED)
    assert {node.ref_doc_id for node in nodes} == {given.doc_id}
    assert (given.metadata, given.excluded_embed_metadata_keys) == ({"source": "filing"}, [])


def test_haystack_pipeline():
    pytest.importorskip("haystack")
    from haystack import Document, Pipeline
    from haystack.components.preprocessors import DocumentSplitter
    from haystack.components.writers import DocumentWriter
    from haystack.document_stores.in_memory import InMemoryDocumentStore

    from coreftree.integrations.haystack import CoreftreeDocumentSplitter

    made = CoreftreeDocumentSplitter(DocumentSplitter(split_by="passage", split_length=1), "en-fast", KNOWN)
    store, pipeline = InMemoryDocumentStore(), Pipeline()
    pipeline.add_component("split", CoreftreeDocumentSplitter.from_dict(made.to_dict()))
    pipeline.add_component("write", DocumentWriter(store))
    pipeline.connect("split", "write")
    pipeline.run({"split": {"documents": [Document(content=FILING, meta={"source": "filing"})]}})
    chunks = sorted(store.filter_documents(), key=lambda chunk: chunk.meta["split_id"])
    check_filing([chunk.content for chunk in chunks], [chunk.meta for chunk in chunks])
    assert "CoreftreeDocumentSplitter" in pipeline.dumps()
