#!/bin/sh
# Installs DPC++ and Intel's OpenCL runtime for CPUs from conda-forge, unless FOLDER has DPC++.
#
#   scripts/dpcpp.sh FOLDER
set -eu

folder=$(realpath -m "${1:?usage: scripts/dpcpp.sh FOLDER}")
[ ! -x "$folder/bin/icpx" ] || exit 0

fail() {
    echo "dpcpp: $1, or name a DPC++ that you have, as in: make sycl DPCPP=/opt/intel/oneapi/compiler/latest" >&2
    exit 1
}

[ ! -e "$folder" ] || rmdir "$folder" 2>/dev/null || fail "$folder has no bin/icpx: remove it"
installer=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "DPC++ comes from conda-forge: install micromamba, mamba or conda"

from_conda_forge() { "$installer" "$@" --yes --quiet --prefix "$folder" --override-channels -c conda-forge; }

echo "Installing DPC++ in $folder, which takes 3.4 GB."
trap 'rm -rf "$folder"' EXIT
trap 'exit 1' HUP INT TERM
from_conda_forge create dpcpp_linux-64=2025.3.2 intel-opencl-rt=2025.3.2
# Later builds of TBB need a newer libstdc++ than Debian 12's. The CPU device would then vanish from
# any process that had loaded the system's first, as NumPy and PoCL do.
from_conda_forge install --no-deps tbb=2022.1.0
trap - EXIT
