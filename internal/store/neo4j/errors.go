package neo4j

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"github.com/relata/relata/internal/hint"
)

// ErrUnreachable marks a server that did not answer. The same call may work later.
var ErrUnreachable = errors.New("cannot reach Neo4j")

// ErrDisplaced marks a write to a graph that was wiped, or taken over, since its State was read.
var ErrDisplaced = errors.New("the graph in Neo4j was wiped or taken over during a write")

// code returns the server's code for an error, or "".
func code(err error) string {
	if failure, ok := errors.AsType[*neo4j.Neo4jError](err); ok {
		return failure.Code
	}
	return ""
}

func disconnected(err error) bool {
	_, ok := errors.AsType[*neo4j.ConnectivityError](err)
	return ok || strings.HasSuffix(code(err), ".DatabaseUnavailable")
}

func outOfMemory(err error) bool { return strings.Contains(code(err), "Memory") }

// retry repeats idempotent work after a deadlock, a change of leader or a dead pooled connection. It gives up within a
// second: the ledger keeps what a longer outage holds back.
func retry(ctx context.Context, work func() error) error {
	for pause := 50 * time.Millisecond; ; pause *= 3 {
		err := work()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if pause > time.Second || outOfMemory(err) || !disconnected(err) && !neo4j.IsRetryable(err) {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// explain adds the setting to look at.
func (s *Store) explain(err error) error {
	switch code := code(err); {
	case err == nil:
		return nil
	case disconnected(err):
		return s.unreachable(err)
	case strings.HasSuffix(code, ".Forbidden"):
		return fmt.Errorf("the Neo4j user in NEO4J_USERNAME lacks a privilege: %w", err)
	case strings.Contains(code, ".Security."):
		return fmt.Errorf("cannot log in to Neo4j at %s; check NEO4J_USERNAME and NEO4J_PASSWORD: %w",
			s.address, err)
	case strings.HasSuffix(code, ".DatabaseNotFound"):
		return fmt.Errorf("there is no database %q in Neo4j at %s; check NEO4J_DATABASE", s.database, s.address)
	case strings.HasSuffix(code, ".ConstraintValidationFailed"):
		return hint.Add(fmt.Errorf("a constraint in Neo4j refuses Relata's nodes: %w", err), "set neo4j.label_prefix")
	case outOfMemory(err):
		return fmt.Errorf("out of memory in Neo4j; raise its db.memory.transaction.max or its heap: %w", err)
	case code != "":
		return fmt.Errorf("error from Neo4j at %s: %w", s.address, err)
	}
	return err
}

func (s *Store) unreachable(err error) error {
	return fmt.Errorf("%w at %s; check NEO4J_URI and that the server is running: %w", ErrUnreachable, s.address, err)
}
