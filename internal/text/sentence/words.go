package sentence

import "strings"

// The lists serve all languages at once, so none holds a word that commonly ends a sentence in another.
var (
	// connectives never end a sentence.
	connectives = set(`e.g i.e cf vs v viz approx ca incl esp resp
		bzw bspw ggf ggü evtl inkl exkl zzgl abzgl vgl sog lt geb gest ehem insb bzgl einschl d.h z.b u.a
		env c.-à-d p.ex aprox p.ej pag pág págs cfr bijv o.a t.o.v m.b.t mevr dhr
		tzw tzn tj np m.in ul ks św tzv např f.eks bl.a t.ex dvs esim örn
		т.е т.к т.н напр им ул пр просп см тов гр проф акад`)
	// titles stand before a name. Case counts.
	titles = set(`Mr Mrs Ms Mx Dr Drs Prof St Ste Mt Ft Gen Col Lt Maj Sgt Cpl Pvt Capt Cmdr Adm Brig Rev Fr
		Sen Rep Gov Hon Pres Supt Messrs Mme Mlle Dept Univ Assoc Asst Ing MR MRS DR PROF ST
		Hr Hrn Frl Dipl Mag Dir Fa Gebr Abt Str Bd MM Mgr Pr Av Avda Sr Sra Srta Sres Dra Dña Lic Arq Profa Exmo Exma
		Sig Dott Avv Geom Ir Dhr Mevr Doç Yrd Sn Bc MUDr JUDr PhDr
		dr prof mr ir drs ing inż mgr hab gem dott avv sig med jur rer nat phil`)
	// units end a sentence only before an opener: "5 Mio. Euro", "5 Mio. Die Firma".
	units = set("mio mrd tsd mld mln mlrd tys mdr mkr тыс млн млрд руб usw ecc itd itp enz osv vb cía ltda cie")
	// suffixes end a sentence before a capital, unless it starts one of the offices.
	suffixes      = set("inc ltd co corp bros plc pty llc jr sr esq etc al ave blvd rd")
	offices       = set("Inc Ltd LTD Co Corp KG OHG AG GmbH CEO CFO Chairman Chairwoman Chief President Vice Director")
	beforeNumbers = set(`no nos nr vol vols pp fig figs eq art sec ch para op est tel ext ref
		jan feb mar apr jun jul aug sep sept oct nov dec
		abs ziff kap abb tab anm rn az rd max min mind okt dez janv févr avr juil déc ene abr ago dic núm cap chap
		ust poz str ok kl ст стр рис ок`)
	// openers are words that start sentences and hardly ever continue a name.
	openers = set(`A An The This That These Those There He She It They We I You His Her Its Their Our In On At As
		By For From With After Before During Since When While If But And However Although Today Both Each
		Der Die Ein Eine Er Sie Es Wir Ich Im Am Nach Seit Dies Diese Dieser Danach Davon Damit
		Elle Ils Nous Une Cette Dans Los Las Una Esta Este Ella Het Een Hij Zij Он Она Они Это`)

	// beforeOrdinals are the German articles and pronouns that no sentence ends with a number after.
	beforeOrdinals = set(`am im vom zum zur beim ins ans der die das den dem des ein eine einem einen einer eines sein
		seine seinem seinen seiner seines ihr ihre ihrem ihren ihrer ihres unser unserem unseren jede jedem jeden jeder
		jedes als`)
	// afterOrdinals are the German words that follow a day or another ordinal, and start no English sentence.
	afterOrdinals = set(`Januar Jänner Februar März Mai Juni Juli Oktober Dezember Jan Feb Okt Dez Jahrhundert Jh
		Quartal Halbjahr Auflage Stock Etage Platz Klasse Bundesliga Liga Weltkrieg FC`)
	// sharedMonths follow a day if a year follows them.
	sharedMonths = set("April August September November")
)

func set(words string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		m[word] = true
	}
	return m
}
