package value

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Each reader here takes a numeral off the front of its words and returns the rest, or nil if there is none.
// Arithmetic is exact, so that 1.1 million and 1,100,000 are the same float.

var (
	digits = regexp.MustCompile(`^(?:(?:[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+|(?:'\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3}|` +
		`[1-9]\d*|0)(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d\d?)?`)
	// Much of the world writes 1234 like this.
	pointOrThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.\d{3}$`)
	separators       = strings.NewReplacer(",", "", " ", "", "'", "")
	nextWord         = regexp.MustCompile(`^[ -]?(\pL+)`)
)

var magnitudes = map[string]int64{
	"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "lakhs": 1e5, "million": 1e6, "millions": 1e6, "mn": 1e6,
	"mln": 1e6, "crore": 1e7, "crores": 1e7, "billion": 1e9, "billions": 1e9, "bn": 1e9, "bln": 1e9, "trillion": 1e12,
	// Other languages' words for 10^12 are missing, since they look like the English for 10^9.
	"tsd": 1e3, "tausend": 1e3, "tys": 1e3, "тыс": 1e3, "mio": 1e6, "millionen": 1e6, "millón": 1e6, "millones": 1e6,
	"milhão": 1e6, "milhões": 1e6, "milione": 1e6, "milioni": 1e6, "miljoen": 1e6, "milyon": 1e6, "млн": 1e6,
	"mrd": 1e9, "milliarde": 1e9, "milliarden": 1e9, "milliard": 1e9, "milliards": 1e9, "miliardo": 1e9,
	"miliardi": 1e9, "miljard": 1e9, "mld": 1e9, "milyar": 1e9, "млрд": 1e9,
}

// numeral reads digits or number words, with any magnitude that follows them.
func numeral(words string) (*big.Rat, string) {
	if n, rest := hanNumber(words); n != nil {
		return n, rest
	}
	n, rest := decimal(words)
	if n == nil {
		return englishNumber(words)
	}
	written := words[:len(words)-len(rest)]
	if word, after := takeWord(rest); magnitudes[word] != 0 && !strings.HasSuffix(rest[:len(rest)-len(after)], "N") {
		if strings.HasPrefix(after, ". ") || after == "." {
			after = after[1:]
		}
		return times(n, magnitudes[word]), after // but mN and MN are forces
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimSpace(rest))
	if pointOrThousands.MatchString(written) && !eastAsianLetter(next) {
		return nil, ""
	}
	return n, rest
}

func decimal(words string) (*big.Rat, string) {
	written := digits.FindString(words)
	n, ok := new(big.Rat).SetString(separators.Replace(written))
	if !ok {
		return nil, ""
	}
	return n, words[len(written):]
}

func takeWord(words string) (word, rest string) {
	m := nextWord.FindStringSubmatch(words)
	if m == nil {
		return "", words
	}
	return strings.ToLower(m[1]), words[len(m[0]):]
}

func times(n *big.Rat, factor int64) *big.Rat { return new(big.Rat).Mul(n, big.NewRat(factor, 1)) }

var (
	ones = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen " +
		"fifteen sixteen seventeen eighteen nineteen")
	tens = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
)

// englishNumber reads a number below a hundred, and then magnitudes that grow: "twenty-five", "two hundred thousand".
func englishNumber(words string) (*big.Rat, string) {
	word, rest := takeWord(words)
	n := slices.Index(ones, word)
	if ten := slices.Index(tens, word); ten >= 0 {
		n = 20 + 10*ten
		if next, after := takeWord(rest); slices.Contains(ones[1:10], next) {
			n, rest = n+slices.Index(ones, next), after
		}
	}
	if n < 0 || strings.HasPrefix(words, "-") {
		return nil, ""
	}
	total := big.NewRat(int64(n), 1)
	for last := int64(0); ; {
		word, after := takeWord(rest)
		if magnitudes[word] <= last {
			return total, rest
		}
		last, rest = magnitudes[word], after
		total = times(total, last)
	}
}

var hanDigits = map[rune]rune{
	'〇': '0', '○': '0', '零': '0', '一': '1', '二': '2', '两': '2', '兩': '2', '三': '3', '四': '4', '五': '5', '六': '6',
	'七': '7', '八': '8', '九': '9',
}

func arabic(r rune) rune {
	if digit, ok := hanDigits[r]; ok {
		return digit
	}
	return r
}

var (
	// 兆 is missing because it is a million in China and a trillion in Japan.
	hanPlace = regexp.MustCompile(`^ ?(万亿|萬億|[十百千万萬亿億])`)
	hanPower = map[string]int64{
		"十": 10, "百": 100, "千": 1e3, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8, "万亿": 1e12, "萬億": 1e12, "兆": 1e12,
	}
	japanesePlace = regexp.MustCompile(`^ ?([十百千万億兆])`)
	metricPrefix  = regexp.MustCompile(`^ ?(?:千[米克瓦卡焦伏赫帕]|百[分帕])`)
)

// hanNumber reads numerals with Chinese and Japanese place words: 三千五百, 3.5亿, 1億2000万. It leaves plain digits alone.
func hanNumber(words string) (*big.Rat, string) {
	places := hanPlace
	if strings.Contains(words, "円") {
		places = japanesePlace
	}
	// 万 and above multiply all of group, which is the part read since the last of them.
	total, group := new(big.Rat), new(big.Rat)
	const none = int64(1e18)
	lastSmall, lastLarge, last := none, none, none
	for rest := words; ; {
		zero := last != none && strings.HasPrefix(rest, "零")
		if zero {
			rest = strings.TrimPrefix(rest, "零")
		}
		n, after, inHan := hanDigit(rest)
		place := places.FindStringSubmatch(after)
		if place == nil || metricPrefix.MatchString(after) {
			// 一万五 is short for 15,000 in Chinese and 10,005 in Japanese.
			short := n != nil && last != none && last > 10 && !zero && n.Cmp(big.NewRat(10, 1)) < 0
			if short || (last == none && !inHan) || (n != nil && n.Cmp(big.NewRat(last, 1)) >= 0) {
				return nil, ""
			}
			if n != nil {
				group.Add(group, n)
			}
			return total.Add(total, group), after
		}
		last, rest = hanPower[place[1]], after[len(place[0]):]
		switch {
		case last < 1e4 && last < lastSmall:
			if n == nil {
				n = big.NewRat(1, 1)
			}
			lastSmall = last
			group.Add(group, times(n, last))
		case last >= 1e4 && last < lastLarge && (n != nil || group.Sign() > 0):
			if n != nil {
				group.Add(group, n)
			}
			total.Add(total, times(group, last))
			group, lastSmall, lastLarge = new(big.Rat), none, last
		default:
			return nil, ""
		}
	}
}

func hanDigit(words string) (n *big.Rat, rest string, inHan bool) {
	r, size := utf8.DecodeRuneInString(words)
	if digit, ok := hanDigits[r]; ok {
		return big.NewRat(int64(digit-'0'), 1), words[size:], true
	}
	if n, rest = decimal(words); n == nil {
		return nil, words, false
	}
	return n, rest, false
}

// float converts n unless the result would also stand for another number, as happens past 15 digits.
func float(n *big.Rat) (float64, bool) {
	f, _ := n.Float64()
	back, ok := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64))
	return f, ok && back.Cmp(n) == 0
}
