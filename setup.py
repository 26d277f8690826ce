"""Has pip build the program with make, and put it into the package. mk/python.mk tells more."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

VERSION = next(
    line.split()[-1] for line in Path("Makefile").read_text().splitlines() if "VERSION :=" in line
)
BUILD = os.environ.get("SINESCOPE_BUILD", "build")


class BuildWithProgram(build_py):
    """Adds the program, and for `make wheel` the libraries too."""

    def run(self) -> None:
        """Builds them all. An editable install finds the program in build/."""
        package = Path(self.build_lib, "sinescope")
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        subprocess.run(["make", "-s", f"BUILD={BUILD}"], check=True)
        if "SINESCOPE_BUNDLE" in os.environ:
            shutil.copytree(os.environ["SINESCOPE_BUNDLE"], package, dirs_exist_ok=True)
        else:
            (package / "bin").mkdir(parents=True, exist_ok=True)
            shutil.copy(Path(BUILD, "sinescope"), package / "bin")


class WheelForAnyPython(bdist_wheel):
    """The program suits one platform, and every Python."""

    def get_tag(self) -> tuple[str, str, str]:
        """A bundle's platform is that which scripts/bundle has checked."""
        platform = super().get_tag()[2]
        prefix = os.environ.get("SINESCOPE_PLATFORM", "linux")
        return "py3", "none", platform.replace("linux", prefix, 1)


class BinaryDistribution(Distribution):
    """Tells setuptools that the package is not pure Python."""

    def has_ext_modules(self) -> bool:
        """It holds a program."""
        return True


setup(
    version=VERSION,
    distclass=BinaryDistribution,
    cmdclass={"build_py": BuildWithProgram, "bdist_wheel": WheelForAnyPython},
    options={"build": {"build_base": f"{BUILD}/python"}},
)
