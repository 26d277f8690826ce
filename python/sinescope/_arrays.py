"""Arrays and tensors in, and a function on arrays as a program for `--program -`."""

from __future__ import annotations

import socket
import struct
from collections.abc import Callable
from typing import Any

import numpy
from numpy.typing import NDArray

from ._process import InputError
from ._torch import is_torch, on_tensors

Array = NDArray[Any]

# NumPy lacks bfloat16. Its values are held as float32, of which they are the upper halves.
DTYPES = {
    "f32": "float32",
    "f64": "float64",
    "f16": "float16",
    "bf16": "bfloat16",
    "u8": "uint8",
    "i16": "int16",
    "u16": "uint16",
    "i32": "int32",
    "u32": "uint32",
}
FLOATS = [key for key in DTYPES if "f" in key]
HEAD = struct.Struct("=Ii")


def _dtype_name(dtype: Any) -> str:
    """Such as "float32", for a dtype of NumPy or PyTorch, a type of scalars, or such a name."""
    if isinstance(dtype, type):
        try:
            dtype = numpy.dtype(dtype)
        except (TypeError, ValueError):  # such as numpy.floating or torch.FloatTensor
            return str(dtype)
    return str(getattr(dtype, "name", None) or dtype).removeprefix("torch.")


def with_type_names(options: dict[str, Any]) -> dict[str, Any]:
    """The options, with sinescope's names for the dtypes of `type` and `input`.

    Text is never given to NumPy, for which "f16" and "u8" count bytes.
    """
    named = dict(options)
    for keyword, keys in (("type", FLOATS), ("input", list(DTYPES))):
        value = options.get(keyword)
        if value is None or value is False:
            continue
        name = _dtype_name(value)
        named[keyword] = next((key for key in keys if name in (key, DTYPES[key])), None)
        if named[keyword] is None:
            known = ", ".join(f"{DTYPES[key]} ({key})" for key in keys)
            raise InputError(f"{keyword}= cannot be {name:.80}: it takes {known}")
    return named


def type_of(value: Any) -> str | None:
    """sinescope's name for the float type of an array or tensor."""
    name = _dtype_name(getattr(value, "dtype", None))
    return next((key for key in FLOATS if DTYPES[key] == name), None)


def to_array(value: Any) -> Array:
    """An array with the values of a tensor on any device, of an array or of numbers."""
    if isinstance(value, numpy.ma.MaskedArray):
        raise InputError("a masked array would lose its mask: pass its compressed()")
    halved = type_of(value) == "bf16"
    if hasattr(value, "detach"):  # PyTorch
        value = value.detach().cpu()
        value = value.float() if halved else value
    elif hasattr(value, "__cuda_array_interface__") and hasattr(value, "get"):  # CuPy
        value = value.get()
    array = numpy.asarray(value, numpy.float32 if halved else None)
    if array.dtype.kind not in "fiu":
        raise InputError(f"expected real numbers, and got {array.dtype} from {value!r:.80}")
    return array


def _decode(data: bytearray, name: str) -> Array:
    if name == "bf16":
        return (numpy.frombuffer(data, numpy.uint16).astype(numpy.uint32) << 16).view("float32")
    return numpy.frombuffer(data, DTYPES[name])


def _encode(results: Array, name: str) -> Array:
    if name != "bf16":
        return numpy.ascontiguousarray(results, DTYPES[name])
    bits = numpy.ascontiguousarray(results, numpy.float32).view(numpy.uint32)
    halves = bits >> 16
    if not numpy.array_equal((halves << 16).view(numpy.float32), results, equal_nan=True):
        raise InputError("the function's results are no bfloat16 values: round them to that")
    return halves.astype(numpy.uint16)


def _receive(channel: socket.socket, size: int) -> bytearray | None:
    data = bytearray(size)
    rest = memoryview(data)
    while rest:
        count = channel.recv_into(rest)
        if not count:
            return None
        rest = rest[count:]
    return data


class Server:
    """Answers the program's batches with a function, which is called in this thread."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self.result_type = options.get("type") or "f32"
        self.input_type = options.get("input") or self.result_type
        device = options.get("device")
        if device is not None or is_torch(function):
            function = on_tensors(function, device, self.input_type == "bf16")
        self.function = function
        self.takes_parameter = options.get("for_") is not None
        self.warnings: set[str] = set()

    def answer(self, inputs: Array, parameter: int) -> Array:
        """The function's results, as the program takes them."""
        arguments = (inputs, parameter) if self.takes_parameter else (inputs,)
        with numpy.errstate(all="ignore"):  # infinities and NaN are among the inputs
            results = to_array(self.function(*arguments))
            if results.shape != inputs.shape:
                raise InputError(
                    f"the function gave the shape {results.shape} for inputs of {inputs.shape}"
                )
            encoded = _encode(results, self.result_type)
        if results.itemsize > encoded.itemsize and self.result_type != "bf16":
            self.warnings.add(
                f"the function's {results.dtype} results are rounded to {encoded.dtype}, and "
                "scored as that; type= names another"
            )
        return encoded

    def __call__(self, channel: socket.socket) -> None:
        """Serves until the program is done."""
        while head := _receive(channel, HEAD.size):
            count, parameter = HEAD.unpack(head)
            size = 2 if self.input_type == "bf16" else numpy.dtype(DTYPES[self.input_type]).itemsize
            data = _receive(channel, count * size)
            if data is None:
                return
            results = self.answer(_decode(data, self.input_type), parameter)
            try:
                channel.sendall(results.data)
                channel.sendall(head)
            except ConnectionError:  # the program has ended, and says why
                return
