"""Prints cells that NumPy wrote: name, Millrace's type, the values that NumPy reads back, and the cell in Base64.

python3 make_arrays.py | gzip -9n > arrays.tsv.gz
"""

import base64
import io
import zipfile

import numpy as np


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version=version)
    return file.getvalue()


def npz(save, **members):
    file = io.BytesIO()
    save(file, **members)
    return file.getvalue()


def spell(value):
    if isinstance(value, list):
        return "[" + ",".join(map(spell, value)) + "]"
    if isinstance(value, complex):
        return spell([value.real, value.imag])
    if isinstance(value, (str, bytes)):
        return "x" + (value.encode() if isinstance(value, str) else value).hex()
    return "null" if value is None else str(value).lower()


def show(name, element, cell):
    array = np.load(io.BytesIO(cell))
    if not isinstance(array, np.ndarray):
        array = array["arr" if "arr" in array.files else array.files[0]]
    shape = array.shape + ((2,) if array.dtype.kind == "c" else ())
    if array.dtype.kind in "Mm":
        array = array.astype(array.dtype.kind + "8[ns]")
    kind = element + ("[" + "x".join(map(str, shape)) + "]" if shape else "")
    print(name, kind, spell(array.tolist()), base64.b64encode(cell).decode(), sep="\t")


def values(dtype, count):
    steps = np.arange(count)
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        return np.array(([limits.max, limits.min] + list(range(count)))[:count], dtype)
    if dtype.kind in "SU":
        words = ["a\0b", "", "\0z", "é€😀", "tail\0", "\u0100", "\x7f\x80\u07ff\u0800\uffff\U0010ffff"]
        return np.array([words[i % 7].encode() if dtype.kind == "S" else words[i % 7] for i in steps], dtype)
    if dtype.kind in "Mm":
        ticks = (steps - 2) * (10**9 if "ps" in dtype.str else 7)
        return np.where(steps % 5 == 1, np.iinfo("i8").min, ticks).astype(dtype)
    if dtype.kind == "b":
        return steps % 3 == 0
    return (steps / 4 - 1 + (1j * steps if dtype.kind == "c" else 0)).astype(dtype)


ELEMENTS = {
    code: np.dtype(code).name for code in ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
}
ELEMENTS |= {"c8": "float32", "c16": "float64", "S17": "binary", "U7": "string", "m8[ms]": "int64", "m8[D]": "int64"}
ELEMENTS |= {f"M8[{unit}]": "timestamp[s]" for unit in ["Y", "M", "3M", "W", "D", "h", "m", "s", "25s"]}
ELEMENTS |= {"M8[ms]": "timestamp[ms]", "M8[us]": "timestamp[us]", "M8[ns]": "timestamp[ns]", "M8[ps]": "timestamp[ns]"}

for code, element in ELEMENTS.items():
    for order in "<>":
        dtype = np.dtype(order + code)
        for shape in [(), (7,), (0, 3), (2, 3), (2, 1, 3, 2)]:
            array = values(dtype, int(np.prod(shape))).reshape(shape)
            show(f"{dtype.str} {shape}", element, npy(array))
        show(f"{dtype.str} Fortran", element, npy(np.asfortranarray(array)))
        show(f"{dtype.str} zipped Fortran", element, npz(np.savez_compressed, arr=np.asfortranarray(array)))

grid = np.arange(6, dtype="f4").reshape(2, 3)
show("version 2", "float32", npy(grid, (2, 0)))
show("version 3", "float32", npy(grid, (3, 0)))
show("rank 5 Fortran", "int16", npy(np.arange(144, dtype="i2").reshape(2, 3, 4, 3, 2).T))
show("rank 40", "float32", npz(np.savez_compressed, arr=grid.reshape((1,) * 38 + (2, 3))))
show("bytes as booleans", "bool", npy(np.array([0, 1, 2, 128, 255], "u1").view("?")))
show("stored archive", "float32", npz(np.savez, arr=grid))
show("only member", "float32", npz(np.savez_compressed, other=grid))
show("arr among others", "float32", npz(np.savez_compressed, a=grid + 1, arr=grid, arrow=grid + 2))
# With no room in the old fields, zipfile writes the zip64 ones.
zipfile.ZIP64_LIMIT = zipfile.ZIP_FILECOUNT_LIMIT = 0
show("zip64", "float32", npz(np.savez_compressed, a=grid + 1, arr=grid))
