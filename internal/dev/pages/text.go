package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// phrases are the parts of sentences in one language, between bars. Even sets take those at even places. A soft
// hyphen is written as ~.
type phrases struct {
	names, acts, things, ends, headers string
	space, stop                        string
}

var languages = map[string]phrases{
	"en": {
		names: "Orlo Mills|Quill Harbour Freight|Tarn Paper|Dessa Instruments|Brenna Glass Holdings|Marrow Lane " +
			"Foods|" +
			"Ilse Roth|Tomas Verlinde|Velm Savings Bank|Northcote Rail and Canal Company|Piet Maas|Ada Lund-Okoro",
		acts: "agreed to pur~chase|declined an of~fer for|fi~nally fin~ished re~build~ing|bor~rowed heav~ily against|" +
			"was asked by the coun~cil to in~spect|took over the man~age~ment of|leased (with~out a ten~der)|" +
			"com~mis~sioned a sur~vey of|signed a long-term con~tract for|with~drew its well-known claim to|" +
			"paid €250 a week for|of~fered $4.5 mil~lion for",
		things: "the old dye works|a fleet of re~frig~er~ated barges|three ware~houses by the river|" +
			"the north~ern dis~tri~bu~tion cen~tre|a state-of-the-art fin~ish~ing line|the loss-making bot~tling " +
			"plant|" +
			"the KT-310 loom|two dis~used rail~way sid~ings|its short- and medium-term stores|a half-built " +
			"lab~o~ra~tory",
		ends: "in the spring of %d|be~fore the end of %d, af~ter months of ne~go~ti~a~tion|in %d|dur~ing %d|" +
			"in March %d, al~though sev~eral share~hold~ers ob~jected to the ar~range~ment|" +
			"in %d, when or~ders from over~seas cus~tom~ers were ris~ing quickly|" +
			"early in %d and in~formed the work~force the fol~low~ing week|by the au~tumn of %d; no rea~son was given",
		headers: "Company|Party|Asset held|Subject of the deal|Partner|Other side|Year|Since|Amount|Total paid",
		space:   " ", stop: ".",
	},
	"ar": {
		names: "شركة النور|مؤسسة الهلال للتجارة|مصنع الأمل|بنك السلام|شركة Orlo Mills|مجموعة Tarn Paper|" +
			"جمعية الفلاحين|شركة الإخلاص للنقل",
		acts: "اشترت|استأجرت|أعلنت عن بناء|قررت إغلاق|وافقت على تمويل|طلبت إصلاح|باعت (بلا مناقصة)|أدارت (لمدة " +
			"قصيرة)",
		things: "ثلاثة مخازن قرب الميناء|خط الإنتاج الجديد|المصنع القديم في عمان|أسطولا من الشاحنات|12 آلة للنسيج|45 " +
			"محلا",
		ends: "في عام %d|خلال سنة %d|في ربيع %d، بعد مفاوضات طويلة مع الملاك|قبل نهاية %d، رغم اعتراض بعض المساهمين|" +
			"منذ عام %d|بحلول %d",
		headers: "الشركة|الطرف|الأصل|موضوع الصفقة|الشريك|الطرف الآخر|السنة|منذ|المبلغ|المجموع",
		space:   " ", stop: ".",
	},
	"zh": {
		names:   "青河纺织公司|长岭货运集团|白石造纸厂|明湖仪器有限公司|Orlo公司|Tarn集团|东山储蓄银行|李文海",
		acts:    "同意收购|拒绝出售|终于完成重建|决定长期租用|受市政府委托检查|正式接手管理|出资250万元购买|以4.5万元抵押",
		things:  "河边的三座仓库|一支冷藏船队|老旧的染布车间|北方配送中心|《青河日报》的印刷厂|“金穗”牌面粉生产线",
		ends:    "，时间是%d年春天|，此事发生在%d年|，双方在%d年底前结束了长达数月的谈判|，尽管部分股东在%d年提出了反对意见",
		headers: "公司|当事方|资产|交易标的|合作方|对方|年份|起始|金额|总额",
		stop:    "。",
	},
}

// document is a made-up report, and how it is to be set.
type document struct {
	name, language, font string
	title                string
	blocks               []block
	columns              int
	size, leading, gap   float64 // in points, lines and points
	justified, indented  bool
}

// block is a heading, a paragraph or a table.
type block struct {
	heading   string
	sentences []string
	// note is the footnote to the first sentence.
	note  string
	rows  [][]string
	rules rules
	// padding is above and below each cell, in points. A wide table stands across all columns.
	padding float64
	wide    bool
}

