package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
)

const tarBlock = 512

// unpacker peels the layers of one file.
type unpacker struct {
	ctx         context.Context
	visit       func(name string, content io.Reader) error
	name        string
	size        int64 // zero for a stream
	maxUnpacked int64
	spent       int64 // of maxUnpacked, by earlier streams
	layerBytes  [maxNesting + 1]int64
	failure     error
}

func (u *unpacker) unpack(name string, source io.Reader, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("%s: %w: archives are nested more than %d deep", u.name, ErrLimit, maxNesting)
	}
	content := bufio.NewReader(&meter{unpacker: u, source: source, file: name, depth: depth})
	head, _ := content.Peek(tarBlock) // a short file is no fault, and the meter keeps any other
	if u.failure != nil {
		return u.failure
	}
	decompressed, err := u.decompress(head, content)
	switch {
	case err != nil:
		return u.damaged(name, err)
	case decompressed != nil:
		defer decompressed.Close()
		err = u.unpack(name, decompressed, depth+1)
	case hasMagic(head, 0, "PK\x03\x04", "PK\x05\x06"):
		err = u.unzip(name, source, content, depth)
	case hasMagic(head, 257, "ustar\x0000", "ustar  \x00"):
		err = u.untar(name, content, depth)
	default:
		err = u.visit(name, content)
	}
	if u.failure != nil {
		return u.failure
	}
	return err
}

func hasMagic(head []byte, offset int, magics ...string) bool {
	for _, magic := range magics {
		if end := offset + len(magic); end <= len(head) && string(head[offset:end]) == magic {
			return true
		}
	}
	return false
}

// decompress returns nil for content that is not compressed.
func (u *unpacker) decompress(head []byte, content io.Reader) (io.ReadCloser, error) {
	window := min(maxWindow, max(commonWindow, u.maxUnpacked))
	switch {
	case hasMagic(head, 0, "\x1f\x8b"):
		return gzip.NewReader(content)
	case hasMagic(head, 0, "BZh") && hasMagic(head, 4, "1AY&SY", "\x17rE8P\x90"):
		return bzip2.NewReader(content, nil)
	case hasMagic(head, 0, "\xfd7zXZ\x00"):
		reader, err := xz.NewReader(content, commonWindow)
		return io.NopCloser(reader), err
	case hasMagic(head, 0, "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"): // the second opens pzstd's files
		reader, err := zstd.NewReader(content, zstd.WithDecoderMaxWindow(uint64(window)), zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return reader.IOReadCloser(), nil
	}
	return nil, nil
}

func (u *unpacker) untar(name string, content io.Reader, depth int) error {
	counted := &io.LimitedReader{R: content, N: math.MaxInt64} // N falls by what is read
	entries := tar.NewReader(counted)
	for {
		before := counted.N
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			// The tar package also takes a cut between two entries for the end.
			if before-counted.N < tarBlock {
				return u.damaged(name, io.ErrUnexpectedEOF)
			}
			// The checksum of a compressed tar comes after its padding.
			_, err := io.Copy(io.Discard, content)
			return err
		}
		if err != nil {
			return u.damaged(name, err)
		}
		entry, err := entryPath(name, header.Name)
		if err != nil {
			return err
		}
		if header.Typeflag == tar.TypeReg && !isClutter(entry) {
			if err := u.unpack(name+"/"+entry, entries, depth+1); err != nil {
				return err
			}
		}
		if _, err := io.Copy(io.Discard, &meter{unpacker: u, source: entries, file: name, depth: depth + 1}); err != nil {
			return err
		}
	}
}

func (u *unpacker) unzip(name string, source, content io.Reader, depth int) error {
	whole, isFile := source.(*io.SectionReader)
	if !isFile {
		data, err := io.ReadAll(io.LimitReader(content, maxBufferedZip+1))
		if err != nil {
			return err
		}
		if len(data) > maxBufferedZip {
			return fmt.Errorf("%s: %w: a zip inside an archive or a stream is larger than %s; save it as a file",
				name, ErrLimit, inUnits(maxBufferedZip))
		}
		whole = io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	}
	entries, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return u.damaged(name, err)
	}
	if slices.ContainsFunc(entries.File, func(file *zip.File) bool {
		return file.Name == "xl/workbook.xml" || file.Name == "META-INF/manifest.xml" // Excel's, or OpenDocument's
	}) {
		return u.visitWorkbook(name, whole, entries, depth)
	}
	for _, file := range entries.File {
		entry, err := entryPath(name, file.Name)
		if err != nil {
			return err
		}
		if !file.Mode().IsRegular() || isClutter(entry) {
			continue
		}
		opened, err := file.Open()
		if err != nil {
			return u.damaged(name+"/"+entry, err)
		}
		err = u.unpack(name+"/"+entry, opened, depth+1)
		opened.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// visitWorkbook hands over an .xlsx whole, since it is one table to its user. A zip's
// reader refuses an entry that is larger than it says, so the sizes can be trusted.
func (u *unpacker) visitWorkbook(name string, whole *io.SectionReader, entries *zip.Reader, depth int) error {
	depth = min(depth+1, maxNesting)
	for _, file := range entries.File {
		u.layerBytes[depth] += int64(min(file.UncompressedSize64, MaxSize+1))
		if err := u.checkSize(depth); err != nil {
			return err
		}
	}
	return u.visit(name, io.NewSectionReader(whole, 0, whole.Size()))
}

// entryPath refuses an entry that climbs out. Nothing is written here, but such
// an archive was made to do harm, and its names would mislead.
func entryPath(archive, entry string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(entry, `\`, "/"))
	if path.IsAbs(clean) || clean == ".." || strings.HasPrefix(clean, "../") || hasMagic([]byte(clean), 1, ":/") {
		return "", fmt.Errorf("%s: the entry %q climbs out of the archive", archive, entry)
	}
	// The name goes into messages, where it must not steer a terminal.
	return strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return unicode.ReplacementChar
		}
		return c
	}, clean), nil
}

// damaged records a failure to read, unless an outer layer has failed before.
func (u *unpacker) damaged(name string, err error) error {
	switch {
	case u.failure != nil:
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded),
		errors.Is(err, xz.ErrMemlimit):
		u.failure = fmt.Errorf("%s: %w: its compression window is too large", name, ErrLimit)
	default:
		u.failure = fmt.Errorf("%s: cut off or damaged: %w", name, err)
	}
	return u.failure
}
