#!/bin/sh
# Open MPI's mpirun for this machine alone, over shared memory and loopback, with any number of
# ranks on any number of cores.
#
#   scripts/mpirun.sh -np 4 PROGRAM...
set -eu

# Open MPI would otherwise load every OpenCL driver, and look for displays, to survey the machine.
export HWLOC_COMPONENTS=-opencl,-gl
# With no /sys, as in a bare root, that survey complains, though every rank runs.
export HWLOC_HIDE_ERRORS=2
[ "$(id -u)" != 0 ] || set -- --allow-run-as-root "$@"
exec mpirun --oversubscribe --bind-to "${WEFT_BIND_TO:-none}" --mca pml ob1 --mca btl self,vader \
    --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 "$@"
