"""The package's functions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from numbers import Number
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Union

import numpy

from ._arrays import Array, Server, to_array, type_of, with_type_names
from ._process import InputError, Outcome, option_words, run
from ._result import Choice, Result

Method = Union[str, Callable[..., Any], None]

BOUNDS = ("max_ulp", "max_ulp_distance", "max_abs", "max_rel", "atol", "rtol")


def _run_method(command: str, method: Method, options: dict[str, Any], *more: str) -> Outcome:
    if callable(method):
        name = getattr(method, "__name__", None) or " ".join(repr(method).split())
        words = option_words(
            {"name": name, "timeout": 0, **options, "program": "-", "device": None}
        )
        server = Server(method, options)
        outcome = run([command, *words, *more], server)
        outcome.messages[:0] = server.warnings
        return outcome
    if method is not None and (not isinstance(method, str) or method.startswith("-")):
        raise InputError(f"a method is a name of the catalogue or a function, not {method!r:.80}")
    return run([command, *([] if method is None else [method]), *option_words(options), *more])


def _json(outcome: Outcome, path: Path) -> str:
    if outcome.status not in (0, 1) or not path.exists():
        raise outcome.error()
    outcome.warn()
    return path.read_text(encoding="utf-8")


def _result(outcome: Outcome, path: Path) -> Result:
    return Result(_json(outcome, path), outcome.text, outcome.status == 0)


def _load(outcome: Outcome, path: Path) -> Array:
    if outcome.status:
        raise outcome.error()
    outcome.warn()
    results: Array = numpy.load(path)
    return results


def _inputs(x: Any) -> Array:
    """The program would take unsigned integers of a float type's width for its bit patterns."""
    inputs = to_array(x)
    if inputs.dtype.kind == "u" and int(inputs.max(initial=0)) >= 2**63:
        raise InputError("x has an integer of 2^63 or more")
    return inputs.astype(numpy.int64) if inputs.dtype.kind == "u" else inputs


def _save(folder: str, name: str, values: Array) -> str:
    path = str(Path(folder, name))
    numpy.save(path, values)
    return path


def _listed(options: dict[str, Any], folder: str) -> dict[str, Any]:
    """The options, with an array of frequencies as a file."""
    frequency = options.get("frequency")
    listed = isinstance(frequency, (list, tuple)) or hasattr(frequency, "ndim")
    if not listed or isinstance(frequency, (Number, str)):  # NumPy's scalars have an ndim too
        return options
    values = numpy.atleast_1d(to_array(frequency))
    return {**options, "frequency": "@" + _save(folder, "frequency.npy", values)}


def evaluate(method: Method = None, x: Any = None, **options: Any) -> Array:
    """The results of a method at `x`, with a GPU's bits, as an array of the shape of `x`.

    `method` is a name such as "__sinf", or a function as for `sweep`; or leave it out, and give
    `expr=`, `kernel=` or `program=`. Your own code has the float type of `x` unless `type=` names
    another, and inputs that the method's type does not hold are rounded. bfloat16 results come as
    float32. With `for_`, the result has one more axis, for its values.
    """
    if x is None and not isinstance(method, str) and not callable(method):
        method, x = None, method
    if x is None:
        raise InputError("evaluate needs the inputs, x")
    options = with_type_names(options)
    if not isinstance(method, str) and not options.get("input"):
        options["type"] = options.get("type") or type_of(x)
    inputs = _inputs(x)
    with TemporaryDirectory() as folder:
        source = _save(folder, "x.npy", inputs.ravel() if inputs.size else numpy.zeros(1))
        path = Path(folder, "y.npy")
        options = _listed(options, folder)
        outcome = _run_method("eval", method, options, "--inputs", source, "-o", str(path))
        results = _load(outcome.without(folder), path)
    return results[: inputs.size].reshape(inputs.shape + results.shape[1:])


def _measure(command: str, method: Method, options: dict[str, Any]) -> Result:
    with TemporaryDirectory() as folder:
        path = Path(folder, "results.json")
        options = _listed(with_type_names(options), folder)
        outcome = _run_method(command, method, options, "-o", str(path))
        return _result(outcome.without(folder), path)


