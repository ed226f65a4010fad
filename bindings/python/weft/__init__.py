"""Weft fuses an expression over arrays or lattice fields into a few kernels, for CPUs and GPUs.

weft.evaluate("sum(x * x)", x=a)

@weft.jit
def norm(x):
    return weft.sqrt(weft.sum(x * x))
"""

from ._array import Array as Array
from ._core import version as _version
from ._device import Device as Device
from ._device import describe_devices as describe_devices
from ._errors import CompilerError as CompilerError
from ._errors import DeviceError as DeviceError
from ._errors import Error as Error
from ._errors import FunctionError as FunctionError
from ._errors import InputError as InputError
from ._errors import OperatingSystemError as OperatingSystemError
from ._errors import OutOfMemoryError as OutOfMemoryError
from ._field import Field as Field
from ._field import Lattice as Lattice
from ._field import describe_file as describe_file
from ._field import load_field as load_field
from ._field import save_field as save_field
from ._jit import Jit as Jit
from ._jit import jit as jit
from ._plan import Explanation as Explanation
from ._plan import Output as Output
from ._plan import Plan as Plan
from ._plan import StepTime as StepTime
from ._plan import evaluate as evaluate
from ._plan import explain as explain
from ._point import PointFunction as PointFunction
from .language import *  # noqa: F403

__version__ = _version
