#!/bin/sh
# bundle.sh LIBTORCH PREFIX: copies bin/pipeline and the libraries that it needs
# into PREFIX, where the binary finds them as ../lib/hearsay.
set -eu
torch=$1
prefix=$2
libraries=$prefix/lib/hearsay
docs=$prefix/share/doc/hearsay
needed=$("$(dirname "$0")/../libtorch/needs.sh" "$torch" bin/pipeline)
mkdir -p "$prefix/bin" "$libraries" "$docs"

# A wheel reaches NVIDIA's libraries as $torch/lib/../../nvidia, so these are copied too.
echo "$needed" | grep -F "$torch/" | while read -r library; do
	# A library that goes by several names must stay one file, or it is loaded twice.
	real=$(readlink -f "$library")
	install -m 644 "$real" "$libraries/"
	[ "${real##*/}" = "${library##*/}" ] || ln -sf "${real##*/}" "$libraries/${library##*/}"
done

install -m 755 bin/pipeline "$prefix/bin/"
cp -R README.md CHANGELOG.md docs sweeps "$docs/"
[ ! -d "$torch/licenses" ] || cp -R "$torch/licenses" "$docs/"
for licences in "$torch"/../torch-*.dist-info/licenses "$torch"/../nvidia_*.dist-info/licenses; do
	[ -d "$licences" ] || continue
	wheel=$(basename "${licences%/licenses}" .dist-info)
	mkdir -p "$docs/licenses/$wheel"
	cp -R "$licences/." "$docs/licenses/$wheel"
done

{
	echo "$needed" | grep -vF "$torch/" | sed 's|.*/||'
	[ ! -e "$libraries/libtorch_cuda.so" ] || echo "libcuda.so.1 (NVIDIA's driver, to use a GPU)"
} | sort -u > "$docs/system-libraries.txt"
echo "left to the system: $(paste -s -d ' ' "$docs/system-libraries.txt")"
