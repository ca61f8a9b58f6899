// A page of a PDF or a scan, with boxes around the words that are quoted.
import { picture } from "./api.js";
import { h } from "./dom.js";

// pageImage returns the page as a canvas, since an <img> cannot send the token. It is for about the width given: a
// browser that shrinks a canvas by much makes its letters ragged.
export async function pageImage(document, page, shownWidth) {
  const bitmap = await createImageBitmap(await picture("page", { document, page }));
  const width = Math.round(Math.min(bitmap.width, 1.5 * Math.max(300, shownWidth) * devicePixelRatio));
  const height = Math.round((width * bitmap.height) / bitmap.width);
  const canvas = h("canvas", { width, height, role: "img", "aria-label": `Page ${page}` });
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(bitmap, 0, 0, width, height);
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
