package mirror_test

import (
	"bytes"
	"math"
	"net"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/relata/relata/config"
	"github.com/relata/relata/internal/store/storetest"
)

// proxy stands between a store and the test server, to fail on cue.
type proxy struct {
	// budget is how many more requests get through. Once it is spent, the server seems to be down.
	budget atomic.Int64
	// oldServer makes the server give its version as 5.26.3.
	oldServer  atomic.Bool
	sawDynamic atomic.Bool
}

var version = regexp.MustCompile(`Neo4j/\d+\.\d+\.\d+`)

func newProxy(t *testing.T, server config.Server) (*proxy, config.Server) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	storetest.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	p := &proxy{}
	p.restore()
	_, target, _ := strings.Cut(server.URI, "://")
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			upstream, err := net.Dial("tcp", target)
			if err != nil {
				_ = client.Close()
				continue
			}
			go pipe(client, upstream, p.request)
			go pipe(upstream, client, p.reply)
		}
	}()
	server.URI = "bolt://" + listener.Addr().String()
	return p, server
}

func (p *proxy) restore() { p.budget.Store(math.MaxInt64) }

func (p *proxy) request(data []byte) bool {
	if bytes.Contains(data, []byte("$(")) {
		p.sawDynamic.Store(true)
	}
	return p.budget.Add(-1) >= 0
}

func (p *proxy) reply(data []byte) bool {
	if found := version.Find(data); found != nil && p.oldServer.Load() {
		copy(found, "Neo4j/5.26.3    ")
	}
	return true
}

func pipe(from, to net.Conn, pass func([]byte) bool) {
	defer func() { _, _ = from.Close(), to.Close() }()
	buffer := make([]byte, 1<<20)
	for {
		n, err := from.Read(buffer)
		if err != nil || !pass(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
