package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// inventedWheel makes empty libraries that lie and link as those of PyTorch's CUDA wheel do, and a program
// that uses them. Their versions are no real ones, so that a CUDA on the machine cannot stand in for them.
const inventedWheel = `
mkdir -p torch/lib nvidia/all/lib nvidia_all-1.dist-info/licenses driver bin docs sweeps
touch README.md CHANGELOG.md nvidia_all-1.dist-info/licenses/License.txt
link() { cc -Wl,--no-as-needed,--allow-shlib-undefined,-rpath-link,driver "$@"; }
library() { link -shared -Wl,-soname,"${1##*/}",-rpath,'$ORIGIN/../../nvidia/all/lib:$ORIGIN' -o "$@" empty.o; }
cc -c -x c /dev/null -o empty.o
n=nvidia/all/lib t=torch/lib
for name in cudnn cudnn_ops nvrtc nvrtc-builtins cusolver nvblas; do library $n/lib$name.so.99; done
library driver/libcuda.so.1
library $t/libtorch_cuda.so $n/libcudnn.so.99 $n/libnvrtc.so.99
library $t/libtorch_cuda_linalg.so $n/libcusolver.so.99
library $t/libcaffe2_nvrtc.so driver/libcuda.so.1
library $t/libtorch.so $t/libtorch_cuda.so
echo 'int main() {}' | link -o bin/pipeline -Wl,-rpath,'$ORIGIN/../lib/hearsay':"$PWD/$t" $t/libtorch.so -x c -
rm -r driver
`

// shell runs a script in a folder, with $ROOT the project's.
func shell(t *testing.T, dir, script string) (string, error) {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Go repeats a cached test only if a file changes that the test itself has looked at.
	for _, name := range []string{"Makefile", "tools/dist/bundle.sh", "tools/libtorch/needs.sh"} {
		if _, err := os.Stat(filepath.Join(root, name)); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "ROOT=" + root}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func mustShell(t *testing.T, dir, script string) string {
	t.Helper()
	out, err := shell(t, dir, script)
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

func TestMakeNamesMissingLibrariesBeforeCompiling(t *testing.T) {
	const toolchain = `make -s -C "$ROOT" toolchain CUDA=1 LIBTORCH="$PWD/torch" CACHE="$PWD/cache"`
	wheel := t.TempDir()
	mustShell(t, wheel, inventedWheel)
	for _, c := range []struct {
		name, change string
		want         []string // of the error; none for a success
	}{
		{"all but the driver", ":", nil},
		{"the zip", "rm -r nvidia", []string{"libcudnn.so.99", "libnvrtc.so.99", "pip install", " nvidia_cudnn_cu13==9."}},
		{"one that is opened late", "rm nvidia/all/lib/libcusolver.so.99", []string{"libcusolver.so.99"}},
		{"the user's own", `mv nvidia own; export LD_LIBRARY_PATH="$PWD/own/all/lib"`, nil},
		{"no CUDA", "rm torch/lib/libtorch_cuda.so", []string{"has no lib/libtorch_cuda.so"}},
		{"a cut-off file", ": > torch/lib/libtorch.so", []string{"not a dynamic executable"}},
	} {
		out, err := shell(t, t.TempDir(), "cp -R '"+wheel+"'/. .; "+c.change+"; "+toolchain)
		if (err == nil) != (c.want == nil) || (err == nil && out != "") || strings.Contains(out, "libcuda.so") {
			t.Errorf("%s: error %v, and\n%s", c.name, err, out)
		}
		for _, want := range c.want {
			if !strings.Contains(out, want) {
				t.Errorf("%s: no %q in\n%s", c.name, want, out)
			}
		}
	}
}

func TestBundleCarriesOrNamesEachLibrary(t *testing.T) {
	const bundle = `"$ROOT/tools/dist/bundle.sh" "$PWD/torch" `
	dir := t.TempDir()
	mustShell(t, dir, inventedWheel+bundle+`whole; mv nvidia own; LD_LIBRARY_PATH="$PWD/own/all/lib" `+bundle+"bare")
	if out, err := shell(t, dir, bundle+"broken"); err == nil {
		t.Errorf("bundled without NVIDIA's libraries:\n%s", out)
	}
	mustShell(t, dir, "rm -r torch own; whole/bin/pipeline; test -e whole/share/doc/hearsay/licenses/nvidia_all-1/*.txt")

	nvidia := "libcudnn.so.99 libcudnn_ops.so.99 libcusolver.so.99 libnvrtc-builtins.so.99 libnvrtc.so.99"
	torch := " libtorch.so libtorch_cuda.so libtorch_cuda_linalg.so"
	for script, want := range map[string]string{
		"ls whole/lib/hearsay":                                 "libcaffe2_nvrtc.so " + nvidia + torch,
		"ls bare/lib/hearsay":                                  "libcaffe2_nvrtc.so" + torch,
		"grep 99 bare/share/doc/hearsay/system-libraries.txt":  nvidia,
		"grep cu whole/share/doc/hearsay/system-libraries.txt": "libcuda.so.1 (NVIDIA's driver, to use a GPU)",
	} {
		if got := strings.Join(strings.Fields(mustShell(t, dir, script)), " "); got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}
