//go:build (linux || darwin || windows) && (amd64 || arm64)

package ort

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// apiVersion is that of ONNX Runtime 1.17. Later libraries keep every function in its place.
const apiVersion = 17

// Values of the C API's enums.
const (
	logFatal     = 4
	elementFloat = 1
	elementInt64 = 7
)

// handle points to something of the library's. As a status, nil means success.
type handle = unsafe.Pointer

// api is the part of the C struct OrtApi that is used, and what a process needs one of.
type api struct {
	env, allocator handle

	getErrorMessage                func(status handle) string
	createEnv                      func(level int32, name string, env *handle) handle
	disableTelemetryEvents         func(env handle) handle
	createSession                  func(env handle, path unsafe.Pointer, options handle, session *handle) handle
	run                            func(session, options handle, inNames, in *handle, ins int, outNames *handle, outs int, out *handle) handle
	createSessionOptions           func(options *handle) handle
	disableMemPattern              func(options handle) handle
	setIntraOpNumThreads           func(options handle, threads int32) handle
	inputCount, outputCount        func(session handle, count *int) handle
	inputName, outputName          func(session handle, index int, allocator handle, name *handle) handle
	createTensor                   func(allocator handle, shape *int64, axes int, element int32, value *handle) handle
	getTensorMutableData           func(value handle, data *unsafe.Pointer) handle
	getTensorElementType           func(info handle, element *int32) handle
	getDimensionsCount             func(info handle, axes *int) handle
	getDimensions                  func(info handle, shape *int64, axes int) handle
	getTensorTypeAndShape          func(value handle, info *handle) handle
	allocatorFree                  func(allocator, memory handle) handle
	getAllocatorWithDefaultOptions func(allocator *handle) handle
	addSessionConfigEntry          func(options handle, key, value string) handle

	releaseStatus, releaseSession, releaseValue, releaseTypeAndShape, releaseSessionOptions func(handle)
}

// places gives each function's position in OrtApi, as onnxruntime_c_api.h declares it.
func (a *api) places() map[int]any {
	return map[int]any{
		2: &a.getErrorMessage, 3: &a.createEnv, 6: &a.disableTelemetryEvents, 7: &a.createSession, 9: &a.run,
		10: &a.createSessionOptions, 17: &a.disableMemPattern, 24: &a.setIntraOpNumThreads,
		30: &a.inputCount, 31: &a.outputCount, 36: &a.inputName, 37: &a.outputName,
		48: &a.createTensor, 51: &a.getTensorMutableData, 60: &a.getTensorElementType, 61: &a.getDimensionsCount,
		62: &a.getDimensions, 65: &a.getTensorTypeAndShape, 76: &a.allocatorFree, 78: &a.getAllocatorWithDefaultOptions,
		93: &a.releaseStatus, 95: &a.releaseSession, 96: &a.releaseValue, 99: &a.releaseTypeAndShape,
		100: &a.releaseSessionOptions, 130: &a.addSessionConfigEntry,
	}
}

// loaded holds the libraries by path. None is ever unloaded.
var loaded = struct {
	sync.Mutex
	byPath map[string]*api
}{byPath: map[string]*api{}}

func load(path string) (_ *api, err error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.byPath[path] == nil {
		if loaded.byPath[path], err = bind(path); err != nil {
			return nil, fmt.Errorf("load ONNX Runtime from %s: %w", path, err)
		}
	}
	return loaded.byPath[path], nil
}

func bind(path string) (*api, error) {
	// Some releases report to their makers as they start, which is before they can be asked not to.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return nil, err
	}
	entry, err := symbol(path, "OrtGetApiBase")
	if err != nil {
		return nil, err
	}
	var (
		base   func() *struct{ getAPI uintptr }
		getAPI func(version uint32) *uintptr
	)
	purego.RegisterFunc(&base, entry)
	purego.RegisterFunc(&getAPI, base().getAPI)
	table := getAPI(apiVersion)
	if table == nil {
		return nil, fmt.Errorf("it is older than 1.%d", apiVersion)
	}
	a := new(api)
	for place, function := range a.places() {
		purego.RegisterFunc(function, unsafe.Slice(table, place+1)[place])
	}
	// Errors come back as statuses, so the library's own log would only say them twice.
	if err := a.check(a.createEnv(logFatal, "relata", &a.env)); err != nil {
		return nil, err
	}
	if err := a.check(a.disableTelemetryEvents(a.env), a.getAllocatorWithDefaultOptions(&a.allocator)); err != nil {
		return nil, err
	}
	return a, nil
}

// check turns statuses into an error, and frees them.
func (a *api) check(statuses ...handle) (err error) {
	for _, status := range statuses {
		if status != nil {
			err = errors.Join(err, errors.New(a.getErrorMessage(status)))
			a.releaseStatus(status)
		}
	}
	return err
}
