// Command compat checks that the packages still export all that an earlier commit did, with the same types:
//
//	go run ./tools/compat COMMIT
//
// It reads the old source from git and compiles none of it.
package main

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
)

const module = "hearsay"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: compat COMMIT")
	}
	commit, files := os.Args[1], token.NewFileSet()
	current, kept := currentPackages(files), 0
	var broken []string
	for name, sources := range publicSources(commit, files) {
		// Errors are of what the package took from internal ones, which may have changed.
		config := types.Config{Importer: current, IgnoreFuncBodies: true, Error: func(error) {}}
		old, _ := config.Check(name, files, sources, nil)
		now, err := current.Import(name)
		if err != nil {
			broken = append(broken, name+" is gone")
			continue
		}
		was := exported(old)
		broken, kept = append(broken, breaks(name, was, exported(now))...), kept+len(was)
	}
	if slices.Sort(broken); len(broken) > 0 {
		log.Fatalf("programs written against %s would break:\n%s", commit, strings.Join(broken, "\n"))
	}
	fmt.Printf("ok  \tall %d promises of %s hold\n", kept, commit)
}

func output(command ...string) string {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("%s: %v", strings.Join(command, " "), err)
	}
	return string(out)
}

// currentPackages imports from what the compiler has cached.
func currentPackages(files *token.FileSet) types.Importer {
	compiled := map[string]string{}
	for line := range strings.Lines(output("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}",
		"./...")) {
		name, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[name] = file
	}
	return importer.ForCompiler(files, "gc", func(name string) (io.ReadCloser, error) { return os.Open(compiled[name]) })
}

// publicSources parses the packages that another module could import at a commit.
func publicSources(commit string, files *token.FileSet) map[string][]*ast.File {
	sources := map[string][]*ast.File{}
	for name := range strings.SplitSeq(output("git", "ls-tree", "-r", "-z", "--name-only", commit), "\x00") {
		folders := strings.Split(path.Dir(name), "/")
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") ||
			slices.Contains(folders, "internal") || slices.Contains(folders, "testdata") {
			continue
		}
		file, err := parser.ParseFile(files, name, output("git", "show", commit+":"+name), parser.SkipObjectResolution)
		if err != nil {
			log.Fatal(err)
		}
		if imported := path.Join(module, path.Dir(name)); file.Name.Name != "main" {
			sources[imported] = append(sources[imported], file)
		}
	}
	return sources
}

func breaks(name string, was, is map[string]string) (broken []string) {
	for _, promise := range slices.Sorted(maps.Keys(was)) {
		if now, found := is[promise]; !found {
			broken = append(broken, fmt.Sprintf("%s.%s is gone", name, promise))
		} else if !strings.EqualFold(now, was[promise]) { // a type may have become exported
			broken = append(broken, fmt.Sprintf("%s.%s was %s, and is %s", name, promise, was[promise], now))
		}
	}
	return broken
}
