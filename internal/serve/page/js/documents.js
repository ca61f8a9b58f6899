// Documents: the list of them, and one of them to read.
import { fill, h, load, number } from "./dom.js";
import { documentName } from "./facts.js";
import { noDocuments } from "./home.js";
import { firstOf, howMany, more, searchBox } from "./lists.js";
import { reader } from "./reader.js";
import { documentLink } from "./route.js";

const size = 50;

export function documents(root) {
  const search = searchBox("Find a document by its name", (find) => ({ find, shown: null }));
  const rows = h("div");
  const listing = h(".scroll.grow", h(".column", h("h1", "Documents"), h(".row", search.input), rows));
  let open;

  function list(parameters) {
    const q = parameters.get("find");
    search.set(q);
    const render = async () => {
      const shown = howMany(parameters.get("shown"), size);
      const { items, total } = await firstOf("documents", { q }, { field: "items", size, shown });
      if (!total) return q ? h("p.quiet", "No document has such a name.") : noDocuments();
      return [
        h(
          ".card.list",
          items.map((id) => h("a.item", { href: documentLink(id) }, h("bdi.name", documentName(id)))),
        ),
        more(items.length, total, size, (n) => ({ shown: n })) || h("p.quiet.row.more", `${number(total)} in all`),
      ];
    };
    load(rows, render, { keep: true });
  }

  return {
    show(parameters, changed) {
      const id = parameters.get("id");
      if (open?.id !== id) open?.leave();
      if (!id) {
        open = undefined;
        document.title = "Documents · Relata";
        fill(root, listing);
        return list(parameters);
      }
      if (open?.id !== id) open = { id, ...reader(root, id) };
      open.show(parameters, changed);
    },
    leave: () => open?.leave(),
  };
}
