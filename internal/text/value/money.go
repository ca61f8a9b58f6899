package value

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/currency"
)

// currencyNames lists, in lower case and without spaces or full stops, what stands for each currency.
var currencyNames = map[string]string{
	"USD": "us$ usd usdollar usdollars us-dollar 美元 美金 米ドル",
	"EUR": "€ eur euro euros d'euros deeuros евро 欧元 歐元 ユーロ",
	"GBP": "gbp sterling poundssterling britishpounds 英镑 英鎊 英ポンド",
	"CNY": "cn¥ rmb yuan renminbi chineseyuan 人民币 人民幣 人民元 元人民币 元人民幣",
	"JPY": "jp¥ yen japaneseyen 円 日元 日圓 日本円",
	"CAD": "ca$ canadiandollars 加元",
	"AUD": "a$ au$ australiandollars 澳元",
	"NZD": "nz$ newzealanddollars",
	"HKD": "hk$ hongkongdollars 港元 港币 港幣",
	"SGD": "s$ singaporedollars",
	"TWD": "nt$ 新台币 新台幣 新臺幣",
	"BRL": "r$ reais",
	"CHF": "swissfrancs 瑞士法郎",
	"INR": "₹ indianrupees",
	"KRW": "₩ won 韩元 韓元 ウォン",
	"RUB": "₽ руб рублей",
	"PLN": "zł złotych",
}

// sharedSigns are used by several currencies, the usual one first. ¥ has no usual one.
var sharedSigns = map[string][]string{
	"$": dollars, "dollar": dollars, "dollars": dollars, "ドル": dollars,
	"£": {"GBP"}, "pound": {"GBP"}, "pounds": {"GBP"}, "ポンド": {"GBP"},
	"元": {"CNY", "TWD", "HKD"},
	"¥": {"", "CNY", "JPY"},
}

var dollars = []string{"USD", "CAD", "AUD", "NZD", "HKD", "SGD", "TWD", "MXN"}

var currencies = func() map[string][]string {
	all := map[string][]string{}
	for code, list := range currencyNames {
		for name := range strings.FieldsSeq(list) {
			all[name] = []string{code}
		}
	}
	for sign, codes := range sharedSigns {
		all[sign] = codes
	}
	return all
}()

var (
	beforeAmount = regexp.MustCompile(`^(?:[A-Z]{3} ?[$¥£€]|[A-Za-z.]{0,4} ?[$¥£€₹₩₽]|[A-Z]{3}|` +
		`人民[币幣]|港[币幣]|新[台臺][币幣]|美金)`)
	// Beside a currency these letters are magnitudes, not units.
	shortMagnitude  = regexp.MustCompile(`(?i)(\d) ?(k|m|mm|b|tn)\b`)
	shortMagnitudes = map[string]string{"k": "thousand", "m": "million", "mm": "million", "b": "billion", "tn": "trillion"}
	codeAndSign     = regexp.MustCompile(`^([A-Z]{3}) ?([$¥£€])$`)
	unpunctuated    = strings.NewReplacer(" ", "", ".", "")
)

// money reads an amount and its ISO 4217 code, which is "" when the words name no currency.
func money(words string) (float64, string, bool) {
	words, sign := cutSign(words)
	before := beforeAmount.FindString(words)
	words = strings.TrimSpace(words[len(before):])
	if sign > 0 {
		words, sign = cutSign(words)
	}
	if m := shortMagnitude.FindStringSubmatchIndex(words); m != nil {
		words = words[:m[3]] + " " + shortMagnitudes[strings.ToLower(words[m[4]:m[5]])] + words[m[5]:]
	}
	n, after := numeral(words)
	if n == nil {
		return 0, "", false
	}
	signs := []string{before, strings.TrimSpace(after)}
	if m := codeAndSign.FindStringSubmatch(before); m != nil {
		signs = []string{m[1], m[2], signs[1]}
	}
	code, known := currencyOf(signs)
	f, exact := float(times(n, sign))
	return f, code, known && exact
}

// currencyOf finds the currency that all the signs beside an amount agree on, as in "$5 CAD".
func currencyOf(signs []string) (string, bool) {
	var possible []string
	for _, sign := range signs {
		if sign == "" {
			continue
		}
		codes := currencies[strings.ToLower(unpunctuated.Replace(sign))]
		if unit, err := currency.ParseISO(sign); err == nil && unit != currency.XXX && unit.String() == sign {
			codes = []string{sign}
		}
		if possible != nil {
			codes = slices.DeleteFunc(slices.Clone(codes), func(code string) bool { return !slices.Contains(possible, code) })
		}
		if possible = codes; len(possible) == 0 {
			return "", false
		}
	}
	if possible == nil {
		return "", true
	}
	return possible[0], possible[0] != ""
}
