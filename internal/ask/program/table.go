package program

import "strconv"

func input(name string, takes Type) Param { return Param{Name: name, Takes: takes, Required: true} }
func words(name string) Param             { return Param{Name: name, Literal: Words} }
func relation(name string) Param          { return Param{Name: name, Literal: RelationName} }

func required(p Param) Param {
	p.Required = true
	return p
}

// choice defaults to the first.
func choice(name string, choices ...string) Param {
	return Param{Name: name, Literal: Choice, Choices: choices, Default: choices[0]}
}

func whole(name string, usual, most int) Param {
	return Param{Name: name, Literal: Whole, Default: strconv.Itoa(usual), Max: most}
}

var (
	entityType = Param{Name: "type", Literal: TypeName}
	outward    = choice("direction", "out", "in", "both")
	stance     = choice("stance", "asserted", "denied", "planned", "conditional", "claimed", anyStance)
	operator   = choice("op", "=", "!=", "<", "<=", ">", ">=", "contains")
	field      = words("field")
	timeUnit   = choice("unit", "days", "months", "years")
	somewhere  = Param{Takes: Items | located, Literal: Words}
)

func place(name string, needed bool) Param {
	p := somewhere
	p.Name, p.Required = name, needed
	return p
}

func quantity(name string) Param {
	return Param{Name: name, Takes: Items | Facts | Measures | Number, Literal: Words, Quantity: true}
}

