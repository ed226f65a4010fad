#!/bin/sh
# Installs whatever the named groups lack, and says what that is first. System packages come from
# apt, and Python's go in the virtual environment VENV.
#
#   scripts/setup.sh VENV GROUP...    groups: build test install opencl sycl clang lint eigen peers-cpu peers-cpu-native peers-cuda
set -eu

venv=${1:?usage: scripts/setup.sh VENV GROUP...}
shift
system_packages=
python_packages=

has_program() { command -v "$1" >/dev/null; }
has_header() { echo "#include <$1>" | ${CC:-cc} -E - >/dev/null 2>&1; }
has_eigen() { [ -d /usr/include/eigen3 ] || [ -d /usr/local/include/eigen3 ]; }
has_venv_module() { python3 -c 'import ensurepip' 2>/dev/null; }
has_python_headers() {
    has_header "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null)/Python.h"
}
has_module() {
    "$venv/bin/python" -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))' \
        "$1" 2>/dev/null
}
has_fuzzer_runtime() { ls "$(clang -print-runtime-dir)"/libclang_rt.fuzzer*; } >/dev/null 2>&1
has_clang_openmp() { (CC=clang && has_header omp.h); }
has_library() { /sbin/ldconfig -p | grep -q "$1"; }
has_cuda_library() {
    has_library "$1" ||
        ls "${CUDA_HOME:-/usr/local/cuda}/lib64/$1"* >/dev/null 2>&1 ||
        ls "$venv"/lib/python*/site-packages/nvidia/*/lib/"$1"* >/dev/null 2>&1
}

# system PACKAGE PROBE..., and likewise python: asks for the package unless the probe succeeds.
system() { package=$1; shift; "$@" || system_packages="$system_packages $package"; }
python() { package=$1; shift; "$@" || python_packages="$python_packages $package"; }

need_peers() {
    system g++ has_program g++
    system python3-dev has_python_headers # torch.compile builds extension modules
    python 'numpy>=2' has_module numpy
    python torch has_module torch
}

need() {
    case $1 in
    build)
        system cmake has_program cmake
        system libc6-dev has_header stdio.h
        system zlib1g-dev has_header zlib.h
        system libzip-dev has_header zip.h
        system libopenblas0-pthread has_library libopenblas.so.0
        ;;
    test)
        system libcmocka-dev has_header cmocka.h
        system libmpfr-dev has_header mpfr.h
        system clang has_program clang
        system graphviz has_program dot
        system openmpi-bin has_program mpirun.openmpi
        system libopenmpi-dev has_program mpicc.openmpi
        system qemu-user has_program qemu-aarch64
        if [ "$(uname -m)" = x86_64 ]; then system intel-opencl-icd has_program ocloc; fi
        if [ "$(uname -m)" != aarch64 ]; then
            system gcc-aarch64-linux-gnu has_program aarch64-linux-gnu-gcc
            system libc6-dev-arm64-cross test -f /usr/aarch64-linux-gnu/include/stdio.h
        fi
        system g++ has_program g++
        system gfortran has_program gfortran
        system python3-dev has_python_headers
        python nanobind has_module nanobind
        python 'numpy>=2' has_module numpy
        python ml_dtypes has_module ml_dtypes
        python mpmath has_module mpmath
        python pytest has_module pytest
        python pytest-xdist has_module xdist
        python nvidia-cuda-nvrtc has_cuda_library libnvrtc.so
        if has_library libcuda.so.1; then python nvidia-cublas has_cuda_library libcublas.so; fi
        ;;
    install)
        system ccache has_program ccache
        system pkg-config has_program pkg-config
        ;;
    opencl)
        system ocl-icd-opencl-dev has_header CL/cl.h
        system pocl-opencl-icd has_library libpocl.so
        system oclgrind has_program oclgrind
        ;;
    sycl) system g++ has_program g++ ;; # for the C++ library that DPC++ compiles against
    clang) # for the fuzzers and ThreadSanitizer; these follow Debian's default clang
        system libclang-rt-dev has_fuzzer_runtime
        system libomp-dev has_clang_openmp
        ;;
    lint)
        system clang-format has_program clang-format
        system clang-tidy has_program clang-tidy
        system shellcheck has_program shellcheck
        python ruff has_module ruff
        python mypy has_module mypy
        ;;
    eigen)
        system g++ has_program g++
        system libeigen3-dev has_eigen
        ;;
    peers-cpu)
        need_peers
        need peers-cpu-native
        python jax has_module jax
        ;;
    peers-cpu-native)
        python 'numpy>=2' has_module numpy
        python numexpr has_module numexpr
        ;;
    peers-cuda)
        need_peers
        python 'jax[cuda13]' has_module jax_plugins
        ;;
    peers-*) fail "the benchmarks run on cpu, cpu:native or cuda, not on ${1#peers-}" ;;
    *) fail "there is no group named $1" ;;
    esac
}

fail() {
    echo "setup: $1" >&2
    exit 1
}

install_system_packages() {
    has_program apt-get || fail "there is no apt-get here: install your system's equivalents of: $*"
    as_root=
    if [ "$(id -u)" != 0 ]; then
        has_program sudo || fail "there is no sudo here: as root, run: apt-get install $*"
        as_root=sudo
    fi
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

install_python_packages() {
    has_module pip || python3 -m venv "$venv"
    "$venv/bin/python" -m pip install --quiet "$@"
}

for group; do need "$group"; done
[ -z "$python_packages" ] || has_module pip || system python3-venv has_venv_module

[ -z "$system_packages" ] || echo "Missing system packages:$system_packages"
[ -z "$python_packages" ] || echo "Missing Python packages, for $venv:$python_packages"
set -f # the lists are split into words, and a requirement's brackets are not a pattern
# shellcheck disable=SC2086
[ -z "$system_packages" ] || install_system_packages $system_packages
# shellcheck disable=SC2086
[ -z "$python_packages" ] || install_python_packages $python_packages
