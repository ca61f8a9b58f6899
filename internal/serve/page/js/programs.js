// Saved programs: their list, saving one, and deleting one.
import { get, request, server } from "./api.js";
import { button, dialog, field, fill, h, section, toast } from "./dom.js";
import { link } from "./route.js";

const path = (name) => `programs/${encodeURIComponent(name.trim())}`;
const shown = (program) => [program.question && h("p", program.question), h("pre.program", program.text.trimEnd())];

export function saveProgram(text, question) {
  async function save(program, replace) {
    await request("POST", "programs", { body: program, parameters: { only_new: !replace } });
    toast(`Saved “${program.name}”`);
  }
  dialog(
    "Save this program",
    [
      h("p.quiet", "With a question, it also answers others that differ only in their names, with no model call."),
      field("Name", "name"),
      field("Question", "question", question ?? "", { required: false }),
    ],
    "Save",
    async (typed) => {
      const program = { ...typed, text };
      try {
        await save(program, false);
      } catch (error) {
        if (error.status !== 409) throw error;
        const old = await get(path(program.name));
        const warning = h("p", "The program that is saved under that name would be lost:");
        dialog(`Replace “${old.name}”?`, [warning, shown(old)], "Replace", () => save(program, true));
      }
    },
  );
}

export async function savedPrograms() {
  const node = h("div");
  const remove = (program) =>
    dialog(`Delete “${program.name}”?`, shown(program), "Delete", async () => {
      await request("DELETE", path(program.name));
      toast(`Deleted “${program.name}”`);
      await show();
    });
  const row = (p) =>
    h(
      ".item",
      h("a.name", { href: link("ask", { q: p.question, program: p.text }) }, p.question || p.name),
      p.question && h("span.quiet", p.name),
      !server.readOnly && button("Delete", () => remove(p), { style: ".plain" }),
    );
  async function show() {
    const { items } = await get("programs", { limit: 500 });
    return fill(node, items.length > 0 && section("Saved programs", h(".card.list.saved", items.map(row))));
  }
  return show();
}
