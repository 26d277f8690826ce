"""A results file as objects."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._process import InputError, run

HEX_FLOATS = {"x", "y", "exact", "rounded", "lo", "hi", "angle"}
MAXIMA = {"max_ulp", "max_abs", "max_rel", "angle_abs", "function_abs"}
COUNTS = {"points", "misrounded", "nonfinite", "outside"}
SHARED = {"method", "fn", "type", "backend", "range", "exhaustive"}
# A results file leaves out a field that does not apply.
OPTIONAL = MAXIMA | {"first_failure", "caveat", "compiler", "fault", "parameter", "lower_bound"}
OPTIONAL |= {"table_size", "memory_check"}


def _convert(key: str, value: Any) -> Any:
    if isinstance(value, dict):
        return Record(value)
    if isinstance(value, list):
        return [_convert(key, item) for item in value]
    if key in HEX_FLOATS and isinstance(value, str):
        number = value.lstrip("-")
        return float.fromhex(value) if number[:2] == "0x" or number in ("inf", "nan") else value
    return value


class Record(Mapping[str, Any]):
    """An object of sinescope's JSON, with fields as attributes and hex floats as floats."""

    _optional = OPTIONAL

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, key: str) -> Any:
        return _convert(key, self._fields[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or (name not in self and name not in self._optional):
            raise AttributeError(f"there is no field {name!r}")
        return self.get(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        return f"Record({', '.join(f'{key}={value!r}' for key, value in self.items())})"


def _series_fields(sweeps: list[dict[str, Any]]) -> dict[str, Any]:
    """What several sweeps say together. Each point says which sweep it is of."""

    def points(key: str) -> list[dict[str, Any]]:
        return [
            {**one[key], "method": one["method"], "parameter": one.get("parameter")}
            for one in sweeps
            if one.get(key)
        ]

    fields = {key: sweeps[0][key] for key in SHARED}
    fields |= {key: sum(one[key] for one in sweeps) for key in COUNTS}
    fields["max_ulp_distance"] = max(one["max_ulp_distance"] for one in sweeps)
    for key in MAXIMA:
        fields[key] = max(points(key), key=lambda point: point["value"], default=None)
    for key in ("caveat", "compiler", "fault"):
        fields[key] = next((one[key] for one in sweeps if one.get(key)), None)
    fields["first_failure"] = min(
        points("first_failure"), key=lambda point: abs(float.fromhex(point["x"])), default=None
    )
    return fields


class Result(Record):
    """What `sweep` or `check` found: the fields of the results file, and those of its sweep.

    Such are `max_ulp.value`, `max_ulp.x`, `max_abs`, `points`, `misrounded`, `exhaustive`,
    `first_failure` and, from `check`, `diagnoses`. With `for_` or several outputs, the maxima and
    counts are those of all the `sweeps`. `passed` is whether every bound held, and `str()` gives
    the summary.
    """

    def __init__(self, source: str, summary: str, passed: bool) -> None:
        whole = json.loads(source)
        sweeps = whole["sweeps"]
        super().__init__(whole | (sweeps[0] if len(sweeps) == 1 else _series_fields(sweeps)))
        self._source = source
        self._summary = summary.rstrip()
        self.passed = passed

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._summary

    def _repr_html_(self) -> str:
        """The summary as a table, for a notebook. Its first column names the rows."""
        rows: list[list[str]] = []
        for line in self._summary.splitlines():
            if line[:1].strip() or not rows:
                name, _, value = line.partition("  ")
                rows.append([name, value.strip()])
            elif line.strip():
                rows[-1][1] += "\n" + line.strip()
        left = "text-align: left; vertical-align: top"
        cells = (
            f'<tr><th style="{left}">{html.escape(name)}</th>'
            f'<td style="{left}; white-space: pre-wrap; font-family: monospace">'
            f"{html.escape(value)}</td></tr>"
            for name, value in rows
        )
        return f"<table>{''.join(cells)}</table>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the results file, which `sinescope report` and `sinescope compare` read."""
        Path(path).write_text(self._source, encoding="utf-8")

    def report(self, path: str | os.PathLike[str], *others: Result, recorded: bool = False) -> None:
        """Writes a report of this and any other results: .html or .svg with gnuplot, or .md.

        `recorded` adds the GPU run that comes with sinescope.
        """
        with TemporaryDirectory() as folder:
            files = [Path(folder, f"result-{i + 1}.json") for i in range(1 + len(others))]
            for result, file in zip((self, *others), files):
                result.save(file)
            extra = ["--recorded"] if recorded else []
            outcome = run(["report", *map(str, files), *extra, "-o", os.fspath(path)])
        if outcome.status:
            raise outcome.error()


class Choice(Record):
    """What `choose` found: the fields of its JSON. It is false if nothing qualifies.

    Such are `method`, the header `cuda`, the `expression` that calls it, `max_ulp`, `max_abs` and
    `candidates`. One that does not apply is None, and `str()` gives what the command prints.
    """

    _optional = OPTIONAL | {"cuda", "expression", "cosine_expression", "composed"}
    _optional |= {"exhaustive", "points", "left_out"}

    def __init__(self, source: str, summary: str) -> None:
        super().__init__(json.loads(source))
        self._summary = summary.rstrip()

    def __bool__(self) -> bool:
        return self.method is not None

    def __repr__(self) -> str:
        return self._summary

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the header. If nothing qualifies, it raises `InputError` and writes no file."""
        if not self:
            raise InputError(f"nothing qualifies, so there is no header to save\n\n{self}")
        Path(path).write_text(self.cuda, encoding="utf-8")
