"""Usage: check.py COMMAND...

Has NumPy write files, the command (copy.c) load and save them, and NumPy read the copies.
"""
import itertools
import os
import subprocess
import sys
import tempfile

import numpy as np

NUMBERS = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split()
SHAPES = [(7,), (5, 3), (4, 3, 2), (0,), (0, 3), (2, 0, 3), (1, 6), (6, 1), (3, 1, 4), (1, 1, 1)]
FIELDS = [("tag", "u1"), ("mass", "f8"), ("position", "f4", (3,))]
BODY = np.dtype(FIELDS, align=True)
random = np.random.default_rng(1)


def numbers(dtype, shape, order="C"):
    values = random.uniform(0, 100, shape) * random.integers(0, 2, shape)
    if np.dtype(dtype).kind == "c":
        values = values - 1j * random.uniform(0, 100, shape)
    return values.astype(dtype, order=order)


def bodies(dtype, shape, order="C"):
    array = np.zeros(shape, dtype, order)
    for name in dtype.names:
        array[name] = numbers("f8", array[name].shape)
    return array


def loadable():
    """Yields a name, an array and a format version."""
    for version, order, shape in itertools.product([1, 2, 3], "CF", SHAPES[:3]):
        for code, ends in itertools.product(NUMBERS, "<>"):
            yield "numbers", numbers(ends + code, shape, order), version
    for order, shape in itertools.product("CF", SHAPES + [(3000, 50), (40, 70, 90)]):
        yield "shape", numbers(">f8", shape, order), 1
        yield "body", bodies(BODY, shape, order), 2
    yield "view", numbers("f4", (9, 8, 7)).transpose(1, 0, 2)[::2], 1
    yield "special", np.array([np.inf, -np.inf, np.nan, -0.0, 5e-324]), 1


def unloadable():
    """Yields a name, an array and what the message must say."""
    for dtype in ["U3", "S3", "O", "M8[s]", "m8[ms]", "V4", "g", "G"]:
        yield "dtype", np.zeros(3, dtype), np.dtype(dtype).str[:2]
    yield "scalar", np.array(1.5), "0 dimensions"
    yield "four", np.zeros((2, 2, 2, 2)), "4 dimensions"
    yield "record", np.zeros(2, BODY), "'mass'"
    yield "greek", np.zeros(2, [("α", "f4")]), "not a supported number type"
    yield "wide", np.zeros(1, [(f"field{k}", "f4") for k in range(5000)]), "limit"
    yield "body-packed", np.zeros(2, FIELDS), "align=True"
    yield "body-swapped", np.zeros(2, BODY.newbyteorder(">")), "'>f8'"


def write(path, array, version):
    with open(path, "wb") as file:
        np.lib.format.write_array(file, array, (version, 0))


def is_copied(path, array):
    if not os.path.exists(path + ".out"):
        return False
    copy = np.load(path + ".out")
    if (copy.shape, copy.dtype) != (array.shape, array.dtype.newbyteorder("<")):
        return False
    if array.dtype.names:
        return np.array_equal(copy, array)
    return copy.tobytes() == array.astype(copy.dtype).tobytes()


def main(folder):
    good, bad = {}, {}
    for k, (name, array, version) in enumerate(loadable()):
        good[path := f"{folder}/{name}-{k}.npy"] = array
        write(path, array, version)
    for k, (name, array, words) in enumerate(unloadable()):
        bad[path := f"{folder}/{name}-{k}.npy"] = words
        write(path, array, 3)
    bad[path := f"{folder}/archive.npz"] = "zip archive"
    np.savez(path, np.zeros(3))

    said = subprocess.check_output([*sys.argv[1:], *good, *bad], text=True).splitlines()
    message = {path: "".join(line for line in said if path in line) for path in [*good, *bad]}
    failed = [path for path, array in good.items() if not is_copied(path, array)]
    failed += [path for path, words in bad.items() if words not in message[path]]
    for path in failed:
        print("FAILED:", os.path.basename(path), message[path])
    print(f"{len(message) - len(failed)} passed, {len(failed)} failed")
    return bool(failed)


with tempfile.TemporaryDirectory() as work:
    sys.exit(main(work))
