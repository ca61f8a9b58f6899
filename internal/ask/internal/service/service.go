// Package service calls the outside servers that programs can use.
package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	userAgent      = "Relata (https://github.com/relata/relata)"
	requestTimeout = 20 * time.Second
	maxReplyBytes  = 8 << 20
)

// ErrForbidden is a server's refusal.
var ErrForbidden = errors.New("the server answered 403 Forbidden")

// Search calls the /search route, which Nominatim and SearXNG both have. Its errors leave out the address, which may
// hold a key.
func Search(ctx context.Context, client *http.Client, base string, query url.Values, reply any) error {
	address, err := url.Parse(base)
	if err != nil || address.Host == "" {
		return errors.New("its address is not a URL such as http://localhost:8080")
	}
	address.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), "/search") + "/search"
	for name, values := range address.Query() {
		query[name] = values
	}
	address.RawQuery = query.Encode()

	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return withoutAddress(err)
	}
	request.Header.Set("User-Agent", userAgent)
	// SearXNG redirects a query that starts with "!!" to a site of the query's choosing.
	direct := *cmp.Or(client, http.DefaultClient)
	direct.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := direct.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	defer func() { _ = response.Body.Close() }()
	switch status := response.StatusCode; {
	case status == http.StatusForbidden:
		return ErrForbidden
	case status/100 == 3:
		return fmt.Errorf("the server answered %s, and redirects are not followed; check its address", response.Status)
	case status != http.StatusOK:
		return fmt.Errorf("the server answered %s", response.Status)
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(reply); err != nil {
		return fmt.Errorf("the reply is not the expected JSON (%w); check the server's address", err)
	}
	return nil
}

func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
