package download

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"hearsay/internal/atomicfile"
	"hearsay/internal/progress"
)

// ErrChecksum is wrapped for a file with the wrong content.
var ErrChecksum = errors.New("its content does not match its checksum")

// errCutOff marks a failure after which it is worth asking for the rest.
var errCutOff = errors.New("the download was cut off")

// File is something to download.
type File struct {
	URL, Name string // the second is for people
	Size      int64  // 0 where unknown
	Limit     int64  // of a file whose size is unknown; 0 is none
	Check     func(path string) error
}

// Check compares a file with a checksum in hexadecimal.
func Check(path string, sum hash.Hash, want string) error {
	got, err := Checksum(path, sum)
	if err == nil && got != want {
		return ErrChecksum
	}
	return err
}

// Checksum adds a file to sum, and returns that in hexadecimal.
func Checksum(path string, sum hash.Hash) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// Lock keeps other processes from the download of this name, until Close.
func Lock(ctx context.Context, path, name string, log progress.Log) (*flock.Flock, error) {
	const poll = 100 * time.Millisecond
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		log.Notef("waiting for another download of %s", name)
		_, err = lock.TryLockContext(ctx, poll)
	}
	return lock, err
}

// Fetch leaves a file at path, unless it is there and right. Until it is whole, its name ends in .incomplete.
func (c *Client) Fetch(ctx context.Context, file File, path string, log progress.Log) error {
	if file.Check(path) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	t := transfer{Client: c, File: file, path: path + ".incomplete", meter: log.Download(file.Name)}
	defer t.meter.Clear()
	_, absent := os.Stat(t.path)
	err := t.complete(ctx)
	if absent == nil && errors.Is(err, ErrChecksum) {
		err = t.complete(ctx) // the damage may have been in the old part
	}
	if err != nil {
		return err
	}
	return atomicfile.Rename(t.path, path)
}

// transfer writes to a partial file.
type transfer struct {
	*Client
	File
	path  string
	meter *progress.Meter

	out     *os.File
	written int64
	silence *time.Timer
}

// complete downloads what the partial file lacks, and deletes it if the whole is wrong.
func (t *transfer) complete(ctx context.Context) (err error) {
	if t.out, err = os.OpenFile(t.path, os.O_CREATE|os.O_WRONLY, 0o666); err != nil {
		return err
	}
	defer t.out.Close()
	if t.written, err = t.out.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	for furthest, setbacks := int64(0), 0; t.Size == 0 || t.written < t.Size; {
		if err = t.appendRest(ctx); err == nil {
			break
		} else if !errors.Is(err, errCutOff) {
			return err
		}
		if t.written > furthest {
			furthest, setbacks = t.written, 0
		} else if setbacks++; setbacks > retries {
			return fmt.Errorf("%w; the same command goes on from byte %d", err, t.written)
		}
	}
	if err := errors.Join(t.out.Sync(), t.out.Close()); err != nil {
		return err
	}
	if err = t.Check(t.path); errors.Is(err, ErrChecksum) {
		return cmp.Or(os.Remove(t.path), fmt.Errorf("the download was discarded: %w", err))
	}
	return err
}

// appendRest makes one request for what the partial file lacks.
func (t *transfer) appendRest(ctx context.Context) error {
	watched, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	body, err := t.request(watched)
	if err != nil {
		return err
	}
	defer body.Close()
	rest := io.Reader(body)
	if most := cmp.Or(t.Size, t.Limit); most > 0 {
		rest = io.LimitReader(body, most-t.written)
	}
	t.silence = time.AfterFunc(t.patience, func() { cancel(fmt.Errorf("nothing came for %s", t.patience)) })
	defer t.silence.Stop()
	_, err = io.Copy(t, rest)
	switch _, onDisk := errors.AsType[*fs.PathError](err); {
	case onDisk:
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("%w: %w", errCutOff, err)
	case t.written < t.Size:
		return errCutOff
	}
	return nil
}

// request empties the partial file if the server starts from the beginning.
func (t *transfer) request(ctx context.Context) (io.ReadCloser, error) {
	response, err := t.Send(ctx, http.MethodGet, t.URL, t.written)
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.StatusCode == http.StatusRequestedRangeNotSatisfiable {
		return http.NoBody, nil // nothing is left, and the checksum decides
	}
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusPartialContent {
		if t.written, err = t.out.Seek(0, io.SeekStart); err == nil {
			err = t.out.Truncate(0)
		}
	}
	if err != nil {
		return nil, errors.Join(err, response.Body.Close())
	}
	if size := t.written + response.ContentLength; t.Size == 0 && response.ContentLength > 0 {
		t.Size = min(size, cmp.Or(t.Limit, size))
	}
	return response.Body, nil
}

func (t *transfer) Write(data []byte) (int, error) {
	count, err := t.out.Write(data)
	t.written += int64(count)
	t.silence.Reset(t.patience)
	t.meter.Show(int(t.written), int(t.Size), "")
	return count, err
}
