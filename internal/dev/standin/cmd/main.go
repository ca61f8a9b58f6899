// Command standin serves the stand-in model on loopback.
package main

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/relata/relata/internal/dev/standin"
	"github.com/relata/relata/internal/load"
)

func main() {
	gold := flag.String("gold", "", "the samples `file` to answer from")
	port := flag.Int("port", 0, "the port on 127.0.0.1; 0 picks a free one")
	latency := flag.Duration("latency", 0, "a delay for each reply, such as 200ms")
	flag.Parse()
	if *gold == "" || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "usage: standin --gold FILE --port N [--latency 200ms]")
		os.Exit(2)
	}
	if err := serve(*gold, *port, *latency); err != nil {
		fmt.Fprintln(os.Stderr, "standin:", err)
		os.Exit(1)
	}
}

func serve(gold string, port int, latency time.Duration) error {
	samples, err := load.Samples(gold)
	if err != nil {
		return err
	}
	model := standin.New(samples)
	model.Latency = latency
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return err
	}
	fmt.Printf("export OPENAI_BASE_URL=http://%s/v1 OPENAI_API_KEY=standin RELATA_MODEL=standin\n", listener.Addr())
	return (&http.Server{Handler: model, ReadHeaderTimeout: time.Minute}).Serve(listener)
}
