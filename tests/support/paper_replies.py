"""Two made-up papers, and a stand-in model that reads them."""

import re

PAPER_TEXT = """\
Kestrel: Dense Retrieval for Questions About Birds

Department of Computing, Example University
birds@example.org
Proceedings of the Imaginary Workshop on Retrieval

Abstract

We propose Kestrel, a neural retriever for question answering. Kestrel uses Dense Passage Retrieval (DPR) and a \
Transformer encoder. Kestrel outperforms BM25 on the BirdQA dataset, and Kestrel achieves an accuracy of 71.4.

Keywords: birdsong, question answering

1 Introduction

Question answering is a task in which a system finds the answer to a question in a corpus. BM25 is a ranking \
method that counts the words of each passage. DPR is a method that compares the embeddings of a question and a \
passage. We also study image classification, because many questions come with a photograph. Others describe \
a song.

2 Methods

Kestrel is trained on the FieldNotes corpus with the Adam optimizer. The Transformer encoder is based on BERT. \
For image classification we use ResNet-50 and ResNet-101, which are pre-trained on ImageNet. BirdQA is a benchmark \
for question answering that holds 4,000 questions.

3 Results

Kestrel is evaluated on BirdQA against two baselines. DPR achieves a mean reciprocal rank of 0.52 on BirdQA. \
ResNet-101 outperforms ResNet-50 on image classification. Kestrel obtains an F1 of 78.2, and BM25 obtains an F1 of 61.0.

References

Finch, A. (2019). Counting words with Sparrowhawk. Journal of Made-Up Results, 3, 1-9.

Wren, B. (2021). Passages and their vectors. Journal of Made-Up Results, 5, 10-19.
"""

THIN_TEXT = """\
Notes From a Walk

We went out early and followed the river as far as the old mill. It was cold, and nobody said very much. \
After lunch the rain began, so we turned round and came home by the road.
"""

TYPES = {
    **dict.fromkeys(["Kestrel", "Dense Passage Retrieval", "BM25", "BERT", "ResNet-50", "ResNet-101"], "Method"),
    **dict.fromkeys(["question answering", "image classification"], "Task"),
    **dict.fromkeys(["BirdQA", "FieldNotes", "ImageNet"], "Dataset"),
    **dict.fromkeys(["accuracy", "F1", "mean reciprocal rank"], "Metric"),
    "photograph": "Concept",
}
RELATIONS = {
    "Method": "uses",
    "Task": "used for",
    "Dataset": "evaluated on",
    "Metric": "measured by",
    "Concept": "uses",
}


def extraction(prompt):
    """The known names in each numbered sentence, with the first of them, if a method, linked to the others."""
    entities, relationships = {}, []
    for number, sentence in re.findall(r"^\[(\d+)\] (.*)", prompt, re.MULTILINE):
        names = sorted((name for name in TYPES if name in sentence), key=sentence.index)
        for name in names:
            described = re.search(rf"{name}(?:,| is) an? ", sentence)
            if described or name not in entities:
                entities[name] = {"name": name, "type": TYPES[name], "sentence": int(number) if described else 0}
        for name in names[1:] if names and TYPES[names[0]] == "Method" else []:
            kind = "outperforms" if f"outperforms {name}" in sentence else RELATIONS[TYPES[name]]
            relationships.append(
                {"sentence": int(number), "source": names[0], "type": kind, "target": name, "origin": "own"}
            )
    return {"entities": list(entities.values()), "relationships": relationships}


def definitions(prompt):
    """Each entity keeps its type, and is described by the start of its first sentence."""
    entries = re.findall(r"^\[(\d+)\] .* \((\w+)\)\n- (.*)", prompt, re.MULTILINE)
    return {
        "definitions": [
            {"number": int(number), "type": kind, "description": " ".join(sentence.split()[:20])}
            for number, kind, sentence in entries
        ]
    }


def digest_choice(prompt):
    sentences = re.findall(r"^\[(\d+)\] (.*)", prompt, re.MULTILINE)
    words = {"question": "propose", "method": "uses", "finding": "outperforms|longer", "limitation": "cannot"}
    return {role: [int(n) for n, text in sentences if re.search(word, text)] for role, word in words.items()}


def all_stated(prompt):
    return {"checks": [{"number": int(n), "stated": True} for n in re.findall(r"^\[(\d+)\]", prompt, re.MULTILINE)]}


def cell_answers(prompt):
    """Each question is answered with the first sentence that has its last word, and the standard ones with any."""
    sentences = re.findall(r"^\[(\d+)\] (.*)", prompt, re.MULTILINE)
    cells = []
    for number, question in re.findall(r"^Q(\d+)\. (.*)\?$", prompt, re.MULTILINE):
        word = "." if "study" in question else question.split()[-1]
        found = [(int(n), text) for n, text in sentences if word in text][:1]
        cells.append(
            {"number": int(number), "sentences": [n for n, _ in found], "answer": found[0][1] if found else ""}
        )
    return {"cells": cells}


def script_paper(model_server):
    model_server.on("CellAnswers", cell_answers)
    model_server.on("EffectChecks", all_stated)
    model_server.on("SameThings", {"groups": []})
    model_server.on("DigestChoice", digest_choice)
    model_server.on("Extraction", extraction)
    model_server.on("Definitions", definitions)
