// Choosing files, and sending them to be read, estimated or only indexed.
import { watchActivity } from "./activity.js";
import { gradually } from "./answer.js";
import { get, request } from "./api.js";
import { attempt, button, count, fill, h, toast } from "./dom.js";

// The chosen files, by name, stay while another view is shown.
const files = new Map();

export function uploader() {
  const picker = h("input.unseen", { type: "file", multiple: true, onchange: () => choose(picker.files) });
  const zone = h(
    "label.zone",
    picker,
    h("strong", "Drop documents here, or choose files"),
    h("span.quiet", "Text, HTML, PDF, Office, mail, EPUB, CSV and JSON"),
  );
  const cap = h("input", {
    type: "number",
    min: 1,
    step: 1,
    placeholder: "No cap on tokens",
    "aria-label": "Most tokens to spend",
  });
  const chosen = h("div");
  let model = true;
  attempt(async () => {
    ({ model } = await get("health"));
    if (!model) show();
  });

  async function start(parameters) {
    if (!cap.reportValidity()) return;
    const [body, sent] = [new FormData(), [...files.values()]];
    for (const file of sent) body.append("file", file);
    await request("POST", "jobs/ingest", {
      body,
      parameters: { max_tokens: cap.valueAsNumber || null, ...parameters },
    });
    if (!parameters.dry_run) drop(sent);
    await watchActivity();
  }

  function choose(list) {
    for (const file of list) {
      if (files.has(file.name)) toast(`The later ${file.name} takes the place of the one chosen before`);
      files.set(file.name, file);
    }
    picker.value = "";
    show();
  }

  function drop(list) {
    for (const file of list) if (files.get(file.name) === file) files.delete(file.name);
    show();
  }

  const chip = (file) =>
    h(
      "span.chip",
      h("bdi", file.name),
      h("button.close", { "aria-label": `Leave out ${file.name}`, onclick: () => drop([file]) }, "×"),
    );

  function show() {
    const these = count(files.size, "file");
    const read = button(`Read ${these}`, () => start({}), { style: model ? ".primary" : "", "data-action": "ingest" });
    const index = button("Index only", () => start({ index_only: true }), { style: model ? "" : ".primary" });
    fill(
      chosen,
      files.size > 0 && [
        h(".chips", gradually([...files.values()], chip, { first: 12 })),
        h(
          ".row.more",
          model ? [read, index] : [index, read],
          button("Estimate first", () => start({ dry_run: true, missing: "remove" })),
          cap,
          button("Clear", () => drop([...files.values()]), { style: ".plain" }),
        ),
        h(
          "p.quiet",
          !model && "No model is set up on this server. ",
          "Indexing calls no model: the files can be searched at once, and read for facts later.",
        ),
      ],
    );
  }
  show();

  for (const type of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type !== "drop") return;
      attempt(() => {
        if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
          throw new Error("Drop the files, not their folder.");
        }
        choose(event.dataTransfer.files);
      });
    });
  }
  return h(".card.uploader", zone, chosen);
}
