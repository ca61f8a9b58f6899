package serve

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/relata/relata/internal/hint"
)

// The API routes that need no token. They tell nothing of the graph.
const (
	healthPath   = prefix + "/health"
	documentPath = prefix + "/openapi.json"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// admit sets the headers of every reply, and refuses a request that is not from the server's own users.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) bool {
	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Referrer-Policy", "strict-origin")
	h.Set("Cache-Control", "no-store")

	api := strings.HasPrefix(r.URL.Path, "/api/")
	private := api && r.URL.Path != healthPath && r.URL.Path != documentPath
	switch {
	case !s.knownHost(r.Host):
		refuse(w, http.StatusForbidden,
			fmt.Sprintf("this server is not %q", r.Host)+hint.Of("start it with --allow-host to use that name"))
	case !s.ownOrigin(r) || private && fromAnotherSite(r):
		refuse(w, http.StatusForbidden, "requests from other sites are refused")
	case private && !s.authorised(r):
		h.Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "this server needs its token"+
			hint.Of("send its RELATA_TOKEN in the header `Authorization: Bearer …`"))
	default:
		return true
	}
	return false
}

// knownHost stops DNS rebinding: a stranger's name for this address would make their page same-origin with the API.
func (s *Server) knownHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	if address, err := netip.ParseAddr(name); err == nil && (address.IsLoopback() || s.options.Token != "") {
		return true
	}
	return strings.EqualFold(name, "localhost") || s.allowed(name)
}

func (s *Server) allowed(name string) bool {
	return slices.ContainsFunc(s.options.Hosts, func(host string) bool {
		return strings.EqualFold(name, (&url.URL{Host: host}).Hostname())
	})
}

// ownOrigin also takes an allowed name beside another Host, as it comes through a proxy that rewrites the header.
func (s *Server) ownOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" {
		return false
	}
	proxied := !strings.EqualFold(u.Hostname(), (&url.URL{Host: r.Host}).Hostname())
	return strings.EqualFold(u.Host, r.Host) || proxied && s.allowed(u.Hostname())
}

// fromAnotherSite catches the requests for which browsers send no Origin, such as an image's.
func fromAnotherSite(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return site == "cross-site" || site == "same-site"
}

func (s *Server) authorised(r *http.Request) bool {
	if s.options.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(s.options.Token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// refuse writes an error in the shape that the API's routes use.
func refuse(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, detail)) // fails only if the client has gone
}
