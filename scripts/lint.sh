#!/usr/bin/env bash
# Runs every static check, and fails at the end if any did. BUILD is a finished build with tests.
#
#   scripts/lint.sh BUILD VENV
set -u
build=${1:?usage: scripts/lint.sh BUILD VENV}
bin=${2:?usage: scripts/lint.sh BUILD VENV}/bin
failed=

# check NAME COMMAND...: shows the command's output only if it fails.
check() {
    local name=$1 output
    shift
    echo "lint: $name"
    output=$("$@" 2>&1) || { echo "$output"; failed+=" $name"; }
}

# on PATTERNS COMMAND...: runs the command on the project's files that match.
on() {
    local patterns
    read -ra patterns <<<"$1"
    shift
    git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0r "$@"
}

# Only what the build compiles: a template is checked in the file that includes it.
tidy() {
    set -o pipefail
    sed -nE 's/^ *"file": "(.*\.c)",?$/\1/p' "$build/compile_commands.json" |
        grep -vF "$(realpath "$build")/" | sort -u |
        xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
        sed -E '/warnings? generated/d'
}

check clang-format on '*.c *.h *.cpp *.hpp *.inc' clang-format --dry-run -Werror
check include-order on '*.c *.h *.cpp *.hpp *.inc' "$bin/python" scripts/include_order.py
check ruff-check "$bin/ruff" check
check ruff-format "$bin/ruff" format --diff
check mypy on '*.py :!tests' "$bin/mypy"
check shellcheck on '*.sh .ci/run' shellcheck
check clang-tidy tidy
if [ -f "$build/libweft-sycl.so" ]; then
    check clang-tidy-sycl cmake --build "$build" --target lint_sycl --parallel "$(nproc)"
else
    echo "lint: skipped clang-tidy on the SYCL plug-in, which 'make sycl' has not built"
fi

[ -z "$failed" ] || { echo "lint: failed:$failed" >&2; exit 1; }
