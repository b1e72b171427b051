package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const lockPoll = 100 * time.Millisecond

// errCutOff marks a failure after which it is worth asking for the rest.
var errCutOff = errors.New("the download was cut off")

// download leaves a file in the cache as a blob. Until its checksum is right
// it has another name, so a blob is never partial or wrong.
func (r *Repo) download(ctx context.Context, file remoteFile, name string) error {
	lock, err := r.lock(ctx, file.checksum, name)
	if err != nil {
		return err
	}
	defer lock.Close()
	blob := r.cache.blob(file.checksum)
	if check(blob, file.checksum) == nil {
		return nil // from another revision, or from the process that held the lock
	}
	if err := makeFolderFor(blob); err != nil {
		return err
	}
	partial := blob + ".incomplete"
	inherited := exists(partial)
	err = r.complete(ctx, file, name, partial)
	if inherited && errors.Is(err, errChecksum) {
		err = r.complete(ctx, file, name, partial) // the damage may have been in the old part
	}
	if err != nil {
		return err
	}
	return os.Rename(partial, blob)
}

// lock takes the same lock as the Python client does.
func (r *Repo) lock(ctx context.Context, checksum, name string) (*flock.Flock, error) {
	path := r.cache.lock(checksum)
	if err := makeFolderFor(path); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintf(r.progress, "waiting for another download of %s/%s\n", r.name, name)
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	return lock, err
}

// complete downloads what a partial file lacks, and deletes it if the whole is wrong.
func (r *Repo) complete(ctx context.Context, file remoteFile, name, partial string) error {
	out, err := os.OpenFile(partial, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer out.Close()
	shown := newMeter(r.progress, r.name+"/"+name, file.size)
	defer shown.close()
	for furthest, setbacks := int64(0), 0; ; {
		reached, err := r.client.appendRest(ctx, file, out, shown)
		if err == nil {
			break
		}
		if !errors.Is(err, errCutOff) {
			return err
		}
		if reached > furthest {
			furthest, setbacks = reached, 0
		} else if setbacks++; setbacks > retries {
			return fmt.Errorf("%w; the same command goes on from byte %d", err, reached)
		}
	}
	if err := out.Sync(); err != nil {
		return err
	}
	err = check(partial, file.checksum)
	if errors.Is(err, errChecksum) {
		return cmp.Or(os.Remove(partial), fmt.Errorf("the download was discarded: %w", err))
	}
	return err
}

// appendRest makes one request for what out lacks, and returns out's new size.
func (c *client) appendRest(ctx context.Context, file remoteFile, out *os.File, shown *meter) (int64, error) {
	size, err := out.Seek(0, io.SeekEnd)
	if err != nil || file.size >= 0 && size >= file.size {
		return size, err
	}
	if file.size < 0 {
		size = 0 // there is no telling whether anything is left to ask for
	}
	transfer, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	response, err := c.send(transfer, http.MethodGet, file.url, size)
	if err != nil {
		return size, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		size = 0
		if err := out.Truncate(0); err != nil {
			return 0, err
		}
	}
	body := io.Reader(response.Body)
	if file.size >= 0 {
		body = io.LimitReader(body, file.size-size)
	}
	silence := time.AfterFunc(c.patience, func() { cancel(fmt.Errorf("nothing came for %s", c.patience)) })
	defer silence.Stop()
	_, err = io.Copy(observer{out, func(written int) {
		silence.Reset(c.patience)
		size += int64(written)
		shown.set(size)
	}}, body)
	if _, onDisk := errors.AsType[*fs.PathError](err); onDisk {
		return size, err
	}
	switch {
	case ctx.Err() != nil:
		return size, ctx.Err()
	case err != nil:
		return size, fmt.Errorf("%w: %w", errCutOff, err)
	case size < file.size:
		return size, errCutOff
	}
	return size, nil
}

// observer reports each write.
type observer struct {
	out   io.Writer
	wrote func(int)
}

func (o observer) Write(data []byte) (int, error) {
	written, err := o.out.Write(data)
	o.wrote(written)
	return written, err
}
