"""The accuracy of a sine or cosine: CUDA's, with or without a GPU, or any function's on arrays.

    import numpy, sinescope
    y = sinescope.evaluate("__sinf", numpy.linspace(0, 1e4, 1000, dtype="f4"))
    r = sinescope.sweep(numpy.sin, range=(0, 1e4))
    print(r.max_ulp.value, r.max_ulp.x)

This package drives the `sinescope` program, which does all the arithmetic. Keywords are the
program's options, with `_` for `-`, and `for_` for `--for`. A pair stands for `A:B`, True for a
switch, and a list for an option that is repeated or for the words of `program`. `type` and `input`
also take NumPy's and PyTorch's dtypes. Only `device` is the package's own: see `sweep`.
"""

from ._api import assert_accurate, check, choose, evaluate, prove, sweep
from ._process import Error, FaultError, InputError, MachineError, SinescopeWarning
from ._result import Choice, Record, Result

__all__ = [
    "Choice",
    "Error",
    "FaultError",
    "InputError",
    "MachineError",
    "Record",
    "Result",
    "SinescopeWarning",
    "assert_accurate",
    "check",
    "choose",
    "evaluate",
    "prove",
    "sweep",
]
