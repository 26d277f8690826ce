"""With --tap, reports as the C tests do, so that scripts/run-tests counts these with them."""

import sys
from pathlib import Path

import pytest

# The pytest of Ubuntu 22.04 has no `pythonpath` setting.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))


def pytest_addoption(parser):
    parser.addoption("--tap", action="store_true")
    parser.addoption("--keep-going", action="store_true")


def pytest_configure(config):
    vars(config.option).setdefault("verbose", 0)  # which the terminal's plugin would have set


def pytest_collection_finish(session):
    if session.config.getoption("tap"):
        print(f"1..{len(session.items)}")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if not item.config.getoption("tap") or (report.when != "call" and report.passed):
        return
    name = f"{item.session.items.index(item) + 1} /python/{item.name.removeprefix('test_')}"
    if report.failed:
        print(
            f"not ok {name}", *(f"# {line}" for line in report.longreprtext.splitlines()), sep="\n"
        )
    else:
        print(f"ok {name}" + (f" # SKIP {report.longrepr[2]}" if report.skipped else ""))
