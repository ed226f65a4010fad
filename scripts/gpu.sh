#!/usr/bin/env bash
# Builds, tests and benchmarks on a machine with an NVIDIA GPU. Installs and downloads nothing.
set -uo pipefail

usage() {
    cat <<EOF
usage: scripts/gpu.sh [--debs DIR] [--prefix DIR] [--logs DIR] [STAGE[=SECONDS]...]

Stages, with their time limits. With none named, all run. The build always runs first.
$(for stage in "${all[@]}"; do printf '  %s=%s' "$stage" "${limit[$stage]}"; done)

  --debs DIR    unpack these .deb files (cmocka, MPFR, ...) inside the build folder, and use them
  --prefix DIR  look for libraries under DIR too
  --logs DIR    where the logs and bench.json go (default: the build folder)

Variables: BUILD (build-gpu), PYTHON (python3), BENCH_FLAGS, PYTEST_FLAGS, and SAMPLE, the
expression for pytest's -k that picks the cases for compute-sanitizer.
EOF
}

fail() {
    echo "gpu.sh: $1" >&2
    exit 2
}

all=(build ctest api kernels python points ranks oracle memcheck racecheck opencl beside bench)
declare -A limit=([build]=90 [ctest]=60 [oracle]=120 [memcheck]=60 [racecheck]=60 [opencl]=240 [beside]=60
    [api]=60 [kernels]=60 [python]=60 [points]=90 [ranks]=180 [bench]=480)
stages=() debs='' prefixes='' logs=''
while (($#)); do
    case $1 in
    --debs | --prefix | --logs)
        [ -d "${2:-}" ] || fail "$1 needs a folder that exists, not '${2:-}'"
        case $1 in
        --debs) debs=$(realpath "$2") ;;
        --prefix) prefixes+=$(realpath "$2"): ;;
        --logs) logs=$(realpath "$2") ;;
        esac
        shift
        ;;
    --help) usage && exit ;;
    *)
        [[ $1 =~ ^([a-z]+)(=([1-9][0-9]*))?$ && -v limit[${BASH_REMATCH[1]}] ]] ||
            fail "'$1' is not a stage or an option; see --help"
        name=${BASH_REMATCH[1]}
        limit[$name]=${BASH_REMATCH[3]:-${limit[$name]}}
        stages+=("$name")
        ;;
    esac
    shift
