// An entity's timeline: each occurrence by its date, and what documents deny, plan or only report.
import { h, sentence } from "./dom.js";
import { arrow, confidence, dot, place, qualifierBadges, stanceBadge, when } from "./facts.js";
import { chips, firstOf, howMany, more } from "./lists.js";
import { amended, noEvidence } from "./route.js";

const size = 25;
const stances = ["asserted", "denied", "planned", "conditional", "claimed"];
const chosen = (parameters) => parameters.getAll("stance").filter((stance) => stances.includes(stance));

export const events = (id, parameters) =>
  firstOf(
    `entities/${encodeURIComponent(id)}/timeline`,
    { q: parameters.get("find"), stance: chosen(parameters), newest: parameters.get("sort") === "newest" },
    { field: "events", size, shown: howMany(parameters.get("events"), size) },
  );

export function timeline(entity, history, parameters) {
  const years = Map.groupBy(history.events, (e) => e.date?.slice(0, 4) ?? "No date");
  const narrowed = parameters.get("find") || parameters.has("stance");
  return [
    (history.stances.some((t) => t.name !== "asserted") || parameters.has("stance")) &&
      chips("Stance", "stance", history.stances, chosen(parameters), { label: sentence, reset: { events: null } }),
    h(
      ".timeline",
      [...years].map(([year, all]) => [h("h2", year), all.map((e) => event(e, entity.id, parameters))]),
      more(history.events.length, history.total, size, (n) => ({ events: n })),
    ),
    !history.total &&
      h("p.quiet", narrowed ? "Nothing on the timeline matches." : "No document gives a date for any of these facts."),
  ];
}

function event({ fact: f, occurrence: o }, from, parameters) {
  const outward = f.subject_id === from;
  const dates = when(o.qualifiers) || (f.value?.date && when([{ name: "on", value: f.value }]));
  const open = parameters.get("fact") === f.id && [o.id, null].includes(parameters.get("occurrence"));
  return h(
    `a.event.${o.stance}`,
    {
      href: amended({ ...noEvidence, fact: f.id, occurrence: o.id }),
      "data-key": o.id,
      "aria-current": open && "true",
    },
    h(
      ".row",
      dates && h("time", sentence(dates)),
      stanceBadge(o.stance),
      f.conflict && h("span.badge.bad", "Conflict"),
      confidence(o),
    ),
    h("p", arrow(f, outward), dot(outward ? f.object_type : f.subject_type), h("bdi", outward ? f.object : f.subject)),
    h(".row", qualifierBadges(o.qualifiers, { dates: false })),
    o.evidence?.[0] && h("span.quiet", place(o.evidence[0])),
  );
}
