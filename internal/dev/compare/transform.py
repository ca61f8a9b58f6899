"""LangChain's side of the comparison: LLMGraphTransformer reads a corpus into Neo4j. scripts/bench runs it.

The model and the database are named by the OPENAI_ and NEO4J_ variables. It prints what it did as JSON.
"""

import argparse
import asyncio
import json
from pathlib import Path

from langchain_core.documents import Document
from langchain_neo4j import LLMGraphTransformer, Neo4jGraph
from langchain_neo4j.graphs.graph_document import GraphDocument
from langchain_openai import ChatOpenAI


def read_corpus(path: Path) -> list[Document]:
    with path.open(encoding="utf-8") as lines:
        return [Document(row["text"], metadata={"id": row["id"]}) for row in map(json.loads, lines)]


async def ingest(documents: list[Document], transformer: LLMGraphTransformer, graph: Neo4jGraph, workers: int) -> None:
    """Several workers call the model, and one writes meanwhile. More writers would contend for shared entities."""
    unread = iter(documents)
    unwritten: asyncio.Queue[GraphDocument] = asyncio.Queue()

    async def read() -> None:
        for document in unread:
            unwritten.put_nowait(await transformer.aprocess_response(document))

    async def write() -> None:
        for _ in documents:
            # Like Relata, it keeps each fact's source, and has an index on entities.
            batch = [await unwritten.get()]
            await asyncio.to_thread(graph.add_graph_documents, batch, include_source=True, baseEntityLabel=True)

    await asyncio.gather(write(), *(read() for _ in range(workers)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON lines with id and text")
    parser.add_argument("--type", action="append", default=[], help="an allowed type of entity")
    parser.add_argument("--relation", action="append", default=[], help="an allowed relation")
    parser.add_argument("--concurrency", type=int, required=True)
    arguments = parser.parse_args()

    documents = read_corpus(arguments.corpus)
    transformer = LLMGraphTransformer(
        ChatOpenAI(model="standin"), allowed_nodes=arguments.type, allowed_relationships=arguments.relation
    )
    graph = Neo4jGraph(refresh_schema=False)
    asyncio.run(ingest(documents, transformer, graph, arguments.concurrency))
    written = graph.query("MATCH (:__Entity__)-[r]->() RETURN count(r) AS facts")
    graph.close()
    print(json.dumps({"calls": len(documents), "facts": written[0]["facts"]}))


if __name__ == "__main__":
    main()
