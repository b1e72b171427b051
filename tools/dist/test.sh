#!/bin/sh
# test.sh [arm64] [windows]: runs the tests of reading for Linux on ARM under qemu-user, and for Windows under Wine.
# The flags are those of build.sh, so that Go compiles nothing twice.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CGO_ENABLED=0 HEARSAY_SHARED=/nonexistent
run() { go test -trimpath -vet=off -short -ldflags '-s -w' "$@"; }

# Emulation is slow, so these are the tests of assembly, of floating point and of SQLite.
arm64() {
	export GOOS=linux GOARCH=arm64
	# A program under qemu-user cannot start another for ARM, as the test of a kill does.
	run -exec qemu-aarch64 -skip SurviveAKill ./internal/infer ./internal/infer/kernel ./internal/desk
	run -exec qemu-aarch64 -run 'FormatOne|SeveralCorpora|PartsHold' ./cmd/pipeline
	run -exec 'qemu-aarch64 -cpu cortex-a72' ./internal/infer/kernel # without the dot-product instructions
}

windows() {
	export GOOS=windows GOARCH=amd64
	# Wine 8 lacks the call that os.RemoveAll tries first, so the tests take Go's way for older Windows.
	echo 'package testing; import "internal/syscall/windows"; func init() { windows.TestDeleteatFallback = true }' \
		> "$scratch/wine.go"
	echo "{\"Replace\": {\"$(go env GOROOT)/src/testing/wine.go\": \"$scratch/wine.go\"}}" > "$scratch/overlay.json"
	"$here/wine.sh" cmd /c exit # sets Wine up once, before tests run side by side
	run -exec "$here/wine.sh" -overlay "$scratch/overlay.json" \
		./cmd/pipeline ./corpus ./server ./internal/atomicfile ./internal/bulk ./internal/desk ./internal/infer/... \
		./internal/match/... ./internal/rundir ./internal/view
}

[ $# -gt 0 ] || set -- arm64 windows
for platform; do "$platform"; done
