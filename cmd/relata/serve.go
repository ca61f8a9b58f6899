package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/relata/relata"
	"github.com/relata/relata/internal/serve"
)

func (a *app) serve() *cobra.Command {
	var (
		address   string
		maxUpload int32
		options   serve.Options
	)
	command := a.command("serve", "Serve the page for exploring, reviewing and asking, and the JSON API", cobra.NoArgs,
		func(ctx context.Context, w *relata.Workspace, _ []string) error {
			options.Token = strings.TrimSpace(os.Getenv("RELATA_TOKEN"))
			host, _, err := net.SplitHostPort(address)
			switch {
			case err != nil:
				return usagef("--addr %q is not HOST:PORT, such as %s", address, defaultAddress)
			case maxUpload < 1:
				return usagef("--max-upload takes a number of MiB above 0")
			case strings.ContainsFunc(options.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
				return usagef(
					"RELATA_TOKEN goes in a header, so it can hold only ASCII letters, digits and punctuation",
				)
			}
			for _, name := range options.Hosts {
				if name == "" || strings.ContainsAny(name, "/*") {
					return usagef("--allow-host %q is not a host's name, such as graph.example.org", name)
				}
			}
			listener, err := serve.Listen(address, options.Token)
			if errors.Is(err, serve.ErrExposed) {
				return usagef("%w; set RELATA_TOKEN, for example to the output of `openssl rand -hex 24`", err)
			} else if err != nil {
				return fmt.Errorf("%w; choose another address with --addr", err)
			}
			if host != "" {
				options.Hosts = append(options.Hosts, host)
			}
			options.MaxUpload, options.Version = int64(maxUpload)<<20, buildVersion()
			options.Log = func(message string) { a.warn("%s", message) }
			a.announce(listener.Addr().(*net.TCPAddr))
			return serve.New(w, options).Serve(ctx, listener)
		})
	command.Example = "  relata serve\n" +
		"  RELATA_TOKEN=… relata serve --addr 0.0.0.0:7420 --allow-host graph.example.org --read-only"
	f := command.Flags()
	f.StringVar(&address, "addr", defaultAddress, "listen on `HOST:PORT`; any host but loopback needs $RELATA_TOKEN")
	f.StringArrayVar(&options.Hosts, "allow-host", nil, "another `name` that the server is reached by; may be repeated")
	f.BoolVar(&options.ReadOnly, "read-only", false, "refuse decisions, uploads and every other change")
	f.Int32Var(&maxUpload, "max-upload", serve.DefaultMaxUpload>>20, "the most `MiB` in one upload")
	a.readerFlag(f)
	a.extractFlags(f)
	a.encodingFlag(f)
	return command
}

const defaultAddress = "127.0.0.1:7420"

// announce prints the address to open, which with port 0 is the only way to learn it.
func (a *app) announce(address *net.TCPAddr) {
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "localhost"
	}
	url := "http://" + net.JoinHostPort(host, strconv.Itoa(address.Port))
	if a.json {
		_, _ = fmt.Fprintf(a.out, "{\"url\":%q}\n", url) // serving goes on without a reader
	}
	a.say("Relata is at %s, and its API at %[1]s/api/v1/openapi.json. Ctrl-C stops.", url)
}
