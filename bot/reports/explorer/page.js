// The paper's words reach the page only as text nodes, or as labels on the canvas.
"use strict";

const MOST_DRAWN = 30; // more cannot be read on one screen
const HOW_TO_READ = "Click a name or an arrow to read its sentences. A dashed arrow is cited work.";
const paper = JSON.parse(document.getElementById("data").textContent);
const [search, types, count, panel] = ["search", "types", "count", "panel"].map((id) => document.getElementById(id));
const byId = new Map(paper.entities.map((entity) => [entity.id, entity]));
const hiddenTypes = new Set();

const graph = cytoscape({
  container: document.getElementById("graph"),
  minZoom: 0.2,
  maxZoom: 1.4,
  style: [
    {
      selector: "node",
      style: {
        label: "data(label)", "background-color": "data(colour)", shape: "round-rectangle", width: 112, height: 46,
        "text-valign": "center", "text-wrap": "wrap", "text-max-width": 106, "font-size": 14,
        "border-width": 1, "border-color": "#8a8f98",
      },
    },
    {
      selector: "edge",
      style: {
        width: 2, "curve-style": "bezier", "target-arrow-shape": "triangle", "font-size": 12,
        "line-color": "#b9bdc4", "target-arrow-color": "#b9bdc4", "text-events": "yes",
        "text-background-color": "white", "text-background-opacity": 1, "text-rotation": "autorotate",
      },
    },
    { selector: "edge.named, edge:selected", style: { label: "data(type)" } },
    { selector: "edge[origin = 'cited']", style: { "line-style": "dashed" } },
    { selector: "edge.bowed", style: { "curve-style": "unbundled-bezier", "control-point-distances": 100 } },
    { selector: "node:selected", style: { "border-width": 3, "border-color": "#1264a3" } },
    { selector: "edge:selected", style: { width: 4, "line-color": "#1264a3", "target-arrow-color": "#1264a3" } },
  ],
});

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const link = (text, onclick) => element("button", { onclick }, text);
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const namesOf = (entity) => [entity.name, ...entity.aliases];
const isShown = (entity) => !hiddenTypes.has(entity.type);
const edgesOf = (entity) => paper.relationships.filter((edge) => [edge.source, edge.target].includes(entity.id));
const endsOf = (edge) => [byId.get(edge.source), byId.get(edge.target)];
const wording = (edge) =>
  endsOf(edge).map((end) => end.name).join(` → ${edge.type} → `) + (edge.origin === "cited" ? " (cited work)" : "");

function labelOf(entity) {
  const name = namesOf(entity).find((name) => name.length <= 36);
  return name ?? `${entity.name.slice(0, 35)}…`;
}

function quotation(text, page, entities) {
  const names = entities.flatMap(namesOf).sort((a, b) => b.length - a.length);
  const pattern = names.map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const parts = text.split(new RegExp(`(?<!\\p{L})(${pattern})(?!\\p{L})`, "iu"));
  const marked = parts.map((part, n) => (n % 2 ? element("mark", {}, part) : part));
  return element("blockquote", {}, ...marked, " ", element("small", {}, `(p.\u00a0${page})`));
}

// Forces bring linked names together. Each then takes a place in staggered rows, so that none covers another.
function arrange() {
  const linked = graph.edges().connectedNodes();
  graph.layout({ name: "circle" }).run();
  linked.union(graph.edges()).layout({ name: "cose", animate: false }).run();
  const by = (axis) => (a, b) => a.position(axis) - b.position(axis);
  const nodes = [...linked.toArray().sort(by("y")), ...graph.nodes().not(linked).toArray()];
  const columns = Math.ceil(Math.sqrt((0.7 * nodes.length * graph.width()) / graph.height()));
  for (let row = 0; row * columns < nodes.length; row++) {
    const members = nodes.slice(row * columns, (row + 1) * columns);
    if (linked.contains(members.at(-1))) members.sort(by("x"));
    members.forEach((node, column) => node.position({ x: 190 * (column + (row % 2) / 3), y: 165 * row }));
  }
  const isLong = (edge) => Math.hypot(...["x", "y"].map((axis) => by(axis)(edge.source(), edge.target()))) > 300;
  graph.edges().filter(isLong).addClass("bowed"); // or it would seem to end at a name that it passes
  graph.fit(undefined, 25);
}