def sweep(method: Method = None, **options: Any) -> Result:
    """A method's error at every float of `range=(a, b)`, by default all, or at `samples=` of them.

    `method` is as for `evaluate`, or a function. That gets a NumPy array of inputs, float32 unless
    `type=` or `input=` says otherwise, and with `for_` the parameter too. It returns an array or a
    tensor. A broken bound, such as `max_ulp=2`, shows in `passed` and `first_failure`.

    PyTorch's own functions and any `torch.nn.Module` get a tensor on the CPU instead. With
    `device=`, such as "cuda", every function gets a tensor on that device.
    """
    return _measure("sweep", method, options)


def prove(method: str | None = None, **options: Any) -> Result:
    """A bound on a CUDA method's error at every double of `range=(a, b)`, by default all.

    `bound.max_ulp` is that bound, and `max_ulp.value` an error that some input attains. A broken
    limit shows in `passed`. With neither a proof nor a failing input, it raises `InputError`.
    """
    return _measure("prove", method, options)


def choose(**options: Any) -> Choice:
    """The cheapest CUDA code that keeps a budget, such as `max_ulp=2`, over `range=(a, b)`.

    The result is false if nothing qualifies. Otherwise `save` writes the header, and `expression`
    calls it.
    """
    with TemporaryDirectory() as folder:
        path = Path(folder, "choice.json")
        words = option_words(_listed(with_type_names(options), folder))
        outcome = run(["choose", *words, "-o", str(path)]).without(folder)
        return Choice(_json(outcome, path), outcome.text)


def _outputs(y: Any, inputs: Array, table: bool) -> Array:
    outputs = to_array(y)
    if table:
        shaped = outputs.ndim and outputs.shape[:-1] == inputs.shape
        return outputs.reshape(inputs.size, outputs.shape[-1]) if shaped else outputs
    if inputs.shape != outputs.shape:
        raise InputError(f"x has the shape {inputs.shape}, but y has {outputs.shape}")
    return outputs.ravel()


def check(x: Any, y: Any, **options: Any) -> Result:
    """Scores the outputs `y` that any program gave for the inputs `x`, and says what may be wrong.

    Both are arrays or tensors. Several outputs, as in `{"cpu": a, "gpu": b}`, are scored apart and
    compared. `no_match=True` skips the search for a method with the same bits, which compiles the
    catalogue once. With `for_`, `y` has a row for each of `x`.
    """
    options = with_type_names(options)
    named = dict(y) if isinstance(y, Mapping) else {"y": y}
    if not named or not all(isinstance(name, str) and "/" not in name for name in named):
        raise InputError("y needs at least one output, and names that are text without a /")
    if all(type_of(one) == "bf16" for one in named.values()) and not options.get("type"):
        options["type"] = "bf16"
        if type_of(x) != "bf16" and not options.get("input"):
            options["input"] = type_of(x)
    inputs = _inputs(x)
    table = options.get("for_") is not None
    with TemporaryDirectory() as folder, TemporaryDirectory() as outputs:
        files = [_save(folder, "x.npy", inputs.ravel())]
        files += [
            _save(outputs, f"{name}.npy", _outputs(one, inputs, table))
            for name, one in named.items()
        ]
        path = Path(folder, "results.json")
        words = option_words(_listed(options, folder))
        outcome = run(["check", *files, *words, "-o", str(path)])
        return _result(outcome.without(folder).without(outputs), path)


def assert_accurate(method: Method = None, **options: Any) -> Result:
    """Sweeps a method. A broken bound raises AssertionError, with the first failing input.

    The bounds are `max_ulp`, `max_ulp_distance`, `max_abs`, `max_rel`, and `atol` with `rtol`.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    if all(options.get(bound) is None or options[bound] is False for bound in BOUNDS):
        raise InputError(f"assert_accurate needs a bound: {', '.join(BOUNDS)}")
    result = sweep(method, **options)
    if result.passed:
        return result
    failure = result.first_failure
    reason = (
        f"at x = {failure.x!r} it gives {failure.y!r}, and the exact value is {failure.exact!r}"
        if failure
        else result.fault
    )
    raise AssertionError(f"{result.method} is not accurate enough: {reason}\n\n{result}")
