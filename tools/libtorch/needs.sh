#!/bin/sh
# needs.sh LIBTORCH FILE: prints the path of each library that FILE needs, whether linked or opened at run time.
# It fails if one is missing, and says what to install. NVIDIA's driver is left out: only a GPU needs it.
set -eu
export LC_ALL=C
torch=$1

paths() { sed -n 's/.* => \(.*\) (0x.*/\1/p'; }

linked=$(ldd "$2" 2>&1) || { echo "ldd $2: $linked" >&2; exit 1; }

# What ldd cannot see: the kernels that MKL picks by processor, and the parts of CUDA that wait for their first use.
opened=$(
	find "$torch/lib/" -maxdepth 1 |
		grep -E '/lib(mkl_(vml_[a-z0-9]+|avx[0-9]*|mc3|def)\.so\.|caffe2_nvrtc\.so|torch_cuda_linalg\.so)' || true
	echo "$linked" | paths | grep -E '/lib(cudnn|nvrtc)\.so' | while read -r library; do
		find "${library%/*}/" -maxdepth 1 -name "$(basename "${library%.so*}")[_-]*.so${library##*.so}*" ! -name '*.alt.*'
	done
)
all=$(
	{ echo "$linked"; printf %s "$opened" | xargs -r -d '\n' ldd 2> /dev/null; } | grep -v '^[[:space:]]*libcuda\.so\.1 '
)

missing=$(echo "$all" | sed -n '/not found/ { s/ => not found//; s/^[[:space:]]*/    /; p; }' | sort -u)
if [ -z "$missing" ]; then
	{ echo "$all" | paths; echo "$opened"; } | awk -F / 'NF && !seen[$NF]++'
	exit
fi

exec >&2
echo "The libtorch in $torch cannot be loaded. It lacks:"
echo "$missing"
if echo "$missing" | grep -qE '^ *lib(cu|nv|nccl)'; then
	wheels=$(sed -n 's|.*/\(nvidia[^-]*\)-\([^-]*\)-.*|\1==\2|p' "$(dirname "$0")/cu130.sha256" | paste -s -d ' ')
	cat << END
PyTorch's zip does not hold NVIDIA's libraries. Do one of these:
- Let make fetch them all: give CUDA=1 without LIBTORCH. If make fetched the folder above, delete it first.
- Put the folders of your own CUDA libraries in LD_LIBRARY_PATH, both to build and to run.
- For CUDA 13.0, add them to this libtorch:
    pip install --no-deps --target '$torch/wheels' $wheels
    ln -sfr '$torch'/wheels/nvidia/*/lib/*.so* '$torch/lib/'
END
else
	echo "Install them, or put their folders in LD_LIBRARY_PATH, both to build and to run."
fi
exit 1
