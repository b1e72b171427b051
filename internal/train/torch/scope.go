//go:build libtorch

// Package torch is the only importer of gotch. It gives tensors an owner, turns
// libtorch's failures into errors, and chooses device and precision.
package torch

import (
	"fmt"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/sugarme/gotch/libtch"

	"hearsay/internal/infer/tensors"
	"hearsay/internal/train/torch/native"
)

// Scope owns every tensor made through it and frees them when it ends. Its
// methods return no errors: a failure ends the scope and comes out of Run.
type Scope struct {
	backend  Backend
	training bool
	owned    []Tensor
}

// failure is the panic that carries an error to the scope's edge.
type failure struct{ err error }

// Run does work in a new scope, with no gradients and no dropout. Calls from
// many goroutines take turns, unless OneCore is set; work must not call Run itself: see Within.
func (b Backend) Run(work func(*Scope)) error { return b.run(false, work) }

// Train is Run with gradients and dropout, whose random numbers follow from seed.
func (b Backend) Train(seed uint64, work func(*Scope)) error {
	return b.run(true, func(s *Scope) {
		s.Check(native.Seed(seed))
		work(s)
	})
}

func (b Backend) run(training bool, work func(*Scope)) error {
	done := make(chan error)
	b.engine() <- func() { done <- (&Scope{backend: b, training: training}).do(work) }
	return <-done
}

func (s *Scope) do(work func(*Scope)) (err error) {
	defer s.free()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.err
		default:
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	libtch.AtGradSetEnabled(int(flag(s.training)))
	work(s)
	return nil
}

// Nested frees all that work makes as soon as it returns.
func (s *Scope) Nested(work func(*Scope)) {
	inner := &Scope{backend: s.backend, training: s.training}
	defer inner.free()
	work(inner)
}

// Within is Nested for work whose result is to stay.
func (s *Scope) Within(work func(*Scope) Tensor) (result Tensor) {
	s.Nested(func(inner *Scope) { result = s.Adopt(work(inner)) })
	return result
}

// Adopt lets a tensor of another scope live as long as this one.
func (s *Scope) Adopt(t Tensor) Tensor { return s.own(libtch.AtShallowClone(t.handle)) }

// Check ends the scope with err, unless that is nil.
func (s *Scope) Check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Training reports whether the scope records gradients and applies dropout.
func (s *Scope) Training() bool { return s.training }

func (s *Scope) checkTorch() {
	if err := native.Failure(unsafe.Pointer(libtch.GetAndResetLastErr())); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // a C++ backtrace follows
		s.Check(fmt.Errorf("libtorch: %s", cause))
	}
}

func (s *Scope) own(handle libtch.Ctensor) Tensor {
	s.checkTorch()
	s.owned = append(s.owned, Tensor{handle})
	return Tensor{handle}
}

// call runs one of gotch's wrappers, which write their result through a pointer.
func (s *Scope) call(wrapper func(out *libtch.Ctensor)) Tensor {
	var out libtch.Ctensor
	wrapper(&out)
	return s.own(out)
}

func (s *Scope) callNative(wrapper func(out *native.Tensor) error) Tensor {
	var out native.Tensor
	s.Check(wrapper(&out))
	return s.own(libtch.Ctensor(out))
}

func (s *Scope) free() {
	for _, t := range s.owned {
		libtch.AtFree(t.handle)
	}
	s.owned = nil
}

// Keeper owns tensors that outlive a scope, such as a model's weights.
type Keeper struct {
	scope  Scope
	tables []*tensors.Table
	inner  []*Keeper // closed with this one
}

// Keep returns t under the keeper's ownership.
func (k *Keeper) Keep(t Tensor) Tensor { return k.scope.Adopt(t) }

// Close frees the tensors. No scope may be using them.
func (k *Keeper) Close() {
	k.scope.free()
	for _, table := range k.tables {
		table.Close()
	}
	for _, inner := range k.inner {
		inner.Close()
	}
	k.tables, k.inner = nil, nil
}

func flag(set bool) int32 {
	if set {
		return 1
	}
	return 0
}
