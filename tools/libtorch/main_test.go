package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func zipped(t *testing.T, files map[string]string) []byte {
	t.Helper()
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for name, text := range files {
		file, err := archive.Create(name)
		if err == nil {
			_, err = file.Write([]byte(text))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func condaPackage(t *testing.T) []byte {
	t.Helper()
	var content bytes.Buffer
	compressed, err := zstd.NewWriter(&content)
	if err != nil {
		t.Fatal(err)
	}
	archive := tar.NewWriter(compressed)
	err = archive.WriteHeader(&tar.Header{Name: "lib/libtorch.so.2", Size: 5})
	_, writeErr := archive.Write([]byte("conda"))
	link := &tar.Header{Name: "lib/libtorch.so", Typeflag: tar.TypeSymlink, Linkname: "libtorch.so.2"}
	if err := errors.Join(err, writeErr, archive.WriteHeader(link), archive.Close(), compressed.Close()); err != nil {
		t.Fatal(err)
	}
	return zipped(t, map[string]string{"pkg-torch.tar.zst": content.String()})
}

func TestInstallChecksAndFallsBack(t *testing.T) {
	files := map[string][]byte{
		"/linux-64/torch.conda": condaPackage(t),
		"/torch.zip": zipped(
			t, map[string]string{"libtorch/lib/libtorch.so": "zip", "libtorch/build-version": version + "+cpu"},
		),
	}
	server := httptest.NewServer(
		http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write(files[r.URL.Path]) }),
	)
	defer server.Close()
	right, wrong := fmt.Sprintf("%x", sha256.Sum256(files["/linux-64/torch.conda"])), strings.Repeat("0", 64)
	for _, c := range []struct{ condaSum, zipSum, want string }{{right, wrong, "conda"}, {wrong, "", "zip"},
		{wrong, wrong, ""}} {
		cache := t.TempDir()
		err := sources{
			server.URL + "/linux-64", c.condaSum + "  torch.conda\n", unpackConda, server.URL + "/torch.zip", c.zipSum,
		}.install(
			filepath.Join(cache, "torch"),
		)
		got, _ := os.ReadFile(filepath.Join(cache, "torch", "lib", "libtorch.so"))
		left, _ := os.ReadDir(cache)
		if failed := c.want == ""; string(got) != c.want || (err != nil) != failed || (len(left) == 0) != failed {
			t.Errorf("want %q: got %q, error %v, and %d entries in the cache", c.want, got, err, len(left))
		}
	}
}

func TestWheelsBecomeOneFolder(t *testing.T) {
	archive, dir := filepath.Join(t.TempDir(), "invented.whl"), filepath.Join(t.TempDir(), "torch")
	wheel := zipped(t, map[string]string{
		"torch/lib/libtorch.so": "", "torch/include/ATen/ATen.h": "", "torch/__init__.py": "", "torch/_C.cpython.so": "",
		"nvidia/cudnn/lib/libcudnn.so.9": "", "nvidia/cudnn/include/cudnn.h": "", "nvidia/cu13/lib/libcudadevrt.a": "",
		"nvidia_cudnn-9.dist-info/licenses/License.txt": "", "nvidia_cudnn-9.dist-info/RECORD": "",
	})
	err := errors.Join(
		os.WriteFile(archive, wheel, 0o666), fill(dir, func(root *os.Root) error { return unpackWheel(root, archive) }),
	)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, name)
		}
		return err
	})
	want := []string{"include/ATen/ATen.h", "lib/libcudnn.so.9", "lib/libtorch.so", "licenses/nvidia_cudnn-9/License.txt"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}
