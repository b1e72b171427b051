// Package hub finds a pretrained model's files, in a folder or on the Hugging
// Face hub. Downloads go into the cache that the hub's Python client uses.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"hearsay/internal/download"
	"hearsay/internal/progress"
)

const (
	mainBranch = "main"
	// probeFile is asked for to learn a revision's commit: every model has it.
	probeFile = "config.json"
	namePart  = `\w[\w.-]*`
)

var (
	modelName = regexp.MustCompile(`^(` + namePart + `(?:/` + namePart + `)?)` +
		`(?:@(` + namePart + `(?:/` + namePart + `)*))?$`)
	commitHash = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// Repo is a folder, or one commit of a model on the hub. It is safe for
// concurrent use, also beside other processes.
type Repo struct {
	folder string // set for a folder, and then nothing else is
	name   string
	commit string
	cache  cache
	client *client
	log    progress.Log
}

// Open opens a folder, or else the hub's model "owner/name", optionally with
// "@commit" or "@branch". A revision that is in the cache needs no network.
// Downloads report to out, which may be nil.
func Open(ctx context.Context, nameOrFolder string, out io.Writer) (*Repo, error) {
	if info, err := os.Stat(nameOrFolder); err == nil && info.IsDir() {
		return &Repo{folder: nameOrFolder}, nil
	}
	parts := modelName.FindStringSubmatch(nameOrFolder)
	if parts == nil || strings.Contains(parts[1], "--") {
		return nil, fmt.Errorf("%q is neither a folder nor a model's name, such as FacebookAI/roberta-base", nameOrFolder)
	}
	r := &Repo{name: parts[1], log: progress.To(out)}
	var err error
	if r.cache, err = cacheFor(r.name); err != nil {
		return nil, err
	}
	if r.client, err = newClient(); err != nil {
		return nil, err
	}
	if r.commit, err = r.resolve(ctx, cmp.Or(parts[2], mainBranch)); err != nil {
		return nil, fmt.Errorf("model %s: %w", nameOrFolder, err)
	}
	return r, nil
}

// Revision returns the commit that all files come from, or "" for a folder.
func (r *Repo) Revision() string { return r.commit }

// File returns the local path of one of the model's files, and downloads it
// first if it is not cached. The error wraps fs.ErrNotExist only where the
// model is known to lack the file.
func (r *Repo) File(ctx context.Context, name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q is not the name of a file inside a model", name)
	}
	if r.folder != "" {
		path := filepath.Join(r.folder, name)
		if _, err := os.Stat(path); err != nil {
			return "", fmt.Errorf("model folder %s: %s: %w", r.folder, name, errors.Unwrap(err))
		}
		return path, nil
	}
	path := r.cache.snapshot(r.commit, name)
	if !exists(path) {
		if err := r.fetch(ctx, name); err != nil {
			return "", fmt.Errorf("model %s: %s: %w", r.name, name, err)
		}
	}
	return path, nil
}

// First fetches the first of these files that the model has, and returns its name.
// They are alternatives, so one that is cached wins, and needs no network.
func (r *Repo) First(ctx context.Context, names ...string) (string, error) {
	for _, name := range names {
		if r.folder == "" && exists(r.cache.snapshot(r.commit, name)) {
			return name, nil
		}
	}
	for _, name := range names {
		if _, err := r.File(ctx, name); !errors.Is(err, fs.ErrNotExist) {
			return name, err
		}
	}
	return "", fmt.Errorf("it has none of %s: %w", strings.Join(names, ", "), fs.ErrNotExist)
}

// resolve returns the commit that a revision stands for.
func (r *Repo) resolve(ctx context.Context, revision string) (string, error) {
	pinned := commitHash.MatchString(revision)
	if pinned && exists(r.cache.snapshot(revision, "")) {
		return revision, nil
	}
	if commit, found := r.cache.ref(revision); found {
		return commit, nil
	}
	file, err := r.locate(ctx, revision, probeFile)
	switch {
	case err != nil:
		return "", err
	case pinned:
		return revision, nil
	}
	return file.commit, r.cache.setRef(revision, file.commit)
}

func (r *Repo) fetch(ctx context.Context, name string) error {
	if exists(r.cache.absence(r.commit, name)) {
		return fs.ErrNotExist
	}
	file, err := r.locate(ctx, r.commit, name)
	if refused, ok := errors.AsType[*refusal](err); ok && refused.lacksFile() {
		if refused.code == entryNotFound { // a mirror's bare 404 may not hold tomorrow
			r.cache.noteAbsence(r.commit, name)
		}
		return fs.ErrNotExist
	}
	if err != nil {
		return err
	}
	return r.download(ctx, file, name)
}

// download takes the same lock as the Python client does.
func (r *Repo) download(ctx context.Context, file remoteFile, name string) error {
	shown := r.name + "/" + name
	lock, err := download.Lock(ctx, r.cache.lock(file.checksum), shown, r.log)
	if err != nil {
		return err
	}
	defer lock.Close()
	if exists(r.cache.snapshot(r.commit, name)) {
		return nil // from the process that held the lock
	}
	if err := r.client.Fetch(ctx, download.File{
		URL: file.url, Name: shown, Size: file.size, Check: func(path string) error { return check(path, file.checksum) },
	}, r.cache.blob(file.checksum), r.log); err != nil {
		return err
	}
	return r.cache.place(r.commit, name, file.checksum)
}

// locate asks the hub about a file. Some mirrors serve only the main branch,
// which will do for a commit that they refuse if it is at that very commit.
func (r *Repo) locate(ctx context.Context, revision, name string) (remoteFile, error) {
	file, err := r.client.describe(ctx, r.name, revision, name)
	if !commitHash.MatchString(revision) {
		return file, err
	}
	if refused, ok := errors.AsType[*refusal](err); ok && refused.code != entryNotFound {
		file, err = r.client.describe(ctx, r.name, mainBranch, name)
		if refused, ok := errors.AsType[*refusal](err); ok && refused.code == entryNotFound && refused.commit != revision {
			return remoteFile{}, movedOn(revision, refused.commit)
		}
	}
	if err == nil && file.commit != revision {
		return remoteFile{}, movedOn(revision, file.commit)
	}
	return file, err
}

func movedOn(wanted, offered string) error {
	return fmt.Errorf("the hub does not serve commit %s, only %s", wanted, cmp.Or(offered, "another"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
