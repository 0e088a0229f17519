"""The components for LangChain, LlamaIndex and Haystack, each in its real framework.

Chunks go into an embedded Chroma store with vectors of the tests' own, so that nothing is fetched or sent.
"""

import os
import pickle

import pytest

os.environ.update(
    HAYSTACK_TELEMETRY_ENABLED="False",
    LANGSMITH_TRACING="false",
    LANGCHAIN_TRACING_V2="false",
    ANONYMIZED_TELEMETRY="False",
    ORT_DISABLE_TELEMETRY="1",
)

# What the tests ask of these texts is stated in them, so that no model's guess decides it.
FILING = (
    'Ostrand Pumps Ltd (the "Supplier") was founded by Hanna Lindqvist in Malmo.\n\n'
    "The Supplier runs two plants on the coast.\n\n"
    "Lindqvist retired in 2019 after thirty years."
)
LETTER = "Prices rose in March. We closed a depot."
KNOWN = [{"name": "Ostrand Pumps Ltd", "id": "Q7"}]
BATCH = {"blank": " \n", "filing": FILING, "empty": "", "nameless": "It was too late."}
QUIET = {"anonymized_telemetry": False}


@pytest.fixture
def chroma(tmp_path):
    chromadb = pytest.importorskip("chromadb")
    return chromadb.PersistentClient(tmp_path, chromadb.Settings(**QUIET))


def check_store(collection, as_stored=list):
    """`as_stored` is what the component makes of a list of names or ids."""
    records = collection.get()
    stored = {
        text.strip(): fields for text, fields in zip(records["documents"], records["metadatas"], strict=True)
    }
    assert set(stored) - {""} == {*FILING.split("\n\n"), BATCH["nameless"]}
    first, second, _ = (stored[text] for text in FILING.split("\n\n"))
    assert first["entities"] == as_stored(["Ostrand Pumps Ltd", "Hanna Lindqvist", "Malmo"])
    assert (second["entity_ids"], second["context"]) == (as_stored(["Q7"]), "Ostrand Pumps Ltd")
    nameless = stored[BATCH["nameless"]]
    assert nameless["source"] == "nameless" and not nameless.get("entities")


def check_filing(texts, metadata, source="filing"):
    assert [text.strip() for text in texts] == FILING.split("\n\n")
    assert [fields["context"] for fields in metadata] == ["", "Ostrand Pumps Ltd", "Hanna Lindqvist"]
    assert metadata[0]["entities"] == ["Ostrand Pumps Ltd", "Hanna Lindqvist", "Malmo"]
    assert metadata[1]["entity_ids"] == ["Q7"]
    assert metadata[2]["rewritten"].startswith("Hanna Lindqvist retired")
    assert {fields.get("source") for fields in metadata} == {source}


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

    def test_indexing_into_chroma(self, chroma):
        langchain_chroma = pytest.importorskip("langchain_chroma")
        from langchain_core.embeddings import DeterministicFakeEmbedding
        from langchain_core.indexing import InMemoryRecordManager, index

        splitter = self.splitters.RecursiveCharacterTextSplitter(chunk_size=80, chunk_overlap=0)
        documents = [self.document(text, metadata={"source": name}) for name, text in BATCH.items()]
        store = langchain_chroma.Chroma("chunks", DeterministicFakeEmbedding(size=4), client=chroma)
        chunks = self.component(splitter, known=KNOWN).transform_documents(documents)
        index(chunks, InMemoryRecordManager("chunks"), store, key_encoder="sha256")
        check_store(chroma.get_collection("chunks"))
        found = store.similarity_search("plants", filter={"entities": {"$contains": "Malmo"}})
        assert [chunk.page_content for chunk in found] == FILING.split("\n\n")[:1]

    def test_a_document_of_headings_alone_takes_no_other_with_it(self):
        splitter = self.splitters.MarkdownHeaderTextSplitter([("#", "section")])
        documents = [
            self.document(text, metadata={"entities": ["Old"]}) for text in ("# Notes", "It rained.")
        ]
        [chunk] = self.component(splitter, "en-fast", markup="markdown").split_documents(documents)
        assert chunk.metadata == {"context": "", "rewritten": "It rained."}

    @pytest.mark.parametrize("each_element", [False, True])
    def test_a_splitter_that_reorders_a_page_and_keeps_its_menus(self, each_element):
        pytest.importorskip("bs4")
        page = (
            "<body><nav><a href='/'>Home</a> &raquo; <a href='/firms'>All firms</a> index</nav>"
            "<h1>Parties</h1>"
            '<p><b>Ostrand Pumps Ltd</b> (the "Supplier") was <i>founded</i> in Malmo &amp; grew.</p>'
            "<h1>Our <em>main</em> business</h1><p>The Supplier runs <a href='/p'>two</a> plants.</p>"
            "<script>let shown = 1;</script></body>"
        )
        splitter = self.splitters.HTMLHeaderTextSplitter(
            [("h1", "section")], return_each_element=each_element
        )
        chunks = self.component(splitter, "en-fast", markup="html").split_documents([self.document(page)])
        assert [c.page_content for c in chunks] == [c.page_content for c in splitter.split_text(page)]
        [plants] = [chunk.metadata for chunk in chunks if "runs plants" in chunk.page_content]
        assert plants["entities"] == ["Ostrand Pumps Ltd"] and "Ostrand Pumps Ltd" in plants["context"]
        assert "entities" not in chunks[0].metadata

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
        include_metadata=False,
        chunk_overlap=0,
        tokenizer=str.split,
        paragraph_separator="\n\n",
    )
    given = Document(text=FILING, metadata={"source": "filing"})
    parser = CoreftreeNodeParser(splitter, "en-fast", known=KNOWN, lists=True)
    nodes = IngestionPipeline(transformations=[parser]).run(documents=[given])
    check_filing([node.text for node in nodes], [node.metadata for node in nodes], source=None)
    embedded = nodes[1].get_content(MetadataMode.EMBED)
    assert "context: Ostrand Pumps Ltd" in embedded
    assert "rewritten" not in embedded
    assert "context" not in nodes[0].get_content(MetadataMode.EMBED)
    assert {node.ref_doc_id for node in nodes} == {given.doc_id}
    assert (given.metadata, given.excluded_embed_metadata_keys) == ({"source": "filing"}, [])


