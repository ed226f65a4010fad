#!/bin/sh
# The command: values, files, fields, explanations and exit statuses.
set -eux

[ "$(weft eval 'sum(x * s)' 'x=[[1, 2], [3, 4]]' s=0.5)" = 5.0 ]
echo 'a = arange(8).reshape(2, 4); b = a * a' >program.py
weft eval -f program.py -o a=a.npy -o b=b.npy --threads 1 --no-vectorize
[ "$(weft eval 'max(b - a)' a=a.npy b=b.npy --device cpu:native)" = 42 ]
[ "$(weft eval 'site_sum(a * shift(a, 1))' --field a=a.npy --dims 2)" = 76 ]
[ "$(weft eval 'site_sum(coordinate(0))' --lattice 4x2)" = 12 ]
weft info a.npy | grep -q int64
weft explain 'a + 1' a=a.npy --json | grep -q '"kernels"'

echo 'double less(double x) { return x - STEP; }' >less.c
[ "$(weft eval 'sum(f(x))' 'x=[1.5, 2.5]' --function f=less.c:less -D STEP=1)" = 2.0 ]

status=0
weft eval 'a + absent' a=a.npy || status=$?
[ "$status" = 2 ]