var table = []Function{{
	Name: "entity", Stage: Gather, Gives: Items, run: entity,
	Params:  []Param{required(words("name")), entityType},
	Brief:   "the entity with this name",
	Details: "An alias works too. Namesakes get a question back, with choices such as `Marlow (Person)`.",
}, {
	Name: "entities", Stage: Gather, Gives: Items, run: entities,
	Params: []Param{entityType},
	Brief:  "all entities of a type",
}, {
	Name: "find", Stage: Gather, Gives: Items, run: find,
	Params:  []Param{required(words("text")), entityType, whole("limit", 10, 1000)},
	Brief:   "entities with these words in their names",
	Details: "Best first.",
}, {
	Name: "search", Stage: Gather, Gives: Passages, run: search,
	Params:  []Param{required(words("text")), whole("limit", 5, 200)},
	Brief:   "passages about the text",
	Details: "Best first: by words, and also by meaning if an embedding model is set.",
}, {
	Name: "web_search", Stage: Gather, Gives: Passages, Needs: WebService, run: webSearch,
	Params:  []Param{required(words("text")), whole("limit", 5, 50)},
	Brief:   "web pages, for what the documents lack",
	Details: "Each is the title and extract that the search server gives. No page is fetched.",
}, {
	Name: "named_in", Stage: Gather, Gives: Items, run: namedIn,
	Params: []Param{input("passages", Passages), entityType},
	Brief:  "the entities that passages name",
}, {
	Name: "places_in", Stage: Gather, Gives: Items, Needs: ModelService, run: placesIn,
	Params:  []Param{input("passages", Passages)},
	Brief:   "the place names in passages",
	Details: "A model reads the first 10. A name that is not in its passage is dropped; it need not be in the graph.",
}, {
	Name: "follow", Stage: Gather, Gives: Items, run: follow,
	Params: []Param{input("start", Items), relation("relation"), outward, entityType, stance},
	Brief:  "go along a relation: out from subject to object, in from object to subject",
	Details: "With no relation, any. A symmetric relation is followed both ways. A walk may come back to its start. " +
		"`type` keeps only the entities of that type.",
}, {
	Name: "facts", Stage: Gather, Gives: Facts, run: facts,
	Params:  []Param{input("of", Items), relation("relation"), choice("direction", "both", "out", "in"), stance},
	Brief:   "what is known about entities",
	Details: "Each occurrence comes once, the way round that it was stated. `stance` asks for what is not asserted.",
}, {
	Name: "ends", Stage: Gather, Gives: Items, run: ends,
	Params: []Param{input("facts", Facts), choice("end", "both", "subject", "object")},
	Brief:  "the subjects or objects of facts",
}, {
	Name: "qualifier", Stage: Gather, Gives: Items, run: qualifier,
	Params: []Param{input("items", Items|Facts), required(words("name"))},
	Brief:  `a detail of the facts just followed, such as "from" or "until"`,
}, {
	Name: "paths", Stage: Gather, Gives: Trails, run: paths,
	Params:  []Param{input("start", Items), input("end", Items), whole("max_hops", 4, 8), whole("limit", 10, 1000)},
	Brief:   "how two entities are connected",
	Details: "The shortest paths, along facts that point either way.",
}, {
	Name: "listed", Stage: Gather, Gives: Items, run: listed,
	Params:  []Param{required(words("values"))},
	Brief:   "the names, amounts or dates that you list, parted by semicolons",
	Details: "For computing with what was read in a passage.",
}, {
	Name: "of_type", run: ofType,
	Params: []Param{input("items", Items|Places|Measures), required(entityType)},
	Brief:  "keep the entities of a type",
}, {
	Name: "where", run: where,
	Params: []Param{
		input("items", Items|Facts|Places|Measures), relation("relation"), operator,
		{Name: "value", Takes: Items | Number, Literal: Words, Required: true}, outward, field,
	},
	Brief: "keep the items whose value, value for a relation, or field passes a test",
	Details: "One passing value is enough. Dates are compared at the coarser of their precisions. " +
		"Amounts in different units, and words that are no date or number, pass no test of order.",
}, {
	Name: "during", run: during,
	Params: []Param{
		input("items", Items|Facts), {Name: "date", Literal: Day, Required: true}, {Name: "until", Literal: Day},
	},
	Brief: "keep what held at a date",
	Details: "Or at any time from `date` to `until`. It keeps the occurrences of the facts just followed whose " +
		"dates match, and later steps see only those. One whose dates leave it open is kept, with a note.",
}, {
	Name: "from_source", run: fromSource,
	Params: []Param{input("items", Items|Facts|Passages), words("document"), words("key"), words("value")},
	Brief:  "keep what is stated in a document, or in documents with this metadata",
	Details: "`document` is a document's id, a folder or a pattern such as `reports/**/*.pdf`; no file is opened. " +
		"`key` alone asks only that the metadata has it.",
}, {
	Name: "union", run: union,
	Params: []Param{input("a", lists&^Route), input("b", lists&^Route)},
	Brief:  "in a or b",
}, {
	Name: "intersect", run: intersect,
	Params: []Param{input("a", lists&^Route), input("b", lists&^Route)},
	Brief:  "in both",
}, {
	Name: "difference", run: difference,
	Params: []Param{input("a", lists&^Route), input("b", lists&^Route)},
	Brief:  "in a but not b",
}, {
	Name: "rank", run: rank,
	Params: []Param{
		input("items", Items|Facts|Places|Measures), relation("by"), outward,
		choice("order", "highest", "lowest"), whole("limit", 1, maxItems), field,
	},
	Brief: "the items with the highest or lowest value for a relation or field, or number of facts",
	Details: "With no relation, by their own value. Items that tie with the last are kept too, " +
		"and those with no value are left out.",
}, {
	Name: "geocode", Stage: Locate, Gives: Places, Needs: PlaceService, run: geocode,
	Params: []Param{place("items", true), relation("via")},
	Brief:  "find where items are; via is a relation that leads to their places",
	Details: "With `via`, a firm stays a firm and gets the position of its town. " +
		"What cannot be located is left out, with a note.",
}, {
	Name: "count", Stage: Decide, Gives: Number, run: count,
	Params: []Param{input("items", lists)},
	Brief:  "how many",
}, {
	Name: "exists", Stage: Decide, Gives: Truth, run: exists,
	Params: []Param{input("items", lists)},
	Brief:  "whether there is any",
}, {
	Name: "total", Stage: Decide, Gives: Number, run: total,
	Params:  []Param{input("items", Items|Facts|Measures|Route), choice("op", "sum", "mean", "min", "max")},
	Brief:   "add up or average numbers",
	Details: "A number counts once for each fact that gives it. Mixed units are refused. A route's sum is its length.",
}, {
	Name: "group", Stage: Decide, Gives: Measures, run: group,
	Params:  []Param{input("items", Items|Facts|Places), relation("by"), outward, field, words("sum")},
	Brief:   "how many items for each value of a relation or field; or the sum of another",
	Details: "Largest first. With neither, entities are grouped by type and facts by predicate.",
}, {
	Name: "calculate", Stage: Decide, Gives: Number, run: calculate,
	Params: []Param{
		{Name: "formula", Literal: Formula, Required: true}, quantity("a"), quantity("b"), quantity("c"), quantity("d"),
	},
	Brief:   `arithmetic with + - * / and brackets, such as "(a - b) / b * 100" or "1200 - 950"`,
	Details: "Each of `a` to `d` is one number. Amounts in different units are not added or subtracted.",
}, {
	Name: "percent", Stage: Decide, Gives: Number, run: percent,
	Params: []Param{required(quantity("part")), required(quantity("whole"))},
	Brief:  "part as a percentage of whole",
}, {
	Name: "elapsed", Stage: Decide, Gives: Number, run: elapsed,
	Params:  []Param{required(quantity("start")), required(quantity("end")), timeUnit},
	Brief:   "the whole days, months or years between two dates",
	Details: "They are compared at the coarser of their precisions.",
}, {
	Name: "add_time", Stage: Decide, Gives: Items, run: addTime,
	Params:  []Param{required(quantity("date")), required(quantity("amount")), timeUnit},
	Brief:   "the date so much later, or earlier if negative",
	Details: "A month after 31 January is the last day of February.",
}, {
	Name: "compare", Stage: Decide, Gives: Truth, run: compare,
	Params: []Param{
		input("a", Items|Number|Measures), operator,
		{Name: "b", Takes: Items | Number | Measures, Literal: Words, Required: true},
	},
	Brief:   "test a against b",
	Details: "True if some item of each passes, as in `where`. There is no answer if they cannot be compared.",
}, {
	Name: "distance", Stage: Decide, Gives: Measures, Needs: PlaceService, run: distance,
	Params:  []Param{input("places", located), place("to", true)},
	Brief:   "km from each place to another",
	Details: "Over the globe, nearest first. If `to` is several places, to the nearest of them.",
}, {
	Name: "within", Stage: Decide, Gives: Places, Needs: PlaceService, run: within,
	Params:  []Param{input("places", located), place("of", true), {Name: "km", Literal: Amount, Max: 20_000}},
	Brief:   "keep the places in a region, or within km of a place",
	Details: "`km` is measured from the centre of `of`.",
}, {
	Name: "tour", Stage: Decide, Gives: Route, Needs: PlaceService, run: tour,
	Params:  []Param{input("places", located), place("start", false)},
	Brief:   "a short order in which to visit places",
	Details: "At most 200, one way, in straight lines. The order is good, but not always the shortest.",
}, {
	Name: "plot", Stage: Present, Gives: Map, Needs: PlaceService, run: plot,
	Params:  []Param{input("places", located|Measures), place("also", false)},
	Brief:   "draw places or a route on a map",
	Details: "A place with an outline is drawn as a region, as is the area of a `within`. `also` adds more places.",
}, {
	Name: "table", Stage: Present, run: tabulate,
	Params:  []Param{input("items", Items|Facts|Places|Measures), words("columns")},
	Brief:   "a row for each item; columns are relations (^ first for inward) or fields, parted by commas",
	Details: "With no columns, every qualifier is shown.",
}, {
	Name: "timeline", Stage: Present, run: timeline,
	Params: []Param{input("items", Items|Facts), words("when")},
	Brief:  "a table in order of date; when is a relation or field",
	Details: "By default an item's earliest date, be it its value or a qualifier. " +
		"Those with none are left out, with a note.",
}, {
	Name: "report", Stage: Present, Gives: Report, Needs: ModelService, run: report,
	Params: []Param{input("about", lists), {Name: "also", Takes: lists}, words("topic")},
	Brief:  "write a short text with citations",
	Details: "A model writes from at most 20 facts and passages. Each sentence must cite sources that exist, " +
		"share a word with them, and use only their numbers.",
}}
