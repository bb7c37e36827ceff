import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, pairwise

import networkx
import pytest
from PIL import Image

from bot.reports import graph_files
from bot.reports.graph_picture import figure_of, picture
from graphs.paper.result import ENTITY_TYPES, Entity, Mention, Paper, Relationship

AWKWARD = ["=SUM(A1)", r"$\frac{$ <b>&", "W" * 60, "检索 🦜", "a name that goes on and on " * 3, "bell\x07"]


def made_up(names, title="Costs of $x^ and $y", kind="compared with"):
    mentions = [Mention(start=0, end=1, page=page) for page in (1, 2, 3, 7)]
    entities = [
        Entity(id=f"e{n}", name=name, type=ENTITY_TYPES[n % 5], mentions=mentions) for n, name in enumerate(names)
    ]
    relationships = [
        Relationship(source=a.id, target=b.id, type=kind, evidence="One <line>\x0c, “quoted”.")
        for a, b in [*combinations(entities[:6], 2), *pairwise(entities[6:])]
    ]
    return Paper(title=title, status="passed", entities=entities, relationships=relationships)


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # an earlier test's sockets may be collected here
@pytest.mark.parametrize("names", [AWKWARD, [*AWKWARD, *(f"Wide Method Number {n}" for n in range(40))]])
def test_labels_neither_overlap_nor_leave_the_picture(names):
    figure = figure_of(made_up(names))
    figure.draw_without_rendering()
    boxes = [text.get_bbox_patch().get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) > min(len(names), 16)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_a_long_word_is_not_broken():
    texts = figure_of(made_up(["neurorehabilitation", "gait"], kind="associated with")).axes[0].texts
    assert [text.get_text() for text in texts] == ["neurorehabilitation", "gait", "associated\nwith"]


def test_pictures_drawn_at_once_are_alike_and_an_empty_graph_has_one():
    with ThreadPoolExecutor(3) as pool:
        first, second, empty = pool.map(picture, [made_up(["A", "B"]), made_up(["A", "B"]), made_up([])])
    assert first == second != empty
    assert Image.open(io.BytesIO(empty)).format == "PNG"


def test_the_files_hold_the_whole_graph_as_text():
    paper = made_up(AWKWARD)
    assert Paper.model_validate(json.loads(graph_files.graph_json(paper))) == paper
    graph = networkx.read_graphml(io.BytesIO(graph_files.graphml(paper)))
    assert (len(graph), len(graph.edges), graph.nodes["e1"]["label"]) == (6, 15, AWKWARD[1])
    entities, edges = (
        list(csv.DictReader(io.StringIO(write(paper).decode("utf-8-sig"))))
        for write in (graph_files.entities_csv, graph_files.relationships_csv)
    )
    assert (entities[0]["name"], entities[0]["pages"]) == ("'=SUM(A1)", "1–3, 7")
    assert (len(edges), edges[0]["target"]) == (15, AWKWARD[1])
