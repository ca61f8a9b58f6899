// A page of a PDF or a scan, with boxes around the words that are quoted.
import { picture } from "./api.js";
import { h } from "./dom.js";

// pageImage returns the page as a canvas, since an <img> cannot send the token.
export async function pageImage(document, page) {
  const bitmap = await createImageBitmap(await picture("page", { document, page }));
  const canvas = h("canvas", { width: bitmap.width, height: bitmap.height, role: "img", "aria-label": `Page ${page}` });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas;
}

const percent = (share) => `${100 * share}%`;

// boxStyle lays an element over a part of a .sheet.
export const boxStyle = (b) => ({
  left: percent(b.left),
  top: percent(b.top),
  width: percent(b.right - b.left),
  height: percent(b.bottom - b.top),
});

export const ocrBadge = () =>
  h("span.badge.warn", { title: "These words were recognised in a picture, and may be misread" }, "OCR");