type rules int

const (
	noRules rules = iota
	levelRules
	allRules
)

type author struct {
	*rand.Rand
	phrases
	set        int
	hyphenates bool
	year       int
}

func (a *author) pick(list string) string {
	all := strings.Split(list, "|")
	phrase := all[2*a.IntN(len(all)/2)+a.set%2]
	if a.hyphenates {
		return strings.ReplaceAll(phrase, "~", "\u00ad")
	}
	return strings.ReplaceAll(phrase, "~", "")
}

// sentence has a year of its own, so that no other can stand in for it.
func (a *author) sentence() string {
	a.year++
	parts := []string{a.pick(a.names), a.pick(a.acts), a.pick(a.things), fmt.Sprintf(a.pick(a.ends), a.year)}
	return strings.Join(parts, a.space) + a.stop
}

func (a *author) table(pageColumns int) block {
	narrow := pageColumns > 1
	b := block{rules: rules(a.IntN(3)), padding: float64(a.IntN(5)), wide: narrow && a.IntN(2) == 0}
	columns := [][]int{{0, 1, 4}, {0, 1, 2, 3, 4}, {0, 2, 3, 4}, {0, 3, 1}}[a.IntN(4)]
	if narrow && !b.wide {
		columns = [][]int{{0, 4}, {0, 3, 4}}[a.IntN(4-pageColumns)]
	}
	for r := range 4 + a.IntN(14) {
		cells := []string{a.pick(a.names), a.pick(a.things), a.pick(a.names), fmt.Sprint(1950 + a.IntN(70)),
			fmt.Sprintf("%d,%03d", 1+a.IntN(90), a.IntN(1000))}
		var row []string
		for i, c := range columns {
			switch {
			case r == 0:
				cells[c] = strings.Split(a.headers, "|")[2*c+a.set%2]
			case i > 0 && len(columns) > 2 && i == 1+r%(len(columns)-1) && a.IntN(4) == 0:
				cells[c] = ""
			}
			row = append(row, cells[c])
		}
		b.rows = append(b.rows, row)
	}
	return b
}

func write(set, number int, language string, columns int) document {
	a := &author{Rand: rand.New(rand.NewPCG(uint64(set), uint64(number))), phrases: languages[language], set: set,
		year: 1800}
	fonts := map[string][]string{
		"en": {"Noto Serif", "DejaVu Sans", "Noto Sans", "DejaVu Serif"},
		"ar": {"Noto Naskh Arabic", "Noto Sans Arabic", "DejaVu Sans"},
		"zh": {"Noto Sans CJK SC", "Noto Serif CJK SC"},
	}[language]
	d := document{
		language: language, columns: columns, font: fonts[a.IntN(len(fonts))], title: a.pick(a.names),
		size: float64(9 + a.IntN(5-columns)), leading: 1.2 + 0.1*float64(a.IntN(4)), gap: float64(12 + a.IntN(20)),
		justified: a.IntN(2) == 0, indented: a.IntN(3) == 0,
	}
	a.hyphenates = language == "en" && a.IntN(3) == 0
	for section := range 4 {
		d.blocks = append(d.blocks, block{heading: a.pick(a.names)})
		for range 3 + a.IntN(3) {
			var b block
			for range 2 + a.IntN(5) {
				b.sentences = append(b.sentences, a.sentence())
			}
			if a.IntN(4) == 0 {
				b.note = a.sentence()
			}
			d.blocks = append(d.blocks, b)
		}
		if section != 2 {
			d.blocks = append(d.blocks, a.table(columns))
		}
	}
	return d
}

func (d document) truth(kind string) truth {
	t := truth{File: d.name + ".pdf", Kind: kind}
	plain := strings.NewReplacer("\u00ad", "").Replace
	for _, b := range d.blocks {
		for _, sentence := range b.sentences {
			t.Sentences = append(t.Sentences, plain(sentence))
		}
		if b.note != "" {
			t.Sentences = append(t.Sentences, plain(b.note))
		}
		for _, row := range b.rows {
			t.Rows = append(t.Rows, plain("| "+strings.Join(row, " | ")+" |"))
		}
	}
	return t
}

// isAmount reports whether a column holds amounts, which are set to the far side.
func (b block) isAmount(column int) bool {
	return strings.Contains(b.rows[1][column]+b.rows[2][column]+b.rows[3][column], ",")
}
