"""One rank of a job that runs cases, and saves their results for test_cases.py.

python -m tests.mpi.rank DEVICE JOBS_FILE, where each job is a case's name and a grid or None.
"""

import ctypes
import json
import pickle
import sys
from ctypes import POINTER, c_char_p, c_int, c_void_p
from pathlib import Path

from tests.oracle.binding import Context, WeftError, library
from tests.oracle.lattice.running import run

from .cases import CASES
from .conftest import BUILD


class RanksContext(Context):
    def __init__(self, mpi, world, device, grid):
        weft = library()
        weft.weft_open_ranks.restype, weft.weft_open_ranks.argtypes = c_void_p, (c_char_p, c_void_p)
        weft.weft_context_set_grid.argtypes = (c_void_p, c_int, POINTER(c_int))
        self.handle = weft.weft_open_ranks(device.encode(), mpi.weft_mpi_ranks_from_handle(world))
        self.require(weft.weft_context_status(self.handle) == 0)
        if grid:
            parts = (c_int * len(grid))(*grid)
            self.require(weft.weft_context_set_grid(self.handle, len(grid), parts) == 0)


def main(device, jobs_file):
    library()
    mpi = ctypes.CDLL(str(BUILD / "libweft_mpi.so"), ctypes.RTLD_GLOBAL)
    mpi.weft_mpi_ranks_from_handle.restype = c_void_p
    rank, world = c_int(), 0  # Open MPI's handle of MPI_COMM_WORLD
    mpi.weft_mpi_command_start(ctypes.byref(rank))
    outcomes = []
    for name, grid in json.loads(Path(jobs_file).read_text()):
        context = RanksContext(mpi, world, device, grid)
        try:
            outcomes.append(run(context, CASES[name]))
        except WeftError as error:
            outcomes.append(str(error))
        context.close()
    Path(f"rank{rank.value}.pickle").write_bytes(pickle.dumps(outcomes))
    mpi.weft_mpi_command_finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
