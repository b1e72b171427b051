// Command libtorch puts libtorch into a folder, for the Makefile: from pinned packages,
// conda-forge's for the CPU and PyPI's for CUDA, or, failing that, from PyTorch's own zip.
package main

import (
	"context"
	"crypto/sha256"
	_ "embed" // for the pinned packages
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"hearsay/internal/download"
	"hearsay/internal/progress"
)

const version = "2.13.0"

// These hold a checksum and a file name a line, as sha256sum prints them.
var (
	//go:embed linux-64.sha256
	condaPackages string
	// PyTorch's wheel and those of NVIDIA that it requires, whose libraries its zip lacks.
	//
	//go:embed cu130.sha256
	cudaWheels string
)

// unpacker unpacks one kind of archive.
type unpacker func(root *os.Root, archive string) error

type sources struct {
	base, pinned string // the address of the packages' folder, and their list
	unpack       unpacker
	zip, zipSum  string // PyTorch's own
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("libtorch: ")
	var from sources
	channel := flag.String("channel", "https://conda.anaconda.org/conda-forge", "conda-forge, or a mirror of it")
	pypi := flag.String("pypi", "https://files.pythonhosted.org/packages", "PyPI's files, or a mirror of them")
	flag.StringVar(&from.zipSum, "zip-sha256", "", "the checksum that PyTorch's zip must have")
	build := flag.String("build", "cpu", "cpu, or a CUDA build such as cu130")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: libtorch [flags] FOLDER")
	}
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		log.Fatalf(
			"no build is pinned for %s/%s; install libtorch %s and set LIBTORCH to its folder", runtime.GOOS, runtime.GOARCH,
			version,
		)
	}
	from.zip = fmt.Sprintf(
		"https://download.pytorch.org/libtorch/%[1]s/libtorch-shared-with-deps-%[2]s%%2B%[1]s.zip", *build, version,
	)
	switch *build {
	case "cpu":
		from.base, from.pinned, from.unpack = *channel+"/linux-64", condaPackages, unpackConda
	case "cu130":
		from.base, from.pinned, from.unpack = *pypi, cudaWheels, unpackWheel
	}
	if err := from.install(flag.Arg(0)); err != nil {
		log.Fatalf("%v; or set LIBTORCH to a folder with libtorch %s", err, version)
	}
}

func (s sources) install(dir string) error {
	if s.pinned != "" {
		err := fill(dir, s.fromPinned)
		if err == nil {
			return nil
		}
		log.Printf("%v; trying PyTorch's own zip", err)
	}
	return fill(dir, s.fromZip)
}

// fill makes dir appear whole or not at all.
func fill(dir string, unpack func(*os.Root) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	root, err := os.OpenRoot(staging)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := unpack(root); err != nil {
		return err
	}
	return errors.Join(os.Chmod(staging, 0o755), os.Rename(staging, dir))
}

func (s sources) fromPinned(root *os.Root) error {
	for line := range strings.Lines(s.pinned) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if err := fetch(root, s.base+"/"+name, sum, s.unpack); err != nil {
			return err
		}
	}
	return nil
}

func (s sources) fromZip(root *os.Root) error {
	if err := fetch(root, s.zip, s.zipSum, unpackZip); err != nil {
		return err
	}
	if built, err := root.ReadFile("build-version"); err != nil || !strings.HasPrefix(string(built), version) {
		return fmt.Errorf("%s does not hold libtorch %s", s.zip, version)
	}
	return nil
}

// fetch downloads an archive, checks it against sum unless that is empty, and unpacks it.
func fetch(root *os.Root, url, sum string, unpack unpacker) error {
	archive := filepath.Join(root.Name(), "download")
	defer os.Remove(archive)
	err := download.NewClient(download.DefaultPatience).Fetch(context.Background(), download.File{
		URL: url, Name: url, Check: func(path string) error {
			if sum != "" {
				return download.Check(path, sha256.New(), sum)
			}
			got, err := download.Checksum(path, sha256.New())
			if err == nil {
				log.Printf("its SHA-256 is %s; set LIBTORCH_SHA256 to insist on that", got)
			}
			return err
		},
	}, archive, progress.To(log.Writer()))
	if err == nil {
		err = unpack(root, archive)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", url, err)
	}
	return nil
}
