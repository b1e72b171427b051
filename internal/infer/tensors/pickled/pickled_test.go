package pickled

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name + ".bin")
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestBothFormatsGiveTheNumbers(t *testing.T) {
	for _, format := range []string{"zip", "older"} {
		content := fixture(t, format)
		tensors, err := Read(content)
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{
			"plain": "[3 4] [0 1 2 3 4 5 6 7 8 9 10 11]", "turned": "[4 3] [0 4 8 1 5 9 2 6 10 3 7 11]",
			"row": "[4] [4 5 6 7]", "parameter": "[3 4] [1 2 3 4 5 6 7 8 9 10 11 12]", "scalar": "[] [7]", "empty": "[0] []",
		} {
			tensor := tensors[name]
			values := make([]float32, len(tensor.Data)/4)
			_, err := binary.Decode(tensor.Data, binary.LittleEndian, values)
			if got := fmt.Sprint(tensor.Shape, values); got != want || err != nil {
				t.Errorf("%s, %s: got %s, %v; want %s", format, name, got, err, want)
			}
			if tensor.Offset >= 0 && !bytes.HasPrefix(content[tensor.Offset:], tensor.Data) {
				t.Errorf("%s, %s: the numbers are not at their offset", format, name)
			}
		}
		if got := fmt.Sprint(tensors["half"].Type, tensors["brain"].Type, tensors["ids"].Type); got != "F16 BF16 I64" {
			t.Errorf("%s: the types are %s", format, got)
		}
	}
}

func TestCodeIsRefusedByName(t *testing.T) {
	if _, err := Read(fixture(t, "code")); !strings.Contains(fmt.Sprint(err), ".print") {
		t.Errorf("got %v", err)
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	for _, format := range []string{"zip", "older"} {
		content := fixture(t, format)
		for length := range content {
			if _, err := Read(content[:length]); err == nil {
				t.Fatalf("%s: the first %d bytes were accepted", format, length)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(fixture(f, "zip"))
	f.Add(fixture(f, "older"))
	f.Add(append(fixture(f, "older")[:15], "\x8e\x00\x00\x00\x00\x00\x10\x00\x00"...))
	f.Fuzz(checkSizes)
}

func TestAChangedByteGivesAnErrorOrWholeTensors(t *testing.T) {
	for _, format := range []string{"zip", "older"} {
		content := fixture(t, format)
		for at, original := range content {
			for _, content[at] = range []byte{0, 0x8e, 0xff, original + 1, original} {
				checkSizes(t, content)
			}
		}
	}
}

func checkSizes(t *testing.T, content []byte) {
	tensors, _ := Read(content)
	for name, tensor := range tensors {
		size := int(tensor.Type.Size())
		for _, length := range tensor.Shape {
			size *= length
		}
		if size != len(tensor.Data) {
			t.Fatalf("%s: %d bytes for the shape %v", name, len(tensor.Data), tensor.Shape)
		}
	}
}
