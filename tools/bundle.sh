#!/bin/sh
# bundle.sh LIBTORCH PREFIX: copies bin/pipeline and the libraries that it needs
# into PREFIX, where the binary finds them as ../lib/hearsay.
set -eu
torch=$1
prefix=$2
libraries=$prefix/lib/hearsay
docs=$prefix/share/doc/hearsay
mkdir -p "$prefix/bin" "$libraries" "$docs"

# What the binary links, and the kernels that MKL picks by processor at run time.
{
	ldd bin/pipeline | sed -n 's/.* => \(.*\) (0x.*/\1/p' | grep -F "$torch/"
	find "$torch/lib" -name 'libmkl_*.so.*' | grep -E '/libmkl_(vml_[a-z0-9]+|avx[0-9]*|mc3|def)\.so' || true
} | while read -r library; do
	# A library that goes by several names must stay one file, or it is loaded twice.
	real=$(readlink -f "$library")
	install -m 644 "$real" "$libraries/"
	[ "${real##*/}" = "${library##*/}" ] || ln -sf "${real##*/}" "$libraries/${library##*/}"
done

install -m 755 bin/pipeline "$prefix/bin/"
cp -R README.md docs sweeps "$docs/"
[ ! -d "$torch/licenses" ] || cp -R "$torch/licenses" "$docs/"