done
((${#stages[@]})) || stages=("${all[@]}")

cd "$(dirname "$0")/.." || exit
build=$(realpath -m "${BUILD:-build-gpu}") python=${PYTHON:-python3}
logs=${logs:-$build}
mkdir -p "$build" || exit
export WEFT_BUILD=$build WEFT_CACHE_DIR=$build/kernel-cache PYTHONUNBUFFERED=1
read -ra bench_flags <<<"${BENCH_FLAGS:-}"
read -ra pytest_flags <<<"${PYTEST_FLAGS:-}"
sample=${SAMPLE:-programs- or -long or -tail or -many- or -short- or views-pad}

unpack_debs() {
    local root=$build/debs package link
    for package in "$debs"/*.deb; do
        dpkg -x "$package" "$root" || fail "cannot unpack $package"
    done
    find "$root" -lname '/*' | while read -r link; do
        ln -sfnr "$root$(readlink "$link")" "$link"
    done
    prefixes+=$root/usr:
}

use_prefixes() {
    local list prefix
    IFS=: read -ra list <<<"$prefixes"
    for prefix in "${list[@]}"; do
        export CMAKE_PREFIX_PATH=$prefix${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
        CPATH=$prefix/include:$prefix/include/$(cc -print-multiarch)${CPATH:+:$CPATH}
        export CPATH
    done
}

summary='' status=0

note() {
    summary+=$(printf '%-14s %s' "$1" "$2")$'\n'
}

# run STAGE LINES COMMAND...: runs the command within the stage's limit, and shows its last lines.
run() {
    local stage=$1 lines=$2 start=$SECONDS code
    shift 2
    echo "==== $stage"
    timeout --kill-after 5 "${limit[$stage]}" "$@" </dev/null >"$logs/$stage.log" 2>&1
    code=$?
    tail -n "$((code ? lines + 20 : lines))" "$logs/$stage.log"
    case $code in
    0) note "$stage" "passed in $((SECONDS - start)) s" ;;
    124 | 137) note "$stage" "STOPPED after $((SECONDS - start)) s" ;;
    *) note "$stage" "FAILED with status $code after $((SECONDS - start)) s" ;;
    esac
    ((code == 0)) || status=1
    return $code
}

# run_ctest STAGE OPTION...
run_ctest() {
    [ "$tests" = ON ] || { note "$1" "skipped: cmocka is missing; see --debs"; return; }
    run "$1" 4 ctest --test-dir "$build" --output-on-failure --no-tests=error \
        --parallel "$(nproc)" "${@:2}"
    grep -s '^skipped: ' "$build/Testing/Temporary/LastTest.log"
}

run_stage() {
    local pytest=("$python" -m pytest -q --tb=short "${pytest_flags[@]}") workers=() device
    "$python" -c 'import xdist' 2>/dev/null && workers=(--numprocesses auto --maxprocesses 12)
    case $1 in
    ctest) run_ctest ctest ;;
    api) run_ctest api --build-config cuda --tests-regex '^cuda_api_' ;;
    kernels)
        for device in cuda opencl; do
            limit[kernels-$device]=${limit[kernels]}
            run_ctest "kernels-$device" --build-config $device --tests-regex "^${device}_kernel_"
        done
        ;;
    python)
        [ "$package" = ON ] || { note python "skipped: nanobind is missing"; return; }
        run python 6 "${pytest[@]}" tests/python
        ;;
    points)
        for device in cuda opencl; do
            limit[points-$device]=${limit[points]}
            WEFT_DEVICE=$device run "points-$device" 4 "${pytest[@]}" "${workers[@]}" \
                tests/command/test_point_functions.py tests/command/test_point_sources.py
        done
        ;;
    ranks) WEFT_DEVICE=cuda run ranks 4 "${pytest[@]}" tests/mpi -k "pion or sample" ;;
    oracle) run oracle 4 "${pytest[@]}" "${workers[@]}" --device cuda --against-cpu tests/oracle ;;
    opencl) run opencl 4 "${pytest[@]}" "${workers[@]}" --device opencl --against-cpu tests/oracle ;;
    beside) run beside 7 scripts/compare_devices.sh "$build/weft" 8192 cuda opencl ;;
    memcheck | racecheck)
        command -v compute-sanitizer >/dev/null ||
            { note "$1" "skipped: compute-sanitizer is missing"; return; }
        run "$1" 4 compute-sanitizer --tool "$1" --error-exitcode 1 \
            "${pytest[@]}" --device cuda tests/oracle/test_cases.py::test_case -k "$sample"
        ;;
    bench)
        run bench 48 "$python" -m bench --device cuda --json "$logs/bench.json" "${bench_flags[@]}"
        ;;
    esac
}

[ -z "$debs" ] || unpack_debs
use_prefixes
# A container often has NVIDIA's OpenCL driver, but not the file that tells the loader of it.
mkdir -p "$build/vendors" && echo libnvidia-opencl.so.1 >"$build/vendors/nvidia.icd"
export OCL_ICD_VENDORS=$build/vendors
tests=OFF
echo '#include <cmocka.h>' | cc -E - >/dev/null 2>&1 && tests=ON
package=OFF
[[ " ${stages[*]} " = *" python "* ]] && "$python" -c 'import nanobind' 2>/dev/null && package=ON
flags="-DWEFT_TESTS=$tests -DWEFT_PYTHON=$package -DPython_EXECUTABLE=$(command -v "$python")"

if run build 1 make BUILD="$build" CMAKE_FLAGS="$flags"; then
    for stage in "${stages[@]}"; do run_stage "$stage"; done
fi
printf '\n%s' "$summary"
exit $status
