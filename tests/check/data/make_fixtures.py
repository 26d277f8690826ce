"""Writes the NumPy fixtures of this folder. The tests read them and need no Python."""

import pickle

import numpy as np
from numpy.lib.format import write_array
from safetensors.numpy import save_file

# The inputs are 1, 2, 3 and the outputs 0.75, 0.875, 0.125, which every type holds.
x = np.array([1, 2, 3], "<f4")
y = np.array([0.75, 0.875, 0.125], "<f4")
pairs = np.column_stack([x, y])

np.save("f32.npy", pairs)
np.save("f16_big.npy", pairs.astype(">f2"))
np.save("f64_big_fortran.npy", np.asfortranarray(pairs.astype(">f8")))
np.save("stacked.npy", np.stack([x, y]))
np.save("three_columns.npy", np.column_stack([y, -x, x]))
for version in (2, 3):
    with open(f"version{version}.npy", "wb") as file:
        write_array(file, pairs, (version, 0))
np.save("x.npy", x)
np.save("y_f16.npy", y.astype("<f2").reshape(3, 1))
np.save("bf16_bits.npy", (pairs.view("<u4") >> 16).astype("<u2"))
np.save("integers.npy", pairs.astype("<i8"))
np.save("x_integers.npy", x.astype(">i2"))
np.save("objects.npy", pairs.astype(object))
np.save("structured.npy", np.rec.fromarrays([x, y]))
np.savez("archive.npz", x=x, y=y)
for name in ("y.safetensors", "safetensors.bin"):
    save_file({"y": y}, name)
x.tofile("x.bin")
y.tofile("y.bin")
with open("pairs.pkl", "wb") as file:
    pickle.dump(pairs.tolist(), file)
