#!/bin/sh
# Runs the tests of cpu:native under qemu: on an x86 without AVX2, and on NEON.
#
#   scripts/emulate.sh BUILD    BUILD is an x86-64 build with tests, and BUILD-arm64 is made beside it
set -eu

build=${1:?usage: scripts/emulate.sh BUILD}
cross=$build-arm64
if [ "$(uname -m)" != x86_64 ]; then
    echo "skipped: emulating other processors needs an x86-64 machine"
    exit
fi

# qemu cannot fork once there are threads, which rules out test_guest.
tests="access custom fields indexed plans products steps tapes tensors"

# Debian's arm64 packages are fetched with lists of their own, and unpacked in the build folder.
fetch_libraries() (
    mkdir -p "$cross/debian/lists/partial"
    cd "$cross/debian"
    set -- -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$PWD" \
        -o Dir::State::Lists="$PWD/lists" -o APT::Sandbox::User="$(id -un)"
    apt-get "$@" update
    apt-get "$@" download libcmocka0:arm64 libcmocka-dev:arm64 zlib1g:arm64 zlib1g-dev:arm64
    for package in ./*.deb; do dpkg-deb --extract "$package" unpacked; done
    mv unpacked ../root
)

[ -d "$cross/root" ] || fetch_libraries
root=$(realpath "$cross/root")
cmake -S . -B "$cross" --log-level=NOTICE -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_FIND_ROOT_PATH="$root" \
    -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY \
    -DZLIB_USE_STATIC_LIBS=ON -DWEFT_TESTS=ON -DWEFT_EXAMPLES=OFF \
    -DCMAKE_Fortran_COMPILER=NOTFOUND \
    -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF
# shellcheck disable=SC2046,SC2086
cmake --build "$cross" --parallel "$(nproc)" --target $(printf 'test_%s ' $tests)

export WEFT_DEVICE=cpu:native WEFT_BLAS=none OMP_WAIT_POLICY=passive
digest=$("$build/tests/test_tapes" 2>&1 | grep '^digest ')

# check PROCESSOR FOLDER EMULATOR...
check() {
    processor=$1 folder=$2 log=$cross/$1.log
    shift 2
    for test in $tests; do
        "$@" "$folder/tests/test_$test" 2>&1 || echo "test_$test FAILED"
    done >"$log"
    grep -qx "$digest" "$log" || echo "FAILED: the bits are not this machine's" >>"$log"
    if grep -q FAILED "$log"; then
        cat "$log"
        return 1
    fi
    sed -n '/^skipped: /p' "$log" | sort -u
    echo "$processor: $(grep -c ' OK ]' "$log") tests passed, with this machine's bits"
}

check Nehalem "$build" qemu-x86_64 -cpu Nehalem
check NEON "$cross" qemu-aarch64 -L /usr/aarch64-linux-gnu
