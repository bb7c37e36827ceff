"""Tokens for a 15-page paper, with a scripted model: `python -m benchmarks.papers_tokens [--beside ../0.1.0]`.

The model knows one graph, the tagger's, and gives whatever part of it a prompt holds, in the shape that is asked for.
A token is four characters of a request's messages or of its reply.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from benchmarks.papers_speed import pdf_of
from graphs.paper.canonical import canonical
from graphs.paper.ground import ground
from graphs.paper.result import KnowledgeGraph
from graphs.paper.state import Analysis
from storage.documents import PAPER, Document, read
from tests.support.model_server import ModelServer
from tests.support.paper_replies import definitions, digest_choice, script_paper

ROOT = Path(__file__).parent.parent
SIZES = (1000, 30)  # the most entities that the model knows


class Reader:
    """It goes by the words of a prompt, since two checkouts can number the sentences differently."""

    def __init__(self, graph: KnowledgeGraph, size: int) -> None:
        self.entities = {entity.id: entity for entity in graph.central()[:size]}
        self.edges = [edge for edge in graph.relationships if {edge.source, edge.target} <= self.entities.keys()]

    def __call__(self, prompt: str) -> dict[str, Any]:
        sent = {int(number): text for number, text in re.findall(r"^\[(\d+)\] (.*)", prompt, re.MULTILINE)}
        keys = {number: letters(text) for number, text in sent.items()}

        def number_of(sentence: str) -> int:
            opening = letters(sentence)[:60]
            return next((number for number, key in keys.items() if opening and opening in key), 0)

        in_words = '"description": {' in prompt
        entities = []
        for entity in self.entities.values():
            if re.search(rf"(?i)\b(?:{'|'.join(map(re.escape, entity.names))})(?![a-z])", " ".join(sent.values())):
                # Only where the paper has a sentence that defines it: more would flatter the sentence numbers.
                told = number_of(entity.description)
                said = {"description": " ".join(sent.get(told, "").split()[:20])} if in_words else {"sentence": told}
                entities.append({"name": entity.name, "type": entity.type, **said})
        names = {key: entity.name for key, entity in self.entities.items()}
        links = [
            {"sentence": number, "source": names[edge.source], "type": edge.type, "target": names[edge.target]}
            for edge in self.edges
            if (number := number_of(edge.evidence))
        ]
        return {"entities": entities, "relationships": links}


def letters(text: str) -> str:
    """Outside brackets, since citations may have been left out."""
    return re.sub(r"\([^()]*\)|[^a-z]", "", text.lower())


def spend(code: Path, data: bytes, reader: Reader) -> int:
    """Through that checkout's own command line."""
    with ModelServer() as server, tempfile.TemporaryDirectory() as folder:
        script_paper(server)
        for schema, reply in {"Extraction": reader, "Definitions": definitions, "DigestChoice": digest_choice}.items():
            server.on(schema, reply)
        (Path(folder) / "paper.pdf").write_bytes(data)
        settings = {"OPENAI_BASE_URL": server.url, "RUBRICATE_MODEL": "scripted", "RUBRICATE_DATA_DIR": folder}
        output = subprocess.check_output(
            [sys.executable, "-m", "bot", "paper", "paper.pdf", "--json"],
            cwd=folder,
            env={"PATH": os.environ["PATH"], "PYTHONPATH": str(code), **settings},
        )
        tokens: Counter[str] = Counter()
        for call in server.calls:
            tokens[f"{call.schema} sent"] += sum(len(message["content"]) for message in call.body["messages"]) // 4
            tokens[f"{call.schema} written"] += len(json.dumps(server.script[call.schema][0](call.prompt))) // 4
    paper = json.loads(output)
    size = f"{len(paper['entities'])} entities, {len(paper['relationships'])} relationships"
    print(f"  {code.name}: {tokens.total()} tokens in {len(server.calls)} calls; {size}, {paper['status']}")
    print(f"    {dict(tokens)}", flush=True)
    return tokens.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    document = read("paper.pdf", data := pdf_of(1), PAPER)
    assert isinstance(document, Document)
    study = Analysis(document)
    graph = canonical(ground(study.tagger.propose(0.5), study).graph, study)
    for size in SIZES:
        reader = Reader(graph, size)
        print(f"the model knows {len(reader.entities)} entities and {len(reader.edges)} relationships")
        ours = spend(ROOT, data, reader)
        if options.beside:
            print(f"  share: {ours / spend(options.beside.resolve(), data, reader):.2f}")


if __name__ == "__main__":
    main()
