package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"
)

// doubleClick is what the program does when Windows Explorer starts it. Any free port will do.
var doubleClick = []string{"serve", "--open", "--addr", "127.0.0.1:0"}

// launch runs the command line, or else what a double click asks for.
func launch(run func(arguments []string) int) int {
	arguments := os.Args[1:]
	if runtime.GOOS == "windows" {
		arguments = expandWildcards(arguments)
	}
	if !mousetrap.StartedByExplorer() {
		return run(arguments)
	}
	cobra.MousetrapHelpText = "" // or cobra would refuse to start
	if len(arguments) == 0 {     // a shortcut may have its own
		arguments = doubleClick
		fmt.Fprintln(os.Stderr, "Hearsay will open in your browser. Close this window to stop it.")
	}
	status := run(arguments)
	if status == exitFailure { // the window would close before anyone could read why
		fmt.Fprintln(os.Stderr, "Press Enter to close this window.")
		_, _ = fmt.Scanln()
	}
	return status
}

// expandWildcards does for *.json what the shells of Windows leave to the program.
func expandWildcards(arguments []string) (expanded []string) {
	for _, argument := range arguments {
		if matches, _ := filepath.Glob(argument); len(matches) > 0 && strings.Contains(argument, "*") {
			expanded = append(expanded, matches...)
		} else {
			expanded = append(expanded, argument)
		}
	}
	return expanded
}
