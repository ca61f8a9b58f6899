// Keeps the keyboard's place. Views redraw by replacing elements, which would send the focus back to the top.

const identity = (node) =>
  `${node.tagName} ${
    node.dataset.key ?? node.dataset.fact ?? node.dataset.action ?? node.ariaLabel ?? (node.name || node.textContent)
  }`;

const twins = (scope, tag, wanted) =>
  [...scope.querySelectorAll(tag)].filter((node) => identity(node) === wanted && node.checkVisibility());

function describe(node) {
  const ancestors = [];
  for (let parent = node.parentElement; parent; parent = parent.parentElement) ancestors.push(parent);
  return { node, ancestors, wanted: identity(node) };
}

// focusOn also takes an element that is no control, such as a heading, so that Tab goes on from there.
export function focusOn(node) {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({ preventScroll: true });
}

// restore goes to the element, or to the one that took its place, or else to the start of what holds it.
function restore({ node, ancestors, wanted }) {
  if (node.checkVisibility()) return focusOn(node);
  const scope = ancestors.find((ancestor) => ancestor.checkVisibility());
  if (!scope || scope === document.body) return;
  const [twin] = twins(scope, node.tagName, wanted).filter((other) => !other.disabled);
  if (twin) focusOn(twin);
  else if (!scope.closest("[aria-busy]") && !scope.querySelector("[aria-busy]"))
    focusOn(scope.querySelector("h1") ?? scope);
}

let last;

// bookmark returns a function that brings the focus back to where it is now.
export function bookmark() {
  const place = last;
  return () => place && restore(place);
}

export function keepFocus() {
  addEventListener("focusin", (event) => (last = describe(event.target)));
  addEventListener("pointerdown", (event) => last?.node.contains(event.target) || (last = undefined), true);
  new MutationObserver((changes) => {
    if (!last || document.activeElement !== document.body) return;
    // A button that is disabled while it works loses the focus too.
    const enabled = changes.some((c) => c.target === last.node && c.attributeName === "disabled");
    if (!last.node.isConnected || (enabled && !last.node.disabled)) restore(last);
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["aria-busy", "disabled"] });
}
