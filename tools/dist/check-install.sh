#!/bin/sh
# Installs Hearsay from its archive and from a clone, and runs each in another
# folder with the clone and the libtorch cache gone. It needs `unshare`, which
# hides the cache from these commands alone, and downloads the default backbone.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cache=${XDG_CACHE_HOME:-$HOME/.cache}/hearsay

git clone -q "file://$(git rev-parse --show-toplevel)" "$scratch/clone"
make -s -C "$scratch/clone" install dist PREFIX="$scratch/installed"
mkdir "$scratch/unpacked"
tar -C "$scratch/unpacked" --strip-components=1 -xzf "$scratch"/clone/dist/*.tar.gz
du -h "$scratch"/clone/dist/*.tar.gz
cp "$scratch/clone/sample/thread.json" "$scratch/"
rm -rf "$scratch/clone"

cd "$scratch"
for prefix in installed unpacked; do
	unshare --mount --map-root-user sh -ec '
		mount -t tmpfs none "$1"
		"$2/bin/pipeline" run --task A --data sample --set layers=2 --out "run-$2" > /dev/null
		"$2/bin/pipeline" predict thread.json | grep Verdict
	' sh "$cache" "$prefix"
done
cmp run-installed/answer.json run-unpacked/answer.json
echo "both installations work"
