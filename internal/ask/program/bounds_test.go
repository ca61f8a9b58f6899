package program_test

import (
	"strings"
	"testing"

	"github.com/relata/relata/internal/ask/program"
	"github.com/relata/relata/internal/ask/program/programtest"
	"github.com/relata/relata/internal/store/storetest"
)

func TestABoundOrARangeIsNeverTakenForItsNumber(t *testing.T) {
	l := storetest.Ledger(t)
	must(t, l.SetSchema(t.Context(), programtest.Schema))
	storetest.Commit(t, l, programtest.Says("a.txt", "Orlo|raised|€100", "Orlo|raised|about €10", "Orlo|raised|up to €40",
		"Orlo|raised|€5-7", "Tarn|raised|up to €40", "Velm|raised|€9 a month", "Velm|raised|€20"))
	for name, open := range stores {
		t.Run(name, func(t *testing.T) {
			env := program.Env{Store: open(t, l)}
			for _, c := range [][]string{
				{"Orlo", "total(x)", ": 110\n", "only approximate: 1", "left out: 2 (", "between 115 and 157"},
				{"Tarn", `compare(x, "<=", "€40")`, ": true\n"},
				{"Tarn", `compare(x, ">", "€50")`, ": false\n"},
				{"Tarn", `compare(x, "=", "€40")`, "nothing here that can be compared"},
				{"Tarn", `compare(x, ">", "€30")`, "nothing here that can be compared"},
				{"Tarn", `calculate("a * 2", a=x)`, "a bound or a range"},
				{"Velm", "total(x)", "different units"},
			} {
				got := transcript(t, env, l, `e = entity("`+c[0]+`")`+"\nx = follow(e, \"raised\")\n"+c[1])
				for _, want := range c[2:] {
					if !strings.Contains(got, want) {
						t.Errorf("%s of %s lacks %q:\n%s", c[1], c[0], want, got)
					}
				}
			}
		})
	}
}
