#!/bin/sh
# Runs fuzzers one after another, and stops at the first finding, whose input stays in BUILD/findings.
# Each keeps what it has learnt in BUILD/corpus.
#
#   scripts/fuzz.sh BUILD SECONDS FUZZER...    fuzzers: language einsum npy gauge cache header
set -eu
build=${1:?usage: scripts/fuzz.sh BUILD SECONDS FUZZER...}
seconds=${2:?usage: scripts/fuzz.sh BUILD SECONDS FUZZER...}
shift 2
mkdir -p "$build/findings"

# A request for much memory fails, as it would under a cap, and Weft must say so.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=64
for fuzzer; do
    case $fuzzer in
    npy | gauge) program=files ;;
    *) program=$fuzzer ;;
    esac
    echo "fuzz: $fuzzer, for $seconds s"
    "$build/tests/fuzz/fuzz_$program" -max_total_time="$seconds" -max_len=2048 -timeout=120 \
        -rss_limit_mb=4096 -verbosity=0 -print_final_stats=1 -dict="$build/corpus/$fuzzer.words" \
        -artifact_prefix="$build/findings/$fuzzer-" "$build/corpus/$fuzzer"
done
