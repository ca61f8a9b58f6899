package onnx

import (
	"errors"
	"fmt"
	"io"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/relata/relata/internal/hint"
)

// helperName is the program in cmd that holds one model for its parent, and talks net/rpc on standard input and output.
const helperName = "relata-onnx"

// service is the name of the protocol. A change to Model or Tensors needs a new one.
const service = "ONNX1"

// findHelper looks beside this program, and then on PATH.
func findHelper() (string, error) {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if beside, missing := exec.LookPath(filepath.Join(filepath.Dir(self), helperName)); err == nil && missing == nil {
		return beside, nil
	}
	program, err := exec.LookPath(helperName)
	if err != nil {
		return "", hint.Add(fmt.Errorf("this program runs ONNX Runtime through %s, which is neither beside it nor on PATH", helperName),
			"it comes with Relata's release for Linux, and `go install ./cmd/%s` builds it", helperName)
	}
	return program, nil
}

// helper is a Backend in another process.
type helper struct {
	process *exec.Cmd
	client  *rpc.Client
}

type pipes struct {
	io.Reader
	io.WriteCloser
}

func startHelper(program string, m Model) (Backend, error) {
	process := exec.Command(program, service)
	process.Stderr = os.Stderr
	requests, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("%w; on Linux, %s and ONNX Runtime need glibc 2.28 or later", err, helperName)
	}
	h := &helper{process, rpc.NewClient(pipes{replies, requests})}
	if err := h.call("Open", m, new(bool)); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *helper) call(method string, request, reply any) error {
	err := h.client.Call(service+"."+method, request, reply)
	if _, answered := errors.AsType[rpc.ServerError](err); err != nil && !answered {
		return fmt.Errorf("%s has stopped: %w", helperName, err)
	}
	return err
}

func (h *helper) Run(inputs Tensors) (outputs Tensors, err error) {
	err = h.call("Run", inputs, &outputs)
	return outputs, err
}

// Close ends the helper's input, as this process's death would, and so the helper.
func (h *helper) Close() error {
	_ = h.client.Close() // if it has died, Wait says how
	if err := h.process.Wait(); err != nil {
		return fmt.Errorf("%s: %w", helperName, err)
	}
	return nil
}

// Serve is the helper's side. It is given the program's arguments, and returns when its input ends.
func Serve(arguments []string, in io.Reader, out io.WriteCloser) error {
	if len(arguments) != 1 || arguments[0] != service {
		return errors.New("this program runs ONNX Runtime for the relata of the same release, which starts it when needed")
	} else if Linked == nil {
		return errors.New("this build cannot load ONNX Runtime")
	}
	server := rpc.NewServer()
	if err := server.RegisterName(service, new(host)); err != nil {
		return err
	}
	server.ServeConn(pipes{in, out})
	return nil
}

// host is the helper's model. Its parent waits for Open before it calls Run.
type host struct{ backend Backend }

func (h *host) Open(m Model, _ *bool) (err error) {
	h.backend, err = Linked(m)
	return err
}

func (h *host) Run(inputs Tensors, outputs *Tensors) (err error) {
	*outputs, err = h.backend.Run(inputs)
	return err
}
