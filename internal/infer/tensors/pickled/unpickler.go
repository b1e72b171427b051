package pickled

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/types"
	"github.com/nlpodyssey/safetensors"
)

var storageTypes = map[string]safetensors.DType{
	"FloatStorage": safetensors.F32, "HalfStorage": safetensors.F16, "BFloat16Storage": safetensors.BF16,
	"DoubleStorage": safetensors.F64, "LongStorage": safetensors.I64, "IntStorage": safetensors.I32,
	"ShortStorage": safetensors.I16, "CharStorage": safetensors.I8, "ByteStorage": safetensors.U8,
	"BoolStorage": safetensors.BOOL,
}

type storage struct {
	key   string
	dtype safetensors.DType
}

// unpickler reads pickles one after another. Their values have no types but Python's, hence any.
type unpickler struct {
	*bytes.Reader
	types  map[string]safetensors.DType // of each storage met
	opcode byte                         // the last byte that was read singly
}

func newUnpickler(content []byte) *unpickler {
	return &unpickler{Reader: bytes.NewReader(content), types: map[string]safetensors.DType{}}
}

func (u *unpickler) ReadByte() (b byte, err error) {
	u.opcode, err = u.Reader.ReadByte()
	return u.opcode, err
}

// Read refuses a length past the end of the file, which the library would allocate.
func (u *unpickler) Read(into []byte) (int, error) {
	const beforeLengths = "BTX\x8b\x8d\x8e\x95\x96"
	n, err := u.Reader.Read(into)
	var length [8]byte
	copy(length[:], into[:n])
	isLength := strings.IndexByte(beforeLengths, u.opcode) >= 0 && (len(into) == 4 || len(into) == 8)
	if u.opcode = 0; isLength && binary.LittleEndian.Uint64(length[:]) > uint64(u.Len()) {
		return 0, errCutShort
	}
	return n, err
}

// load turns panics into errors: the library and the functions below trust a pickle to be well formed.
func (u *unpickler) load() (value any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is not a plain state dict: %v", cause)
		}
	}()
	machine := pickle.NewUnpickler(u)
	machine.FindClass = findClass
	machine.PersistentLoad = func(id any) (any, error) {
		fields := *id.(*types.Tuple) // "storage", its type, its key, and more
		s := storage{fields[2].(string), fields[1].(safetensors.DType)}
		u.types[s.key] = s.dtype
		return s, nil
	}
	return machine.Load()
}

type function func(arguments ...any) any

func (f function) Call(arguments ...any) (any, error) { return f(arguments...), nil }

func findClass(module, name string) (any, error) {
	if dtype, found := storageTypes[name]; found && module == "torch" {
		return dtype, nil
	}
	switch module + "." + name {
	case "torch._utils._rebuild_tensor", "torch._utils._rebuild_tensor_v2":
		return function(rebuildTensor), nil
	case "torch._utils._rebuild_parameter":
		return function(func(arguments ...any) any { return arguments[0] }), nil
	}
	return nil, fmt.Errorf("it asks for the code %q, and only plain tensors are read", module+"."+name)
}

func rebuildTensor(arguments ...any) any {
	sizes := func(tuple ...any) (all []int) {
		for _, size := range tuple {
			if all = append(all, size.(int)); size.(int) < 0 {
				panic("a size is negative")
			}
		}
		return all
	}
	v := view{
		storage: arguments[0].(storage), first: sizes(arguments[1])[0],
		shape: sizes(*arguments[2].(*types.Tuple)...), strides: sizes(*arguments[3].(*types.Tuple)...),
	}
	if len(v.shape) != len(v.strides) {
		panic("a shape and its strides differ in length")
	}
	return v
}

func (u *unpickler) stateDict() (map[string]view, error) {
	value, err := u.load()
	if err != nil {
		return nil, err
	}
	views := map[string]view{}
	add := func(key, value any) {
		name, isName := key.(string)
		if v, isTensor := value.(view); isName && isTensor {
			views[name] = v
		}
	}
	switch dict := value.(type) {
	case *types.OrderedDict:
		for key, entry := range dict.Map {
			add(key, entry.Value)
		}
	case *types.Dict:
		for _, entry := range *dict {
			add(entry.Key, entry.Value)
		}
	}
	if len(views) == 0 {
		return nil, errors.New("it is not a plain state dict: it names no tensor")
	}
	return views, nil
}

// keys reads the list of storages.
func (u *unpickler) keys() (keys []string, err error) {
	value, err := u.load()
	list, isList := value.(*types.List)
	if !isList {
		return nil, errors.Join(errors.New("it has no list of storages"), err)
	}
	for _, item := range *list {
		key, _ := item.(string)
		if _, found := u.types[key]; !found {
			return nil, fmt.Errorf("no tensor uses the storage %q", key)
		}
		keys = append(keys, key)
	}
	return keys, nil
}
