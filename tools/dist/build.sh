#!/bin/sh
# build.sh VERSION PYTHON PLATFORM...: writes an archive and a wheel of the binary without libtorch into dist/,
# for each PLATFORM such as linux/arm64. PYTHON must have hatchling.
set -eu
version=$1
python=$2
shift 2
mkdir -p dist
export CGO_ENABLED=0

for platform; do
	export GOOS="${platform%/*}" GOARCH="${platform#*/}"
	name=hearsay-$version-$GOOS-$GOARCH
	folder=$PWD/dist/$name
	binary=$folder/pipeline$(go env GOEXE)
	rm -rf "$folder" "$folder.zip"
	go build -trimpath -ldflags "-s -w -X hearsay/internal/train/experiment.version=$version" -o "$binary" ./cmd/pipeline
	cp -R README.md CHANGELOG.md docs "$folder/"
	mkdir "$folder/sample"
	cp sample/thread.json sample/README.md "$folder/sample/"
	if [ "$GOOS" = windows ]; then
		(cd dist && "$python" -m zipfile -c "$name.zip" "$name")
	else
		tar -C dist --owner=0 --group=0 -czf "$folder.tar.gz" "$name"
	fi
	(cd python && HEARSAY_WHEEL_BINARY=$binary "$python" -m hatchling build -t wheel -d ../dist)
	rm -rf "$folder"
done