def by_paragraph(**settings):
    pytest.importorskip("llama_index.core")
    from llama_index.core.node_parser import TokenTextSplitter

    def size(text):
        """Two sentences overfill a chunk."""
        return [0] * 200 * text.count(".")

    return TokenTextSplitter(chunk_size=300, chunk_overlap=0, separator="\n\n", tokenizer=size, **settings)


def test_llama_index_ingests_into_chroma(chroma):
    stores = pytest.importorskip("llama_index.vector_stores.chroma")
    from llama_index.core import Document, MockEmbedding
    from llama_index.core.ingestion import IngestionPipeline

    from coreftree.integrations.llama_index import CoreftreeNodeParser

    steps = [CoreftreeNodeParser(by_paragraph(), known=KNOWN), MockEmbedding(embed_dim=4)]
    store = stores.ChromaVectorStore(chroma_collection=chroma.create_collection("chunks"))
    documents = [Document(text=text, metadata={"source": name}) for name, text in BATCH.items()]
    IngestionPipeline(transformations=steps, vector_store=store).run(documents=documents)
    check_store(chroma.get_collection("chunks"), "; ".join)


@pytest.mark.parametrize("settings", [{}, {"include_metadata": False}, {"include_prev_next_rel": False}])
@pytest.mark.parametrize("in_parts", [False, True])
def test_llama_index_nodes_are_the_splitters_own(settings, in_parts):
    splitter = by_paragraph(id_func=lambda number, node: f"{node.id_}.{number}", **settings)
    from llama_index.core import Document
    from llama_index.core.schema import MetadataMode

    from coreftree.integrations.llama_index import CoreftreeNodeParser

    def seen(node):
        own = {key: node.metadata[key] for key in node.metadata.keys() - {"entities", "context", "rewritten"}}
        links = {kind: other.node_id for kind, other in node.relationships.items()}
        return (
            node.id_,
            node.text,
            in_parts or node.start_char_idx,
            own,
            links,
            "secret" in node.get_content(MetadataMode.LLM),
        )

    given = [Document(text=text, metadata={"secret": 1}) for text in (FILING, "It rained.")]
    given = by_paragraph()(given) if in_parts else given
    assert list(map(seen, CoreftreeNodeParser(splitter, "en-fast")(given))) == list(
        map(seen, splitter(given))
    )


def test_llama_index_can_send_the_parser_to_its_workers():
    pytest.importorskip("llama_index.core")
    from llama_index.core import Document
    from llama_index.core.node_parser import MarkdownNodeParser

    from coreftree.integrations.llama_index import CoreftreeNodeParser

    parser = CoreftreeNodeParser(MarkdownNodeParser(), "en-fast", known=KNOWN, lists=True, prefix="c_")
    [node] = pickle.loads(pickle.dumps(parser))([Document(text=FILING)])
    assert node.metadata["c_entity_ids"] == ["Q7"]


@pytest.mark.parametrize("option", ["treshold", "include_metadata"])
def test_llama_index_refuses_an_option_that_is_misspelt_or_the_splitters(option):
    splitter = by_paragraph()
    from coreftree.integrations.llama_index import CoreftreeNodeParser

    with pytest.raises(TypeError, match=option):
        CoreftreeNodeParser(splitter, "en-fast", **{option: 0})


def test_a_saved_haystack_pipeline_writes_into_chroma(chroma, tmp_path, caplog):
    stores = pytest.importorskip("haystack_integrations.document_stores.chroma")
    from dataclasses import replace

    from haystack import Document, Pipeline, component
    from haystack.components.preprocessors import DocumentSplitter
    from haystack.components.writers import DocumentWriter

    from coreftree.integrations.haystack import CoreftreeDocumentSplitter

    @component
    class Embedder:
        @component.output_types(documents=list[Document])
        def run(self, documents: list[Document]):
            return {"documents": [replace(document, embedding=[1.0, 0.0]) for document in documents]}

    pipeline, splitter = Pipeline(), DocumentSplitter(split_by="passage", split_length=1)
    pipeline.add_component("split", CoreftreeDocumentSplitter(splitter, known=KNOWN))
    pipeline = Pipeline.loads(pipeline.dumps(), allowed_modules=["coreftree.integrations.haystack"])
    store = stores.ChromaDocumentStore("chunks", persist_path=str(tmp_path), client_settings=QUIET)
    pipeline.add_component("embed", Embedder())
    pipeline.add_component("write", DocumentWriter(store))
    pipeline.connect("split", "embed").connect("embed", "write")
    documents = [Document(content=text, meta={"source": name}) for name, text in BATCH.items()]
    pipeline.run({"split": {"documents": documents}})
    check_store(chroma.get_collection("chunks"))
    assert "discarded" not in caplog.text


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