// The first entities with their neighbours, as many as fit.
function draw(entities, centre) {
  const near = entities.slice(0, MOST_DRAWN).flatMap(edgesOf).flatMap(endsOf).filter(isShown);
  const drawn = [...new Set([...entities, ...near])].slice(0, MOST_DRAWN);
  const candidates = centre ? edgesOf(centre) : paper.relationships;
  const edges = candidates.filter((edge) => endsOf(edge).every((end) => drawn.includes(end)));
  const classes = edges.length <= MOST_DRAWN ? "named" : "";
  graph.elements().remove();
  graph.add([
    ...drawn.map((entity) => ({ data: { id: entity.id, label: labelOf(entity), colour: paper.colours[entity.type] } })),
    ...edges.map((edge) => ({ data: { ...edge }, classes })),
  ]);
  if (centre && edges.length && drawn.length <= 14) {
    const concentric = (node) => +(node.id() === centre.id);
    graph.layout({ name: "concentric", concentric, levelWidth: () => 1, minNodeSpacing: 70 }).run();
  } else {
    arrange();
  }
  count.textContent = `${drawn.length} of ${paper.entities.length} ${paper.noun} drawn`;
}

function show(...children) {
  panel.replaceChildren(...children);
  panel.scrollTop = 0;
}

function showList() {
  const wanted = plain(search.value);
  const found = paper.entities.filter((e) => isShown(e) && namesOf(e).some((name) => plain(name).includes(wanted)));
  draw(found);
  show(
    element("p", {}, found.length ? HOW_TO_READ : "Nothing matches."),
    ...found.map((entity) => link(entity.name, () => showEntity(entity))),
    ...paper.notes.map((note) => element("p", {}, element("small", {}, note))),
  );
}

function showEntity(entity) {
  const edges = edgesOf(entity);
  const said = entity.said.map((number) => paper.sentences[number]);
  if (edges.length || graph.getElementById(entity.id).empty()) draw([entity], entity);
  graph.elements().unselect();
  graph.getElementById(entity.id).select();
  show(
    link("← Back to the list", showList),
    element("h2", {}, entity.name),
    element("small", {}, [entity.type, ...entity.aliases].join(" · ")),
    element("p", {}, said[0]?.text === entity.description ? "" : entity.description),
    ...(edges.length ? [element("h3", {}, "Relationships")] : []),
    ...edges.map((edge) => link(wording(edge), () => showEdge(edge))),
    element("h3", {}, "In the paper"),
    ...said.map(({ text, page }) => quotation(text, page, [entity])),
  );
}

function showEdge(edge) {
  show(
    link("← Back to the list", showList),
    element("h2", {}, wording(edge)),
    quotation(edge.evidence, edge.page, endsOf(edge)),
    ...endsOf(edge).map((end) => link(`More on ${end.name}`, () => showEntity(end))),
  );
}

for (const [type, colour] of Object.entries(paper.colours)) {
  if (!paper.entities.some((entity) => entity.type === type)) continue;
  const onchange = () => {
    if (!hiddenTypes.delete(type)) hiddenTypes.add(type);
    showList();
  };
  const label = element("label", {}, element("input", { type: "checkbox", checked: true, onchange }), type);
  label.style.background = colour;
  types.append(label);
}
document.title = document.querySelector("h1").textContent = paper.title;
search.oninput = showList;
graph.on("tap", "node", (event) => showEntity(byId.get(event.target.id())));
graph.on("tap", "edge", (event) => showEdge(event.target.data()));
graph.resize();
showList();
