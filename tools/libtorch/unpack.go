package main

import (
	"archive/tar"
	"archive/zip"
	"errors"
	"io"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// unpackConda unpacks a .conda package: a zip of two zstd tars, one with the
// files and one with their description, of which the licences are kept.
func unpackConda(root *os.Root, archive string) error {
	return eachZipped(archive, func(name string, content io.Reader) error {
		name, isTar := strings.CutSuffix(name, ".tar.zst")
		if !isTar {
			return nil
		}
		unpacked, err := zstd.NewReader(content)
		if err != nil {
			return err
		}
		defer unpacked.Close()
		return unpackTar(root, tar.NewReader(unpacked), path.Join("licenses", strings.TrimPrefix(name, "info-")))
	})
}

func unpackTar(root *os.Root, entries *tar.Reader, licences string) error {
	for {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		name := entry.Name
		if licence, is := strings.CutPrefix(name, "info/licenses/"); is {
			name = path.Join(licences, licence)
		} else if !strings.HasPrefix(name, "lib/") && !strings.HasPrefix(name, "include/") {
			continue
		}
		switch entry.Typeflag {
		case tar.TypeReg:
			err = create(root, name, entries)
		case tar.TypeSymlink:
			err = errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.Symlink(entry.Linkname, name))
		}
		if err != nil {
			return err
		}
	}
}

// unpackWheel keeps PyTorch's headers, and puts its libraries and NVIDIA's into one folder, where they find each other.
func unpackWheel(root *os.Root, archive string) error {
	return eachZipped(archive, func(name string, content io.Reader) error {
		dir, file := path.Split(name)
		if header, is := strings.CutPrefix(name, "torch/include/"); is {
			return create(root, path.Join("include", header), content)
		}
		if wheel, licence, is := strings.Cut(name, ".dist-info/licenses/"); is {
			return create(root, path.Join("licenses", wheel, licence), content)
		}
		if (dir == "torch/lib/" || strings.HasPrefix(dir, "nvidia/")) && strings.Contains(file, ".so") {
			return create(root, path.Join("lib", file), content)
		}
		return nil
	})
}

func unpackZip(root *os.Root, archive string) error {
	return eachZipped(archive, func(name string, content io.Reader) error {
		return create(root, strings.TrimPrefix(name, "libtorch/"), content)
	})
}

func eachZipped(archive string, visit func(name string, content io.Reader) error) error {
	zipped, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer zipped.Close()
	for _, file := range zipped.File {
		if file.FileInfo().IsDir() {
			continue
		}
		content, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visit(file.Name, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func create(root *os.Root, name string, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
