package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/relata/relata/config"
	"github.com/relata/relata/graph"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
)

const workspace = ".relata"

type bench struct {
	relata, standin, dir, temporal string
	neo4j                          config.Server
	stores                         []string
	python, transformer            string
	trained, rival                 string
	facts, pairs, few              int
	samples                        []graph.Sample
	// model is the variables that point at the stand-in.
	model []string
}

type result struct {
	seconds, cpu, megabytes float64
	Calls                   int `json:"calls"`
	Facts                   int `json:"facts"`
}

func (r result) String() string {
	return fmt.Sprintf("%.2f s, %.2f CPU s, %.0f MB, %d calls, %d facts", r.seconds, r.cpu, r.megabytes, r.Calls, r.Facts)
}

// command passes on none of the user's settings, so that nothing reaches their own model or database.
func (b *bench) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = b.dir
	command.Env = append([]string{"NEO4J_URI=" + b.neo4j.URI, "NEO4J_PASSWORD=" + os.Getenv("NEO4J_PASSWORD")}, b.model...)
	return command
}

func (b *bench) run(args ...string) (result, error) {
	return timed(b.command(b.relata, append(args, "--json")...))
}

// partlyDone is relata's exit status when some chunks failed.
const partlyDone = 3

// timed measures a process that prints its calls and facts as JSON. If it is partly done, there is an error too.
func timed(command *exec.Cmd) (r result, err error) {
	var log bytes.Buffer
	command.Stderr = &log
	began := time.Now()
	var out summary
	command.Stdout = &out
	if err = command.Run(); err != nil {
		err = fmt.Errorf("%w\n%s", err, &log)
	}
	state := command.ProcessState
	if err != nil && state.ExitCode() != partlyDone {
		return r, err
	}
	r.seconds, r.cpu = time.Since(began).Seconds(), (state.UserTime() + state.SystemTime()).Seconds()
	r.megabytes = peakMegabytes(state)
	if out.long {
		return r, err
	}
	if bad := json.Unmarshal(out.start, &r); bad != nil {
		return result{}, errors.Join(bad, err)
	}
	return r, err
}

// summary keeps a command's output unless that is long, since a child's peak memory starts from its parent's.
type summary struct {
	start []byte
	long  bool
}

func (s *summary) Write(p []byte) (int, error) {
	if s.long = s.long || len(s.start)+len(p) > 1<<20; !s.long {
		s.start = append(s.start, p...)
	}
	return len(p), nil
}

// fresh ingests into a new workspace, and a database without data, indexes or plans.
func (b *bench) fresh(store string, args ...string) (result, error) {
	err := os.RemoveAll(filepath.Join(b.dir, workspace))
	if err == nil && store == config.Neo4j {
		err = b.eraseNeo4j()
	}
	if err != nil {
		return result{}, err
	}
	return b.run(append([]string{"ingest", "--schema", schemaFile, "--store", store}, args...)...)
}

func (b *bench) eraseNeo4j() error {
	server := b.neo4j
	server.Username, server.Password = "neo4j", os.Getenv("NEO4J_PASSWORD")
	return neo4jtest.Erase(context.Background(), server)
}

func (b *bench) eachStore(do func(store string) error) error {
	for _, store := range b.stores {
		if err := do(store); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) ledgerSize() float64 {
	info, err := os.Stat(filepath.Join(b.dir, workspace, "ledger.db"))
	if err != nil {
		return 0
	}
	return float64(info.Size()) / 1e6
}

// serve starts a process, and returns its first line, which it prints once it is ready.
func serve(command *exec.Cmd) (line string, stop func(), _ error) {
	out, err := command.StdoutPipe()
	command.Stderr = command.Stdout
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return "", nil, err
	}
	stop = func() { _ = errors.Join(command.Process.Kill(), command.Wait()) }
	if line, err = bufio.NewReader(out).ReadString('\n'); err != nil {
		stop()
		return "", nil, fmt.Errorf("%s did not start: %w", command.Path, err)
	}
	go func() { _, _ = io.Copy(io.Discard, out) }()
	return line, stop, nil
}

// withCorpus writes a corpus, and serves its labels meanwhile.
func (b *bench) withCorpus(documents int, latency time.Duration, do func() error) error {
	if err := b.writeCorpus(documents); err != nil {
		return err
	}
	line, stop, err := serve(b.command(b.standin, "--gold", goldFile, "--latency", latency.String()))
	if err != nil {
		return err
	}
	defer stop()
	variables, ok := strings.CutPrefix(line, "export ")
	if !ok {
		return errors.New(line)
	}
	b.model = strings.Fields(variables)
	return do()
}

func (b *bench) withWorkers(n int, args []string, do func() error) error {
	for range n {
		line, stop, err := serve(b.command(b.relata, append([]string{"worker"}, args...)...))
		if err != nil {
			return err
		}
		defer stop()
		if !strings.HasPrefix(line, "Waiting") {
			return errors.New(line)
		}
	}
	return do()
}
