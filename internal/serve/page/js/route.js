// All that a view shows is in the address, as #/view?parameters, so any state can be shared or reloaded.

export function query(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value]
      .flat()
      .filter((v) => v != null && v !== false)
      .map((v) => [name, v]),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const link = (view, parameters = {}) => `#/${view}${query(parameters)}`;

export function current() {
  const [, view, search] = location.hash.match(/^(?:#\/?)?([^?]*)(.*)$/s);
  return { view: view || "explore", parameters: new URLSearchParams(search) };
}

// amended is the present address with some parameters changed; null removes one.
export function amended(changes) {
  const { view, parameters } = current();
  return link(view, {
    ...Object.fromEntries([...parameters.keys()].map((k) => [k, parameters.getAll(k)])),
    ...changes,
  });
}

export const go = (address) => (location.hash = address);

// replace goes to an address that is not worth a step of Back, such as a longer list.
export const replace = (address) => location.replace(address);

// record puts a state that is already shown into the address.
export const record = (address) => history.replaceState(null, "", address);

export const noEvidence = { fact: null, occurrence: null, sources: null, document: null, start: null, end: null };
// noListing clears how the entity in focus is listed.
export const noListing = { find: null, sort: null, stance: null, events: null };
export const factLink = (id) => amended({ ...noEvidence, fact: id });
export const passageLink = ({ document, start, end }) => amended({ ...noEvidence, document, start, end });
export const entityLink = (id) => link("explore", { entity: id });
export const documentLink = (id, at) => link("documents", { id, at });
