package program

import (
	"context"
	"math"
	"time"

	"github.com/relata/relata/graph"
)

// precisions are the lengths of the dates that are precise enough for each unit.
var precisions = map[string]int{"days": len(time.DateOnly), "months": len("2006-01"), "years": len("2006")}

// day reads an argument as a date. One without a month or a day is taken at its start, and is shorter.
func (c *call) day(name string) (t time.Time, length int, err error) {
	o, found, err := c.single(name)
	if err != nil || !found {
		return t, 0, err
	} else if len(o.date) < precisions[c.text("unit")] {
		return t, 0, c.faultf("%s is %q, which is no date that %s can be counted from; write it like 1999-03-14",
			name, o.text, c.text("unit"))
	}
	t, err = time.Parse(time.DateOnly[:len(o.date)], o.date)
	return t, len(o.date), err
}

func elapsed(_ context.Context, c *call) (*value, error) {
	start, startLength, err := c.day("start")
	if err != nil || startLength == 0 {
		return &value{}, err
	}
	end, endLength, err := c.day("end")
	if err != nil || endLength == 0 {
		return &value{}, err
	}
	sign, length := 1, min(startLength, endLength)
	if end.Before(start) {
		sign, start, end = -1, end, start
	}
	n := 12 * (end.Year() - start.Year())
	if length >= precisions["months"] {
		n += int(end.Month() - start.Month())
	}
	if length == precisions["days"] && end.Day() < start.Day() {
		n--
	}
	switch c.text("unit") {
	case "days":
		n = int((end.Unix() - start.Unix()) / (24 * 60 * 60))
	case "years":
		n /= 12
	}
	grounds := textItem("elapsed").because(c.grounds("start")...).because(c.grounds("end")...)
	return c.numberValue(amount{float64(sign * n), c.text("unit")}, []*item{grounds})
}

func addTime(_ context.Context, c *call) (*value, error) {
	const most = 100_000
	date, length, err := c.day("date")
	if err != nil || length == 0 {
		return &value{}, err
	}
	o, found, err := c.single("amount")
	if err != nil || !found {
		return &value{}, err
	} else if o.number == nil || *o.number != math.Trunc(*o.number) || math.Abs(*o.number) > most {
		return nil, c.faultf("amount takes a whole number from -%d to %d, not %q", most, most, o.text)
	}
	switch n := int(*o.number); c.text("unit") {
	case "days":
		date = date.AddDate(0, 0, n)
	case "months":
		date = addMonths(date, n)
	default:
		date = addMonths(date, 12*n)
	}
	if date.Year() < 1 || date.Year() > 9999 {
		return nil, c.faultf("the date falls outside the years 1 to 9999")
	}
	text := date.Format(time.DateOnly[:length])
	result := valueItem(&graph.Value{Kind: graph.Date, Text: text, Date: text})
	return &value{items: []*item{result.because(c.grounds("date")...).because(c.grounds("amount")...)}}, nil
}

// addMonths stays within the month: one after 31 January is the last day of February.
func addMonths(date time.Time, n int) time.Time {
	moved := date.AddDate(0, n, 0)
	if moved.Day() != date.Day() {
		moved = moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}
