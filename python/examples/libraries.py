"""Sweeps every float through the sines that graders take their expected values from.

    python libraries.py FOLDER

Each result is saved there, under the name of its library.
"""

import platform
import sys
from pathlib import Path

import numpy
import torch

import sinescope


def main(folder: Path) -> None:
    """Sweeps the C library, NumPy, and PyTorch on the CPU and on a GPU if there is one."""
    folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # the other cores are scoring
    glibc = " ".join(platform.libc_ver())
    sinescope.sweep("sinf", host=True, name=f"{glibc} sinf").save(folder / "glibc.json")
    sinescope.sweep(numpy.sin, name=f"NumPy {numpy.__version__} sin").save(folder / "numpy.json")
    for device in ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]:
        name = f"PyTorch {torch.__version__} sin, {device}"
        sinescope.sweep(torch.sin, device=device, name=name).save(folder / f"torch-{device}.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
