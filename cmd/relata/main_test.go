package main

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/load"
	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"relata": main}) }

// TestScripts runs the transcripts in testdata/script. Besides testscript's own commands they have:
//
//	standin GOLD          serve the stand-in model, and point the environment at it
//	neo4j                 empty the test database, and point the environment at it
//	exits STATUS ARGS...  run relata, and require that exit status
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Values["t"] = env.T()
			// The race detector otherwise sleeps for a second at each exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"standin": func(ts *testscript.TestScript, _ bool, args []string) {
				gold, err := load.Samples(ts.MkAbs(args[0]))
				ts.Check(err)
				server := httptest.NewServer(standin.New(gold))
				ts.Defer(server.Close)
				ts.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
				ts.Setenv("RELATA_MODEL", "stand-in")
			},
			"neo4j": func(ts *testscript.TestScript, _ bool, _ []string) {
				server := neo4jtest.Settings(ts.Value("t").(testing.TB))
				ts.Setenv("NEO4J_URI", server.URI)
				ts.Setenv("NEO4J_PASSWORD", server.Password)
			},
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := exitStatus(ts.Exec("relata", args[1:]...)); got != args[0] {
					ts.Fatalf("exit status %s, want %s", got, args[0])
				}
			},
		},
	})
}

func exitStatus(err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return strconv.Itoa(exit.ExitCode())
	} else if err != nil {
		return fmt.Sprint(err)
	}
	return "0"
}
