// Package serve is `relata serve`: a versioned JSON API over a Workspace, and the page that uses it.
package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/relata/relata"
)

const prefix = "/api/v1"

// Options say who may use a server, and for what.
type Options struct {
	// Token, if set, must come with every API request as a bearer token.
	Token string
	// Hosts are the names, besides localhost, that the server may be reached by.
	Hosts []string
	// ReadOnly refuses every request that would change the workspace.
	ReadOnly bool
	// MaxUpload is the most bytes in one upload; 0 means DefaultMaxUpload.
	MaxUpload int64
	// Version is the program's, for the health route.
	Version string
	// Log, if set, is told of failures that are not the client's fault.
	Log func(message string)
}

// DefaultMaxUpload is the default of Options.MaxUpload.
const DefaultMaxUpload = 256 << 20

// Server is an http.Handler. Close it before its workspace.
type Server struct {
	workspace *relata.Workspace
	options   Options
	mux       *http.ServeMux
	api       huma.API
	jobs      *jobs
	maps      maps
	// writing lets this server's runs take turns, since the workspace refuses a second one.
	writing chan struct{}
	// saving keeps a program's name free between the check and the save.
	saving sync.Mutex
}

// New returns a server for a workspace.
func New(workspace *relata.Workspace, options Options) *Server {
	options.MaxUpload = cmp.Or(options.MaxUpload, DefaultMaxUpload)
	s := &Server{workspace: workspace, options: options, mux: http.NewServeMux(), writing: make(chan struct{}, 1)}
	s.jobs = s.openJobs()

	settings := huma.DefaultConfig("Relata", "1")
	settings.Info.Description = "A knowledge graph in which every fact shows the words it came from."
	// Huma's own pages load scripts from a CDN, and its links add fields to every body.
	settings.DocsPath, settings.SchemasPath, settings.OpenAPIPath, settings.CreateHooks = "", "", "", nil
	settings.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	if options.Token != "" {
		settings.Security = []map[string][]string{{"token": {}}}
	}
	s.api = humago.New(s.mux, settings)
	s.graphRoutes()
	s.documentRoutes()
	s.reviewRoutes()
	s.questionRoutes()
	s.themeRoutes()
	s.runRoutes()
	s.fileRoutes()
	s.programRoutes()

	document, _ := json.Marshal(s.api.OpenAPI()) // the routes are fixed, and the tests read it
	s.mux.HandleFunc("GET "+documentPath, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(document) // fails only if the client has gone
	})
	s.mux.HandleFunc("GET /api/", func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusNotFound, "there is no such GET route; "+documentPath+" lists the routes")
	})
	s.mux.HandleFunc("GET /maps/{id}", s.serveMap)
	s.mux.Handle("GET /", page())
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.admit(w, r) {
		s.mux.ServeHTTP(w, r)
	}
}

// Close cancels a running job and waits until what it has read is saved.
func (s *Server) Close() { s.jobs.close() }

// ErrExposed means that an address can be reached from other machines, and that there is no token.
var ErrExposed = errors.New("can be reached from other machines, so it needs a token")

// Listen opens an address: one on loopback or, with a token, any.
func Listen(address, token string) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	if token == "" && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("%s %w", address, ErrExposed)
	}
	return net.Listen("tcp", resolved.String())
}

// Serve answers on a listener until the context ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer s.Close()
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		// Browsers open connections ahead of need, and may never use them.
		return server.Close()
	}
	return nil
}
