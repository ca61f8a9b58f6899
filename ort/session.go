//go:build (linux || darwin || windows) && (amd64 || arm64)

package ort

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/relata/relata/internal/onnx"
)

func init() { onnx.Linked = open }

// session is an onnx.Backend.
type session struct {
	*api
	handle handle
	// inputs and outputs are names, as C strings.
	inputs, outputs []handle
}

func open(m onnx.Model) (onnx.Backend, error) {
	a, err := load(m.Library)
	if err != nil {
		return nil, err
	}
	s := &session{api: a}
	if err := s.open(m); err != nil {
		return nil, errors.Join(fmt.Errorf("load %s: %w", m.File, err), s.Close())
	}
	return s, nil
}

func (s *session) open(m onnx.Model) error {
	path, err := cPath(m.File)
	if err != nil {
		return err
	}
	var options handle
	if err := s.check(s.createSessionOptions(&options)); err != nil {
		return err
	}
	defer s.releaseSessionOptions(options)
	err = s.check(
		s.setIntraOpNumThreads(options, int32(m.Threads)),
		s.addSessionConfigEntry(options, "session.intra_op.allow_spinning", "0"), // the ledger needs cores too
		s.disableMemPattern(options),                                             // it would keep a plan for every shape of batch
	)
	if err == nil {
		err = s.check(s.createSession(s.env, path, options, &s.handle))
	}
	if err == nil {
		s.inputs, err = s.names(s.inputCount, s.inputName)
	}
	if err == nil {
		s.outputs, err = s.names(s.outputCount, s.outputName)
	}
	return err
}

func (s *session) names(count func(handle, *int) handle, name func(handle, int, handle, *handle) handle) ([]handle, error) {
	var n int
	err := s.check(count(s.handle, &n))
	names := make([]handle, n)
	for i := range names {
		err = errors.Join(err, s.check(name(s.handle, i, s.allocator, &names[i])))
	}
	return names, err
}

func goString(text handle) string {
	n := 0
	for *(*byte)(unsafe.Add(text, n)) != 0 {
		n++
	}
	return string(unsafe.Slice((*byte)(text), n))
}

// Run copies tensors both ways, so the library holds no memory of Go's.
func (s *session) Run(inputs onnx.Tensors) (_ onnx.Tensors, err error) {
	in, out := make([]handle, len(s.inputs)), make([]handle, len(s.outputs))
	defer func() {
		for _, value := range slices.Concat(in, out) {
			s.releaseValue(value) // nil is allowed
		}
	}()
	for i, name := range s.inputs {
		tensor, ok := inputs[goString(name)]
		if !ok {
			return nil, fmt.Errorf("it wants the input %q, which Relata does not give", goString(name))
		}
		if err := s.write(&in[i], tensor); err != nil {
			return nil, err
		}
	}
	err = s.check(s.run(s.handle, nil, unsafe.SliceData(s.inputs), unsafe.SliceData(in), len(in),
		unsafe.SliceData(s.outputs), len(out), unsafe.SliceData(out)))
	outputs := onnx.Tensors{}
	for i := 0; i < len(out) && err == nil; i++ {
		outputs[goString(s.outputs[i])], err = s.read(out[i])
	}
	return outputs, err
}

// write makes a value of int64, as all inputs are.
func (s *session) write(value *handle, t onnx.Tensor) error {
	if err := s.check(s.createTensor(s.allocator, unsafe.SliceData(t.Shape), len(t.Shape), elementInt64, value)); err != nil {
		return err
	}
	var data unsafe.Pointer
	if err := s.check(s.getTensorMutableData(*value, &data)); err != nil {
		return err
	}
	copy(unsafe.Slice((*int64)(data), size(t.Shape)), t.Ints)
	return nil
}

// read gives only the shape of a tensor that is neither float32 nor int64.
func (s *session) read(value handle) (t onnx.Tensor, err error) {
	var (
		info, data handle
		element    int32
		axes       int
	)
	if err := s.check(s.getTensorTypeAndShape(value, &info)); err != nil {
		return t, err
	}
	defer s.releaseTypeAndShape(info)
	err = s.check(s.getTensorElementType(info, &element), s.getDimensionsCount(info, &axes),
		s.getTensorMutableData(value, &data))
	if t.Shape = make([]int64, axes); err == nil {
		err = s.check(s.getDimensions(info, unsafe.SliceData(t.Shape), axes))
	}
	switch {
	case err != nil:
	case element == elementFloat:
		t.Floats = slices.Clone(unsafe.Slice((*float32)(data), size(t.Shape)))
	case element == elementInt64:
		t.Ints = slices.Clone(unsafe.Slice((*int64)(data), size(t.Shape)))
	}
	return t, err
}

func size(shape []int64) int64 {
	n := int64(1)
	for _, length := range shape {
		n *= length
	}
	return n
}

func (s *session) Close() (err error) {
	for _, name := range slices.Concat(s.inputs, s.outputs) {
		err = errors.Join(err, s.check(s.allocatorFree(s.allocator, name)))
	}
	s.releaseSession(s.handle)
	return err
}
