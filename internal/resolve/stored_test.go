package resolve

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

// Every field is filled by reflection, so one that is added and not stored fails here.
func TestNamesAreStoredWhole(t *testing.T) {
	roundTrip := func(first, second Name) bool {
		second.Stem, second.Key = first.Stem, first.Stem+second.Key
		want := Names{&first, &second}
		encoded := want.Encode()
		var got, cut Names
		return got.Scan(encoded) == nil && reflect.DeepEqual(got, want) && cut.Scan(encoded[:len(encoded)-1]) != nil
	}
	if err := quick.Check(roundTrip, &quick.Config{MaxCount: 50, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}
