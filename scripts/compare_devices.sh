#!/usr/bin/env bash
# Prints the median time of a few programs on each device, over a square of float32.
#
#   scripts/compare_devices.sh WEFT SIDE DEVICE...
set -euo pipefail

weft=${1:?usage: scripts/compare_devices.sh WEFT SIDE DEVICE...} side=$2
shift 2
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
"$weft" eval --device "$1" 'random_uniform(1, 0, (n, n), float32)' "n=$side" -o "$folder/x.npy"

printf '%10s' "$@"
echo '  ms'
while read -r program; do
    for device; do
        printf '%10s' "$("$weft" time --device "$device" --repeat 20 "$program" "x=$folder/x.npy" |
            awk '$1 == "median" { print $2 }')"
    done
    echo "  $program"
done <<'EOF'
tanh(2 * x + 1)
x.T + 1
sum(x)
sum(x, axis=0)
e = exp(x - max(x, axis=1, keepdims=True)); e / sum(e, axis=1, keepdims=True)
cumsum(x, axis=1)
EOF
