// Package archive visits the files inside folders, archives and compressed
// files as streams. Containers are told apart by content, and nothing is
// unpacked to disk.
package archive

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Walk calls visit for each file at or below path, which is a plain file, a
// folder, or a zip, tar, gzip, zstd, bzip2 or xz file, nested in any way.
// An Excel workbook is a zip, but is visited as one file.
//
// A name is path followed by the way down to the file, with slashes, such as
// "data.tar.xz/inner.zip/notes.txt"; a compressed file keeps its name. Content
// is valid until visit returns, and need not be read to its end. An error from
// visit ends the walk and is returned as it is, unless reading failed first.
func Walk(ctx context.Context, path string, visit func(name string, content io.Reader) error) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return walkFolder(ctx, path, []fs.FileInfo{info}, visit)
	}
	return walkFile(ctx, path, info, visit)
}

// WalkReader is Walk over a stream that may unpack to maxUnpacked bytes.
func WalkReader(
	ctx context.Context, name string, content io.Reader, maxUnpacked int64, visit func(string, io.Reader) error,
) error {
	return NewBudget(maxUnpacked).Walk(ctx, name, content, visit)
}

// Budget is what several streams may unpack to together.
type Budget struct{ limit, spent int64 }

// NewBudget allows maxUnpacked bytes.
func NewBudget(maxUnpacked int64) *Budget { return &Budget{limit: maxUnpacked} }

// Walk is WalkReader within what is left of the budget.
func (b *Budget) Walk(ctx context.Context, name string, content io.Reader, visit func(string, io.Reader) error) error {
	u := &unpacker{ctx: ctx, visit: visit, name: name, maxUnpacked: b.limit, spent: b.spent}
	err := u.unpack(name, content, 0)
	b.spent += slices.Max(u.layerBytes[:])
	return err
}

// walkFolder follows links, and keeps the trail of open folders so that a link
// to one of them is no endless loop.
func walkFolder(ctx context.Context, folder string, trail []fs.FileInfo, visit func(string, io.Reader) error) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if isClutter(entry.Name()) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case info.Mode().IsRegular():
			err = walkFile(ctx, path, info, visit)
		case info.IsDir() && !slices.ContainsFunc(trail, func(open fs.FileInfo) bool { return os.SameFile(open, info) }):
			err = walkFolder(ctx, path, append(trail, info), visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func walkFile(ctx context.Context, path string, info fs.FileInfo, visit func(string, io.Reader) error) error {
	if info.Size() > MaxSize {
		return fmt.Errorf("%s: %w: the file is larger than %s", path, ErrLimit, inUnits(MaxSize))
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	name := filepath.ToSlash(path)
	if !info.Mode().IsRegular() {
		return WalkReader(ctx, name, file, MaxSize, visit)
	}
	u := &unpacker{ctx: ctx, visit: visit, name: name, maxUnpacked: MaxSize, size: info.Size()}
	return u.unpack(name, io.NewSectionReader(file, 0, info.Size()), 0)
}

// isClutter reports whether a path leads through what macOS or git leaves lying about.
func isClutter(path string) bool {
	for part := range strings.SplitSeq(path, "/") {
		if part == ".DS_Store" || part == "__MACOSX" || part == ".git" || strings.HasPrefix(part, "._") {
			return true
		}
	}
	return false
}
