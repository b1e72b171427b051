// Package atomicfile makes a file appear whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"
)

// Write leaves the file that was at path in place if anything fails. Until it is done,
// the new one is named with a dot, its own name and some random letters.
func Write(path string, write func(io.Writer) error) error {
	const longestStem = 200 // of the 255 bytes that a name may have
	folder, name := filepath.Split(path)
	pending := fmt.Sprintf("%s.%s%.10s", folder, strings.ToValidUTF8(name[:min(len(name), longestStem)], ""), rand.Text())
	file, err := os.OpenFile(pending, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	defer os.Remove(pending) // only a failure leaves it
	defer file.Close()
	buffered := bufio.NewWriter(file)
	if err := write(buffered); err != nil {
		return err
	}
	if err = errors.Join(buffered.Flush(), file.Sync(), file.Close()); err == nil {
		err = Rename(pending, path)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// Bytes is Write for content that is at hand.
func Bytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Rename waits up to two seconds on Windows, which cannot move a file while a reader or a virus scanner has it open.
func Rename(from, to string) error { return robustio.Rename(from, to) }

// CheckFolder tells, before any long work, why no file can be made in a folder.
func CheckFolder(folder string) error {
	file, err := os.CreateTemp(folder, ".hearsay")
	if err != nil {
		return errors.Unwrap(err) // the name of the trial would only confuse
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}
