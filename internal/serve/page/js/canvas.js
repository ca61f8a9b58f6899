// The drawing of a part of the graph.
import cytoscape from "../lib/cytoscape.js";
import { colour } from "./facts.js";

// Above this many edges their labels are clutter, and show only on the edge under the pointer.
const labelledEdges = 60;
const stretch = 1.25; // labels are wider than they are tall

function length(edge) {
  const [a, b] = [edge.source().position(), edge.target().position()];
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function styles(container) {
  const css = getComputedStyle(container);
  const v = (name) => css.getPropertyValue(`--${name}`).trim();
  const plate = {
    "text-background-color": v("canvas"),
    "text-background-opacity": 0.9,
    "text-background-padding": 2,
    "text-background-shape": "roundrectangle",
    "font-family": css.fontFamily,
    "text-wrap": "ellipsis",
  };
  return Object.entries({
    node: {
      ...plate,
      label: "data(label)",
      "background-color": "data(colour)",
      width: 24,
      height: 24,
      color: v("text"),
      "font-size": 14,
      "text-valign": "bottom",
      "text-margin-y": 6,
      "text-max-width": 140,
      "min-zoomed-font-size": 5,
      "border-width": 2,
      "border-color": v("canvas"),
      "overlay-opacity": 0,
    },
    "node.above": { "text-valign": "top", "text-margin-y": -6 },
    "node.value": { shape: "round-rectangle", width: 16, height: 16, color: v("quiet") },
    "node.open": {
      width: 38,
      height: 38,
      "font-weight": "bold",
      "font-size": 16,
      "text-max-width": 220,
      "z-index": 2,
    },
    "node.stop": { "text-wrap": "wrap", "text-max-width": 150 },
    // These have edges on both sides, so their labels keep clear of the arrows.
    "node.open, node.stop": { "text-margin-y": 16 },
    "node.open.above, node.stop.above": { "text-margin-y": -16 },
    "node.focus, node.hover": {
      "underlay-color": "data(colour)",
      "underlay-opacity": 0.2,
      "underlay-padding": 7,
      "underlay-shape": "ellipse",
    },
    "node.hover": { "text-max-width": 500, "z-index": 3 },
    edge: {
      ...plate,
      width: "data(width)",
      "curve-style": "bezier",
      "line-color": v("edge"),
      color: v("quiet"),
      "target-arrow-color": v("edge"),
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.9,
      "font-size": 12,
      "text-rotation": "autorotate",
      // A label's plate must leave the arrow in sight.
      "text-max-width": "data(room)",
      "min-zoomed-font-size": 6,
      "overlay-opacity": 0,
    },
    "edge.labelled, edge.hover, edge.chosen": { label: "data(label)" },
    "edge.symmetric": { "target-arrow-shape": "none" },
    "edge.conflict": { "line-style": "dashed", "line-color": v("bad"), "target-arrow-color": v("bad") },
    "edge.hover, edge.chosen": {
      "line-color": v("accent"),
      "target-arrow-color": v("accent"),
      color: v("accent"),
      width: 3,
      "font-weight": "bold",
      "z-index": 2,
    },
  }).map(([selector, style]) => ({ selector, style }));
}

// bearings shares n directions out among the gaps between those in use, so that no edge runs along another.
function bearings(used, n) {
  const turn = 2 * Math.PI;
  if (!used.length) return Array.from({ length: n }, (_, i) => 0.3 + (turn * i) / n);
  const gaps = used
    .toSorted((a, b) => a - b)
    .map((from, i, all) => ({ from, size: (all[i + 1] ?? all[0] + turn) - from, n: 0 }));
  for (let i = 0; i < n; i++) gaps.reduce((a, b) => (b.size / (b.n + 1) > a.size / (a.n + 1) ? b : a)).n++;
  return gaps.flatMap((gap) => Array.from({ length: gap.n }, (_, i) => gap.from + (gap.size * (i + 1)) / (gap.n + 1)));
}

// spots returns n positions around a node, each as near as it can be without crowding another.
function spots(centre, n) {
  const { x, y } = centre.position();
  const used = centre
    .neighborhood("node")
    .map((node) => Math.atan2(node.position("y") - y, (node.position("x") - x) / stretch));
  const taken = centre
    .cy()
    .nodes()
    .map((node) => node.position());
  const crowded = (p) => taken.some((q) => Math.abs(p.x - q.x) < 125 && Math.abs(p.y - q.y) < 58);
  return bearings(used, n).map((angle) => {
    for (let radius = n + used.length > 12 ? 215 : 160; ; radius += 20) {
      const p = { x: x + stretch * radius * Math.cos(angle), y: y + radius * Math.sin(angle) };
      if (!crowded(p)) return taken[taken.push(p) - 1];
    }
  });
}

export function canvas(container, { onEntity, onFact }) {
  const cy = cytoscape({
    container,
    style: styles(container),
    minZoom: 0.08,
    maxZoom: 2.5,
    autounselectify: true,
    boxSelectionEnabled: false,
  });
  cy.on("tap", "node", ({ target }) => (target.data("fact") ? onFact(target.data("fact")) : onEntity(target.id())));
  cy.on("tap", "edge", ({ target }) => onFact(target.data("fact")));
  cy.on("mouseover mouseout", "node, edge", ({ target, type }) => {
    target.toggleClass("hover", type === "mouseover");
    container.classList.toggle("pointing", type === "mouseover");
  });
  const measure = (edges) =>
    edges.forEach((edge) => void edge.data("room", Math.max(40, Math.min(240, length(edge) - 90))));
  cy.on("free", "node", ({ target }) => measure(target.connectedEdges()));
  const theme = matchMedia("(prefers-color-scheme: dark)");
  theme.onchange = () => cy.style(styles(container));

  // The drawing follows the size of its box until someone moves it.
  let moved = false;
  cy.on("dragpan scrollzoom pinchzoom drag", () => (moved = true));
  const fit = () => {
    cy.resize().fit(undefined, Math.min(36, container.clientWidth / 30));
    if (cy.zoom() > 1.2) cy.zoom(1.2).center();
    moved = false;
  };
  const resized = new ResizeObserver(() => moved || fit());
  resized.observe(container);

  function ends(f) {
    const node = (id, label, type, more) => ({ group: "nodes", data: { id, label, colour: colour(type), ...more } });
    return [
      node(f.subject_id, f.subject, f.subject_type),
      f.object_id
        ? node(f.object_id, f.object, f.object_type)
        : { ...node(`value-${f.id}`, f.object, f.object_type, { fact: f.id }), classes: "value" },
    ];
  }

  // grow adds an entity's new neighbours around it, and leaves the rest of the drawing where it is.
  function grow(entity, symmetric) {
    let centre = cy.$id(entity.id);
    if (centre.empty()) {
      const x = cy.nodes().empty() ? 0 : cy.nodes().boundingBox().x2 + 350;
      centre = cy.add({
        data: { id: entity.id, label: entity.name, colour: colour(entity.type) },
        position: { x, y: 0 },
      });
    }
    const facts = entity.facts.toSorted((a, b) => a.predicate.localeCompare(b.predicate));
    const fresh = [...new Map(facts.flatMap(ends).map((n) => [n.data.id, n])).values()].filter((n) =>
      cy.$id(n.data.id).empty(),
    );
    const parent = centre.neighborhood("node.open").first();
    if (fresh.length > 3 && parent.nonempty() && !centre.hasClass("open")) {
      const [at, from] = [centre.position(), parent.position()];
      const push = (fresh.length > 10 ? 450 : 150) / Math.max(1, Math.hypot(at.x - from.x, at.y - from.y));
      centre.position({ x: at.x + (at.x - from.x) * push, y: at.y + (at.y - from.y) * push });
    }
    const positions = spots(centre, fresh.length);
    cy.add(fresh.map((node, i) => ({ ...node, position: positions[i] })));
    centre.addClass("open").data({ label: entity.name, colour: colour(entity.type) });
    for (const f of facts) {
      // A name or a type may have changed since the node was drawn.
      const [source, target] = ends(f).map(({ data: { id, ...data } }) => cy.$id(id).data(data).id());
      let edge = cy.$id(`fact-${f.id}`);
      if (edge.empty())
        edge = cy.add({ data: { id: `fact-${f.id}`, fact: f.id, source, target, width: 1, room: 130, label: "" } });
      edge
        .data({ label: f.predicate, width: Math.min(4, 1.3 + Math.log2(f.sources) / 2) })
        .toggleClass("conflict", !!f.conflict)
        .toggleClass("symmetric", symmetric.has(f.predicate));
    }
  }

  // arrange runs the layers along the longer side. They zigzag a little, so that a long path needs less room.
  function arrange(layers) {
    const upright = container.clientHeight > container.clientWidth;
    layers.forEach((ids, step) =>
      ids.forEach((id, i) => {
        const across = i - (ids.length - 1) / 2 + (layers.length > 4 ? step % 2 : 0);
        cy.$id(id).position(
          upright ? { x: 190 * across, y: 210 * step } : { x: (layers.length > 4 ? 210 : 300) * step, y: 150 * across },
        );
      }),
    );
  }

  return {
    // draw shows the entities with their facts. With loose, no entity is the centre, and forces place them all.
    // Layers, which are lists of ids, are set side by side instead.
    draw(entities, { focus, fact, symmetric, loose, layers }) {
      const wanted = new Set(
        entities.flatMap((e) => [e.id, ...e.facts.flatMap((f) => [`fact-${f.id}`, ...ends(f).map((n) => n.data.id)])]),
      );
      const start = layers?.join(";") ?? (loose ? "loose" : entities[0]?.id);
      const before = new Set(cy.nodes().map((n) => n.id()));
      if (cy.scratch("start") !== start) before.clear();
      cy.scratch("start", start);
      cy.elements()
        .filter((e) => !before.size || !wanted.has(e.id()))
        .remove();
      cy.nodes()
        .filter((n) => !entities.some((e) => e.id === n.id()))
        .removeClass("open");
      for (const entity of entities) grow(entity, symmetric);
      cy.elements().removeClass("focus chosen hover");
      cy.$id(focus ?? "").addClass("focus");
      cy.$id(`fact-${fact}`).addClass("chosen");
      cy.edges().toggleClass("labelled", cy.edges().length <= labelledEdges);
      cy.nodes().toggleClass("stop", !!layers);
      for (const id of layers?.slice(1, -1).flat() ?? []) cy.$id(id).removeClass("open");
      if (cy.nodes().every((n) => before.has(n.id()))) return measure(cy.edges());
      if (layers) arrange(layers);
      else if (loose) {
        cy.layout({
          name: "cose",
          animate: false,
          fit: false,
          nodeDimensionsIncludeLabels: true,
          numIter: 400,
          idealEdgeLength: () => 90,
          nodeRepulsion: () => 30000,
          componentSpacing: 80,
        }).run();
        const box = cy.nodes().boundingBox();
        if (box.h > box.w) cy.nodes().positions((n) => ({ x: n.position("y"), y: n.position("x") }));
      }
      // A label goes on the side away from the edges, where it hides no arrow.
      for (const node of cy.nodes().toArray()) {
        const below = node
          .neighborhood("node")
          .reduce((sum, other) => sum + other.position("y") - node.position("y"), 0);
        node.toggleClass("above", below > 0);
      }
      measure(cy.edges());
      fit();
    },
    fit,
    zoom(factor) {
      moved = true;
      cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
    },
    destroy() {
      theme.onchange = null;
      resized.disconnect();
      cy.destroy();
    },
  };
}
