package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/relata/relata/internal/store/neo4j/neo4jtest"
	"github.com/relata/relata/internal/store/storetest"
)

func TestAnotherProcessDecidesDuringAnIngest(t *testing.T) {
	for _, store := range []string{"sqlite", "neo4j"} {
		t.Run(store, func(t *testing.T) {
			v := newVictim(t)
			if store == "neo4j" {
				server := neo4jtest.Settings(t)
				v.env = append(v.env, "NEO4J_URI="+server.URI, "NEO4J_PASSWORD="+server.Password)
			}
			// The last file states the fact again, after it has been rejected.
			storetest.Must(t, os.WriteFile(filepath.Join(v.dir, "docs", "z.txt"), []byte("So. Firm0 supplies Hub0."), 0o600))
			release := v.holdAfter(documents / 2)
			run := v.ingest(".relata")
			storetest.Must(t, run.Start())
			t.Cleanup(func() { release(); _ = run.Wait() }) // the test has waited already, unless it failed
			has := func(name string) bool {
				out, _ := v.command("export").Output() // at first there is no workspace
				return strings.Contains(string(out), `"`+name+`"`)
			}
			for start := time.Now(); !has("Firm0") || !has("Firm1"); time.Sleep(50 * time.Millisecond) {
				if time.Since(start) > time.Minute {
					t.Fatal("the run committed nothing")
				}
			}

			v.output(v.command("reject", "Firm0", "supplies", "Hub0"))
			v.output(v.command("reject", "Firm1", "supplies", "Hub1"))
			v.output(v.command("undo"))
			v.output(v.command("add", "Ilse", "runs", "Hub1"))
			if has("Firm0") || !has("Firm1") || !has("Ilse") {
				t.Error("the decisions do not show while the run goes on")
			}
			// Other commands read the workspace while Neo4j is behind, so only Cypher shows that it has caught up.
			const rejected = `MATCH (e:RelataEntity {name: 'Firm0'}) RETURN e.name`
			for start := time.Now(); store == "neo4j" && strings.Contains(v.output(v.command("cypher", rejected)), "Firm0"); {
				if time.Since(start) > time.Minute {
					t.Fatal("the run did not copy the decision to Neo4j")
				}
			}
			if out, err := v.ingest(".relata").CombinedOutput(); err == nil || !strings.Contains(string(out), "wait for it") {
				t.Errorf("a second ingest gave %v: %s", err, out)
			}

			release()
			storetest.Must(t, run.Wait())
			if facts := strings.Count(v.output(v.command("export")), "\n"); has("Firm0") || facts != documents {
				t.Errorf("after the run there are %d facts", facts)
			}
			v.output(v.command("check"))
		})
	}
}

func TestVerboseLogsToStandardErrorWithoutSecrets(t *testing.T) {
	const key = "sk-a-very-secret-key"
	v := newVictim(t)
	v.env = append(v.env, "OPENAI_API_KEY="+key)
	for _, c := range []struct {
		args   []string
		logged bool
	}{{[]string{"docs/0.txt"}, false}, {[]string{"docs/1.txt", "--verbose"}, true}} {
		var out, log strings.Builder
		command := v.command(append([]string{"ingest", "--json"}, c.args...)...)
		command.Stdout, command.Stderr = &out, &log
		storetest.Must(t, command.Run())
		for _, line := range []string{"phase=read", `msg="model call"`, "msg=commit"} {
			if strings.Contains(log.String(), line) != c.logged || strings.Contains(out.String(), line) {
				t.Errorf("%v and %s:\n%s\n%s", c.args, line, &log, &out)
			}
		}
		if strings.Contains(log.String(), key) {
			t.Errorf("the log holds the key:\n%s", &log)
		}
	}
}
