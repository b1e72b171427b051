package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"hearsay/internal/config"
	"hearsay/internal/model"
	"hearsay/internal/rundir"
	"hearsay/internal/tiny"
)

// asPipeline makes the test binary act as the command, for tests that need a process to kill.
const asPipeline = "HEARSAY_TEST_AS_PIPELINE"

func TestMain(m *testing.M) {
	if os.Getenv(asPipeline) != "" {
		main()
	}
	// No test may download, and packages are tested side by side on few cores.
	os.Setenv("HF_HUB_OFFLINE", "1")
	os.Setenv("OMP_NUM_THREADS", "1")
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bagB is subtask B without the shipped stances, whose backbone is a download.
const bagB = "--task B --set stances=bag"

// words splits a command line at blanks. Temporary paths have none.
func words(format string, values ...any) []string {
	return strings.Fields(fmt.Sprintf(format, values...))
}

// skipForLibtorch ends a test where the build without libtorch has refused it.
func skipForLibtorch(t *testing.T, said string) {
	t.Helper()
	if model.Libtorch == nil && strings.Contains(said, model.ErrNeedsLibtorch.Error()) {
		t.Skip("skipped: it needs -tags libtorch")
	}
}

func succeed(t *testing.T, format string, values ...any) (stdout, stderr string) {
	t.Helper()
	var out, errors bytes.Buffer
	if code := execute(t.Context(), words(format, values...), &out, &errors); code != 0 {
		skipForLibtorch(t, errors.String())
		t.Fatalf("%v: exit %d: %s", words(format, values...), code, &errors)
	}
	return out.String(), errors.String()
}

// fail expects a non-zero exit, and a last line that names the cause.
func fail(t *testing.T, cause, format string, values ...any) {
	t.Helper()
	var out, errors bytes.Buffer
	code := execute(t.Context(), words(format, values...), &out, &errors)
	lines := strings.Split(strings.TrimSpace(errors.String()), "\n")
	if last := lines[len(lines)-1]; code == 0 || !strings.HasPrefix(last, "pipeline: ") || !strings.Contains(last, cause) {
		skipForLibtorch(t, last)
		t.Errorf("%v: exit %d with %q, want %q", words(format, values...), code, &errors, cause)
	}
}

func process(t *testing.T, arguments []string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), must(os.Executable()), arguments...)
	command.Env = append(os.Environ(), asPipeline+"=1")
	return command
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return value
}

func text(dir, name string) string { return string(must(os.ReadFile(filepath.Join(dir, name)))) }

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.2000s", part, text)
		}
	}
}

// besideBackbone moves to a new folder, in which stored runs find their backbone.
func besideBackbone(t *testing.T) {
	t.Helper()
	backbone := tiny.Backbone(t, "roberta")
	t.Chdir(t.TempDir())
	if err := os.CopyFS("backbone", os.DirFS(backbone)); err != nil {
		t.Fatal(err)
	}
}

// train runs on the sample with a tiny backbone, and returns the folder and its figures.
func train(t *testing.T, kind, flags string) (string, model.Metrics) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "run")
	succeed(
		t, "run --data sample --out %s --set backbone=%s --set epochs=1 --set width=16 %s", out, tiny.Backbone(t, kind),
		flags,
	)
	return out, must(model.ReadMetrics(rundir.At(out)))
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range commands() {
		help, _ := succeed(t, "%s --help", command.Name())
		contains(t, help, "Examples:", "pipeline "+command.Name())
	}
	version, _ := succeed(t, "version")
	contains(t, version, "libtorch", "device", "precision")
	completions, _ := succeed(t, "__complete run --recipe bl")
	contains(t, completions, "blcu")
	listed, _ := succeed(t, "recipes")
	contains(t, listed, config.Names()...)
}
