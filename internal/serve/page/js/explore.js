// Explore: a panel about one entity, a search, a connection or the whole graph, beside the drawing.
import { overview } from "./api.js";
import { canvas } from "./canvas.js";
import { connection } from "./connection.js";
import { button, fill, h, load, toast } from "./dom.js";
import { colour, dot } from "./facts.js";
import { home } from "./home.js";
import { expand, neighbourhood } from "./neighbourhood.js";
import { results } from "./results.js";
import { factLink, go } from "./route.js";

async function copyLink() {
  if (!navigator.clipboard) return toast("Copy the address bar: it holds this very view.");
  await navigator.clipboard.writeText(location.href);
  toast("The link to this view is copied.");
}

export function explore(root) {
  const panel = h("aside.panel.scroll");
  const surface = h(".surface", { role: "img", "aria-label": "The graph. The panel lists the same facts." });
  const legend = h(".legend");
  const tool = (label, title, action) => button(label, action, { title, "aria-label": title });
  const tools = h(
    ".tools",
    tool("+", "Zoom in", () => drawing.zoom(1.3)),
    tool("−", "Zoom out", () => drawing.zoom(1 / 1.3)),
    tool("Fit", "Fit to the window", () => drawing.fit()),
    tool("Copy link", "Copy a link to this view", copyLink),
  );
  // A phone has room for the panel or the drawing, and not for both.
  const flip = (drawn) =>
    (switcher.textContent = root.classList.toggle("flipped", drawn) ? "Show the list" : "Show the drawing");
  const switcher = button("Show the drawing", () => flip(), { style: ".primary.switcher" });
  fill(root, panel, h(".drawing", surface, legend, tools), switcher);
  const drawing = canvas(surface, { onEntity: expand, onFact: (id) => go(factLink(id)) });

  // A panel is an async function of the address and the overview. It gives {entities, render, title?}, and what
  // canvas's draw takes as options.
  const panels = { neighbourhood: neighbourhood(), connection: connection(), results, home };
  let subject;

  function draw({ entities, ...options }, fact, schema) {
    const symmetric = new Set(schema.relations?.filter((r) => r.symmetric).map((r) => r.name));
    root.classList.toggle("undrawn", !entities.length);
    drawing.draw(entities, { ...options, fact, symmetric });
    const ends = (f) => (f.object_id ? [f.subject_type, f.object_type] : [f.subject_type]);
    const types = new Set(entities.flatMap((e) => [e.type, ...e.facts.flatMap(ends)]));
    fill(
      legend,
      [...types].slice(0, 8).map((type) => h("span", dot(type), type)),
      h("span.hint", "Click an entity to expand it, or an edge to see its evidence"),
    );
  }

  function show(parameters) {
    const [kind, about] = choosePanel(parameters);
    if (!subject?.startsWith(kind)) flip(false);
    const keep = subject === `${kind} ${about}`;
    subject = `${kind} ${about}`;
    load(
      panel,
      async (live) => {
        const census = await overview();
        census.types?.forEach((t) => colour(t.name));
        const view = await panels[kind](parameters, census, live);
        if (!live()) return;
        draw(view, parameters.get("fact"), census.schema);
        document.title = `${view.title ?? "Explore"} · Relata`;
        return view.render();
      },
      { keep },
    );
  }

  return {
    show,
    leave() {
      load(panel, () => null); // so that no reply still on its way draws
      drawing.destroy();
    },
  };
}

function choosePanel(parameters) {
  if (parameters.has("entity")) return ["neighbourhood", parameters.get("focus") ?? parameters.get("entity")];
  if (parameters.has("from") || parameters.has("to")) return ["connection"];
  return parameters.get("q") ? ["results", parameters.get("q")] : ["home"];
}
