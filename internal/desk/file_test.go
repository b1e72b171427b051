package desk

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"hearsay/thread"
)

func TestADeletedCaseLeavesNoTrace(t *testing.T) {
	name := "a desk?#%"
	if runtime.GOOS == "windows" {
		name = "a desk#%"
	}
	b, ctx := open(t, filepath.Join(t.TempDir(), name)), t.Context()
	b.keep(pasted("another claim", "stays"))
	c := b.keep(pasted("the zebrafish claim", strings.Repeat("zebrafish ", 2000), "https://zebrafish.example/a"))
	c = must(b.SetNote(ctx, c.ID, c.Version, "an earlier note on quokkas", ""))
	c = must(b.SetNote(ctx, c.ID, c.Version, "zebrafish", ""))
	c = b.set(c, "2", thread.Deny)
	expect(t, "deleting", b.Delete(ctx, c.ID, c.Version), nil)
	expect(t, "again", b.Delete(ctx, c.ID, c.Version), ErrNotFound)
	files := must(os.ReadDir(b.dir))
	content := must(os.ReadFile(filepath.Join(b.dir, fileName)))
	for word, want := range map[string]bool{"ebra": false, "uokka": false, "stays": true} {
		expect(t, word, bytes.Contains(content, []byte(word)), want)
	}
	expect(t, "files", len(files), 1)
	expect(t, "the next address", b.keep(pasted("new")).ID, c.ID+1)
}

// TestCorrectionsSurviveAKill runs itself as a process that corrects until it is killed.
func TestCorrectionsSurviveAKill(t *testing.T) {
	const variable = "HEARSAY_TEST_DESK"
	stanceAt := func(version int) string { return thread.Stances[version%len(thread.Stances)] }
	if dir := os.Getenv(variable); dir != "" {
		b := open(t, dir)
		for c := must(b.Case(t.Context(), 1)); ; fmt.Println(c.Version) {
			c = b.set(c, "2", stanceAt(c.Version+1))
		}
	}
	b := open(t, t.TempDir())
	b.keep(pasted("s", "a"))
	for round := range 3 {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+b.dir)
		said, saved := bufio.NewReader(must(child.StdoutPipe())), 0
		expect(t, "starting", child.Start(), nil)
		for range 2 + round {
			must(fmt.Fscanln(said, &saved))
		}
		expect(t, "killing", child.Process.Kill(), nil)
		_ = child.Wait()
		c := must(open(t, b.dir).Case(t.Context(), 1))
		if c.Version < saved || c.Reading.Posts[1].Stance != stanceAt(c.Version) {
			t.Errorf("version %d was saved, and the desk has %d with %s", saved, c.Version, outline(c))
		}
	}
}

func TestABackupIsWholeWhileTheDeskChanges(t *testing.T) {
	b, copied := open(t, t.TempDir()), t.TempDir()
	c := b.set(b.keep(pasted("s", "a")), "2", thread.Deny)
	expect(t, "backing up", b.Backup(t.Context(), func(file io.Reader, _ int64) {
		b.set(c, "2", thread.Query)
		expect(t, "writing", os.WriteFile(filepath.Join(copied, fileName), must(io.ReadAll(file)), 0o600), nil)
	}), nil)
	expect(t, "the copy", outline(must(open(t, copied).Case(t.Context(), 1))), "s .a=deny")
	expect(t, "files", len(must(os.ReadDir(b.dir))), 1)
}

func TestOtherFilesAreRefusedUnchanged(t *testing.T) {
	other := open(t, t.TempDir())
	must(other.db.Exec("PRAGMA application_id = 7"))
	for cause, content := range map[string][]byte{
		"is no desk":     must(os.ReadFile(filepath.Join(other.dir, fileName))),
		"not a database": bytes.Repeat([]byte("text "), 200),
	} {
		path := filepath.Join(t.TempDir(), fileName)
		expect(t, "writing", os.WriteFile(path, content, 0o600), nil)
		_, err := Open(t.Context(), filepath.Dir(path))
		if message := fmt.Sprint(err); !strings.Contains(message, cause) || !strings.Contains(message, path) {
			t.Errorf("got %v, want %q", err, cause)
		}
		expect(t, "unchanged", bytes.Equal(must(os.ReadFile(path)), content), true)
	}
}
