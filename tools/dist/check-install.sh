#!/bin/sh
# check-install.sh [portable] [full]: installs Hearsay as users would, outside the checkout, and reads the sample.
# It starts from empty caches, so it downloads backbones. portable takes what `make portable` left in dist/.
set -eu
checkout=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$checkout/sample/thread.json" .

fresh() {
	home=$(mktemp -d -p "$scratch")
	env -u XDG_CACHE_HOME -u HF_HOME -u HF_HUB_CACHE -u HEARSAY_BINARY HOME="$home" "$@"
}

portable() {
	(cd "$checkout/dist" && sha256sum --quiet -c SHA256SUMS)
	for archive in "$checkout"/dist/*-linux-amd64.tar.gz "$checkout"/dist/*-linux-arm64.tar.gz; do tar -xzf "$archive"; done
	python3 -m zipfile -e "$checkout"/dist/*-windows-amd64.zip .
	fresh ./*-linux-amd64/pipeline predict ./*-linux-amd64/sample/thread.json | grep Verdict
	fresh qemu-aarch64 ./*-linux-arm64/pipeline predict thread.json --model fast | grep Verdict
	fresh "$checkout/tools/dist/wine.sh" ./*-windows-amd64/pipeline.exe predict thread.json --model fast | grep Verdict

	python3 -m venv venv
	venv/bin/pip install -q --disable-pip-version-check --no-compile "$checkout"/dist/*manylinux*x86_64.whl
	fresh venv/bin/python -c 'import hearsay; print(hearsay.predict("thread.json", model="fast").threads.veracity)'
}

# `unshare` hides the cache of libtorch from these commands alone.
full() {
	git clone -q "file://$checkout" clone
	make -s -C clone install dist PLATFORMS= PREFIX="$scratch/installed"
	mkdir unpacked
	tar -C unpacked --strip-components=1 -xzf clone/dist/*-cpu.tar.gz
	rm -rf clone
	for prefix in installed unpacked; do
		unshare --mount --map-root-user sh -ec '
			mount -t tmpfs none "$1"
			"$2/bin/pipeline" run --task A --data sample --set layers=2 --out "run-$2" > /dev/null
			"$2/bin/pipeline" predict thread.json | grep Verdict
		' sh "${XDG_CACHE_HOME:-$HOME/.cache}/hearsay" "$prefix"
	done
	cmp run-installed/answer.json run-unpacked/answer.json
}

[ $# -gt 0 ] || set -- portable full
for build; do "$build"; done
echo "every installation works"
