//go:build unix

package e2e

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/metrics"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/relata/relata"
	"github.com/relata/relata/config"
)

var benchPassages = flag.Int("passages", 100_000, "the size of BenchmarkIndexAndSearch's corpus")

// prose makes passages like an encyclopedia's: a title, and about 80 words of which a fifth are names. Words and names
// follow Zipf's law, so the commonest words are in nearly every passage, and some names in thousands.
type prose struct {
	*rand.Rand
	words, names *rand.Zipf
}

func newProse(passages int) prose {
	r := rand.New(rand.NewPCG(1, 2))
	return prose{r, rand.NewZipf(r, 1.15, 1.5, 100_000), rand.NewZipf(r, 1.05, 30, uint64(2*passages))}
}

var grammar = strings.Fields("the of and in a to is was by as for on with that from at it his an which")

func coin(n uint64) string {
	const consonants, vowels = "bdfgklmnprstvz", "aeiou"
	var word []byte
	for n += 70; n > 0; n /= 70 {
		word = append(word, consonants[n%14], vowels[n/14%5])
	}
	return string(word)
}

func (p prose) word() string {
	n := p.words.Uint64()
	if n < uint64(len(grammar)) {
		return grammar[n]
	}
	return coin(n)
}

// nameOf shares given names and family names among many.
func nameOf(n uint64) string {
	hash := (n + 1) * 0x9e3779b97f4a7c15
	return "J" + coin(hash>>40%(1+hash>>20%3000)) + " H" + coin(hash>>8%40_000)
}

func (p prose) passage(n int) string {
	title := nameOf(uint64(n))
	text := []string{"# " + title + "\n\n" + title}
	for i := range 50 + p.IntN(50) {
		switch {
		case i%20 == 19:
			text = append(text, p.word()+". The")
		case p.IntN(9) == 0:
			text = append(text, p.word(), nameOf(p.names.Uint64())+",")
		default:
			text = append(text, p.word())
		}
	}
	return strings.Join(text, " ") + "."
}

// question has one title and twelve other words.
func (p prose) question(passages int) string {
	words := []string{"What"}
	for range 11 {
		words = append(words, p.word())
	}
	return strings.Join(slices.Insert(words, 8, nameOf(uint64(p.IntN(passages)))), " ") + "?"
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func liveHeap() float64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return float64(sample[0].Value.Uint64()) / 1e6
}

// BenchmarkIndexAndSearch indexes a corpus with no model, and searches it. Run it with -benchtime 1x.
func BenchmarkIndexAndSearch(b *testing.B) {
	w, p := newWorld(b), newProse(*benchPassages)
	w.config.Model = config.Model{}
	file, err := os.Create(w.path("passages.jsonl"))
	w.must(err)
	out, megabytes := bufio.NewWriter(file), 0.0
	for n := range *benchPassages {
		text := p.passage(n)
		megabytes += float64(len(text)) / 1e6
		w.must(json.NewEncoder(out).Encode(map[string]string{"id": fmt.Sprint(n), "text": text}))
	}
	w.must(out.Flush())
	w.must(file.Close())

	var heap [2]float64 // the most in each half of the run
	began, cpu := time.Now(), cpuTime()
	_, err = w.try(relata.RunOptions{IndexOnly: true, Progress: func(p relata.Progress) {
		half := min(1, 2*p.Done/max(1, p.Total))
		heap[half] = max(heap[half], liveHeap())
	}})
	w.must(err)
	took, cpu := time.Since(began), cpuTime()-cpu

	workspace, err := relata.Open(w.config)
	w.must(err)
	defer func() { w.must(workspace.Close()) }()
	const searches = 101
	var times, cpuTimes []time.Duration
	for range searches {
		question := p.question(*benchPassages)
		began, cpu := time.Now(), cpuTime()
		hits, err := workspace.Search(b.Context(), question, relata.QueryOptions{})
		times, cpuTimes = append(times, time.Since(began)), append(cpuTimes, cpuTime()-cpu)
		w.must(err)
		w.equal("passages found", len(hits.Passages), 10)
	}
	slices.Sort(times)
	slices.Sort(cpuTimes)
	for unit, value := range map[string]float64{
		"ns/op": 0, "MB": megabytes, "index-MB/s": megabytes / took.Seconds(), "index-MB/cpu-s": megabytes / cpu.Seconds(),
		"heap-MB-first-half": heap[0], "heap-MB-second-half": heap[1],
		"search-median-ms": times[searches/2].Seconds() * 1000, "search-p95-ms": times[searches*95/100].Seconds() * 1000,
		"search-median-cpu-ms": cpuTimes[searches/2].Seconds() * 1000,
	} {
		b.ReportMetric(value, unit)
	}
}
