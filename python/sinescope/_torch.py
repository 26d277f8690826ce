"""Functions on PyTorch's tensors. The package uses only a PyTorch that its caller has imported."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

from ._process import InputError, MachineError


def is_torch(function: Any) -> bool:
    """Whether PyTorch defines a callable, or a class of it or of the object whose method it is."""
    while isinstance(function, functools.partial):
        function = function.func
    owner = getattr(function, "__self__", None)
    origins = [function, getattr(function, "__objclass__", None)]
    origins += [*type(function).__mro__, *type(owner).__mro__]
    return any(str(getattr(one, "__module__", "")).split(".")[0] == "torch" for one in origins)


def on_tensors(function: Callable[..., Any], device: Any, bfloat16: bool) -> Callable[..., Any]:
    """The function, with the array that is its first argument made a tensor on `device`."""
    torch = sys.modules.get("torch")
    if torch is None:
        raise InputError("device= gives the function PyTorch's tensors: import torch first")
    try:
        place = torch.device("cpu" if device is None else device)
    except (RuntimeError, TypeError) as error:
        raise InputError(f"device={device!r:.80} is no device of PyTorch: {error}") from None
    try:
        torch.empty(1, device=place)
    except (RuntimeError, AssertionError, ImportError) as error:  # by its build and the device
        raise MachineError(f"PyTorch cannot use the device {place}: {error}") from error

    def call(inputs: Any, *parameter: int) -> Any:
        tensor = torch.from_numpy(inputs)
        return function((tensor.bfloat16() if bfloat16 else tensor).to(place), *parameter)

    return call
