"""Finds and runs the program, and turns its messages into exceptions and warnings."""

from __future__ import annotations

import numbers
import os
import shlex
import socket
import subprocess
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

PACKAGE = Path(__file__).parent
PREFIX = "sinescope: "
REPEATABLE = ("--include", "--host-flags", "--nvcc-flags", "--inputs-from", "--require")


class Error(Exception):
    """sinescope could not do what was asked. The message is its own."""


class FaultError(Error):
    """The code under test crashed, went out of bounds or ran into an infinite loop."""


class InputError(Error, ValueError):
    """An option, an array or the code is not valid, or a bound cannot be decided."""


class MachineError(Error):
    """This machine lacks something, such as nvcc."""


class SinescopeWarning(UserWarning):
    """Something that the program said on the way, such as that inputs were rounded."""


def program() -> str:
    """$SINESCOPE, or else the program that came with the package, or that of its checkout."""
    named = os.environ.get("SINESCOPE")
    own = [PACKAGE / "bin" / "sinescope", PACKAGE.parents[1] / "build" / "sinescope"]
    for path in [Path(named)] if named else own:
        if path.is_file():
            return str(path)
    raise MachineError(f"the program is not at {named or own[0]}: install the package again")


def environment() -> dict[str, str]:
    """This process's, with the nvcc of the `nvcc` extra first on the PATH."""
    folders = [Path(entry, "nvidia", "cu13", "bin").absolute() for entry in sys.path]
    found = [str(folder) for folder in folders if (folder / "nvcc").is_file()]
    return {**os.environ, "PATH": os.pathsep.join([*found[:1], *os.get_exec_path()])}


def _word(value: Any) -> str:
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    raise InputError(f"{value!r} is no number, text or path")


def _end(value: Any) -> str:
    """A float's shortest decimal may lie inside the range, which would then lack that float."""
    word = _word(value)
    if isinstance(value, (numbers.Integral, str)) or Decimal(word) == Decimal(float(value)):
        return word
    return float(value).hex()


def _span(value: Any) -> str:
    if isinstance(value, range):
        if value.step != 1:
            raise InputError(f"{value!r} has a step")
        value = (value.start, value.stop - 1)
    return ":".join(map(_end, value)) if isinstance(value, (tuple, list)) else _word(value)


def option_words(options: Mapping[str, Any]) -> list[str]:
    """Keywords as options of the command line."""
    words = []
    for keyword, value in options.items():
        option = "--" + keyword.rstrip("_").replace("_", "-")
        if option in ("--json", "--output", "--help"):
            raise InputError(f"{keyword} is for the command line; a result can save itself")
        if value is None or value is False:
            continue
        if option == "--device":
            raise InputError("device= is for a Python function; backend= says where CUDA code runs")
        if value is True:
            words.append(option)
        elif option == "--range":
            words += [option, _span(value)]
        elif option == "--for" and isinstance(value, Mapping):
            for name, span in value.items():
                words += [option, f"{name}={_span(span)}"]
        elif option == "--for" and isinstance(value, (tuple, list)):
            span = value[1] if len(value) == 2 else value[1:]
            words += [option, f"{value[0]}={_span(span)}"]
        elif option == "--program" and isinstance(value, (tuple, list)):
            words += [option, shlex.join(map(_word, value))]
        elif option in REPEATABLE and isinstance(value, (tuple, list)):
            for item in value:
                words += [option, _word(item)]
        else:
            words += [option, _word(value)]
    return words


@dataclass
class Outcome:
    """How a run ended."""

    status: int
    text: str
    messages: list[str]

    def error(self) -> Error:
        """The exception for a run that gave no result."""
        kind = {1: FaultError, 2: InputError, 3: MachineError}.get(self.status)
        if kind and self.messages:
            return kind(self.messages[-1])
        return Error("\n".join([f"sinescope ended with status {self.status}", *self.messages]))

    def without(self, folder: str) -> Outcome:
        """The same, with the files of a temporary folder under their bare names."""
        text, *messages = (part.replace(folder + "/", "") for part in (self.text, *self.messages))
        return Outcome(self.status, text, messages)

    def warn(self) -> None:
        """Passes on the messages of a run that gave a result, in the name of the API's caller."""
        level, frame = 1, sys._getframe()
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        for message in self.messages:
            if not message.startswith(("running on the ", "wrote ")):
                warnings.warn(message.removeprefix("warning: "), SinescopeWarning, stacklevel=level)


def run(words: Sequence[str], serve: Callable[[socket.socket], None] | None = None) -> Outcome:
    """Runs the program. `serve` is given the socket that is its standard input.

    The program does not outlive the call, even if Ctrl-C or an exception of `serve` ends that.
    """
    ours, theirs = socket.socketpair()
    ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20)  # room for a batch
    with ours, theirs, TemporaryFile() as out, TemporaryFile() as err:
        child = subprocess.Popen(
            [program(), *words],
            stdin=theirs.fileno() if serve else subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            env=environment(),
        )
        try:
            theirs.close()
            if serve:
                serve(ours)
            child.wait()
        finally:
            child.terminate()
            child.wait()
        out.seek(0)
        err.seek(0)
        text, said = (stream.read().decode(errors="replace") for stream in (out, err))
    messages = [part.strip() for part in ("\n" + said).split("\n" + PREFIX) if part.strip()]
    return Outcome(child.returncode, text, messages)
