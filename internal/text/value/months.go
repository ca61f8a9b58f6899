package value

import "strings"

// monthNames lists each month's forms in English, German, French, Spanish, Portuguese, Italian, Dutch, the Nordic
// languages, Polish, Russian and Turkish. Short forms that are also English words are left out.
var monthNames = [12]string{
	"january jan januar jänner janvier janv enero janeiro gennaio januari styczeń stycznia январь января ocak",
	"february feb februar février févr febrero fevereiro febbraio februari luty lutego февраль февраля şubat",
	"march mar märz mars marzo março maart marts marzec marca март марта",
	"april apr avril avr abril aprile kwiecień kwietnia апрель апреля nisan",
	"may mai mayo maio maggio mei maj maja май мая mayıs",
	"june jun juni juin junio junho giugno czerwiec czerwca июнь июня haziran",
	"july jul juli juillet juil julio julho luglio lipiec lipca июль июля temmuz",
	"august aug août agosto augustus augusti sierpień sierpnia август августа ağustos",
	"september sep sept septembre septiembre setembro settembre wrzesień września сентябрь сентября eylül",
	"october oct oktober okt octobre octubre outubro ottobre październik października октябрь октября ekim",
	"november nov novembre noviembre novembro listopada ноябрь ноября kasım",
	"december dec dezember dez décembre déc diciembre dezembro dicembre desember grudzień grudnia " +
		"декабрь декабря aralık",
}

var months = func() map[string]int {
	numbers := map[string]int{}
	for i, list := range monthNames {
		for name := range strings.FieldsSeq(list) {
			numbers[name] = i + 1
		}
	}
	return numbers
}()
