// Command tables writes the manual's tables from the kept runs in results/, whose README explains the templates.
package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"regexp"

	"hearsay/internal/atomicfile"
)

func main() {
	pages, err := outdated(os.DirFS("."))
	if err != nil {
		log.Fatal(err)
	}
	for name, page := range pages {
		if err := atomicfile.Write(name, func(w io.Writer) error { _, err := w.Write(page); return err }); err != nil {
			log.Fatal(err)
		}
		fmt.Println(name)
	}
}

// markedTable is a comment that names a template, and the table that follows it, if there is one yet.
var markedTable = regexp.MustCompile(`(?m)^<!-- (results/\S+\.md) -->\n(?:\|.*\n)*`)

// outdated returns, as it should be, each page of the project whose tables are not what their templates give.
func outdated(project fs.FS) (map[string][]byte, error) {
	names, _ := fs.Glob(project, "docs/*.md") // the pattern is well formed
	pages := map[string][]byte{}
	for _, name := range append(names, "README.md") {
		page, err := fs.ReadFile(project, name)
		if err != nil {
			return nil, err
		}
		var fresh []byte
		done := 0
		for _, at := range markedTable.FindAllSubmatchIndex(page, -1) {
			template := string(page[at[2]:at[3]])
			table, err := fill(project, template)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			fresh = fmt.Appendf(fresh, "%s<!-- %s -->\n%s", page[done:at[0]], template, table)
			done = at[1]
		}
		if fresh = append(fresh, page[done:]...); !bytes.Equal(fresh, page) {
			pages[name] = fresh
		}
	}
	return pages, nil
}
