// A place in the review queue. It is kept by item, since other people's rulings and new documents move the numbers.
import { get } from "./api.js";

const pageSize = 40;

// A place is {kind, kinds, total, offset, items, index}: a page of the queue, and which of its items is meant.
async function fetchPage(kind, offset, near) {
  const page = await get("review", { kind, offset, near: near?.join(), limit: pageSize });
  const kinds = page.kinds ?? [];
  const total = kinds.reduce((n, k) => n + (!kind || k.name === kind ? k.count : 0), 0);
  return { kind, kinds, total, offset: page.offset, items: page.items ?? [] };
}

export async function placeAt(kind, at) {
  const page = await fetchPage(kind, Math.max(0, at - pageSize / 8));
  return at >= page.total && at > 0 ? placeAt(kind, Math.max(0, page.total - 1)) : { ...page, index: at - page.offset };
}

// placeOf finds an item. If that is gone, it finds the nearest of those that stood beside it in a known place.
export async function placeOf(kind, id, known, backward) {
  const ids = known?.items.map((item) => item.id) ?? [];
  const i = ids.includes(id) ? ids.indexOf(id) : known?.index;
  const [before, after] = [ids.slice(0, i).reverse(), ids.slice(i)];
  const near = backward ? [id, ...before, ...after] : [id, ...after, ...before];
  const page = await fetchPage(kind, known?.offset, near);
  const indexOf = (id) => page.items.findIndex((item) => item.id === id);
  const found = near.find((id) => indexOf(id) >= 0);
  if (!found) return placeAt(kind, 0); // starting again skips nothing
  const passed = !backward && found !== id && before.includes(found);
  return { ...page, index: Math.min(page.items.length - 1, indexOf(found) + (passed ? 1 : 0)) };
}
