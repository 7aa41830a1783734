"""Writes the images of this folder, and expected.tsv: the pixels that Pillow and OpenCV read from them.

Needs numpy, Pillow, OpenCV and libjpeg-turbo's cjpeg. A line holds the file, the Pillow mode or "stored" for OpenCV,
the size resized to or "-", the element type, the shape, and the CRC-32 of the little-endian pixels.
"""

import io
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

HERE = Path(__file__).parent
RNG = np.random.default_rng(1)
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]


def photo(height, width, mode="RGB"):
    coarse = RNG.integers(0, 256, (height // 6 + 2, width // 6 + 2, len(mode)), np.uint8)
    smooth = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    pixels = np.clip(smooth * 1.5 - 64 + RNG.normal(0, 8, smooth.shape), 0, 255).astype(np.uint8)
    return Image.frombytes(mode, (width, height), pixels.tobytes())


def saved(image, kind, **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def cjpeg(options, height=21, width=35):
    source = saved(photo(height, width), "PPM")
    return subprocess.run(["cjpeg", *options.split()], input=source, capture_output=True, check=True).stdout


def jpegs():
    yield "420", cjpeg("-sample 2x2", 70, 83)
    for name, factors in {"444": "1x1", "422": "2x1", "440": "1x2", "411": "4x1", "mixed": "1x2,2x2,2x1"}.items():
        yield name, cjpeg(f"-optimize -sample {factors}")
    yield "narrow", cjpeg("-optimize", 9, 3)
    yield "finest", cjpeg("-quality 100", 16, 16)
    yield "coarsest", cjpeg("-optimize -quality 1")
    yield "gray", cjpeg("-grayscale -sample 2x2")
    yield "adobe-rgb", cjpeg("-optimize -rgb")
    yield "restarts", cjpeg("-optimize -sample 1x1 -restart 1B")
    yield "progressive", cjpeg("-progressive -quality 90")
    yield "progressive-restarts", cjpeg("-progressive -restart 2B")
    with tempfile.NamedTemporaryFile("w") as script:
        print("0; 1; 2;", file=script, flush=True)
        yield "three-scans", cjpeg(f"-optimize -scans {script.name}")
    cmyk = saved(photo(11, 13, "CMYK"), "JPEG", optimize=True)
    yield "cmyk", cmyk
    transform = cmyk.index(b"Adobe") + 11
    yield "ycck", cmyk[:transform] + b"\2" + cmyk[transform + 1 :]
    turned = Image.Exif()
    turned[0x0112] = 6
    yield "exif-and-broken-icc", saved(photo(9, 14), "JPEG", optimize=True, exif=turned, icc_profile=b"no profile")
    plain = cjpeg("-baseline")
    yield "no-huffman-tables", plain[: plain.index(b"\xff\xc4")] + plain[plain.index(b"\xff\xda") :]


def chunk(name, content):
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", zlib.crc32(name + content))


def png(color_type, depth, interlaced, transparent):
    """Random bytes behind each of the five filters in turn."""
    height, width, channels = 10, 11, {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[color_type]
    rows = []
    for left, top, across, down in ADAM7 if interlaced else [(0, 0, 1, 1)]:
        length = (len(range(left, width, across)) * channels * depth + 7) // 8
        for _ in range(top, height, down):
            rows.append(bytes([len(rows) % 5]) + RNG.bytes(length))
    extra = chunk(b"gAMA", struct.pack(">I", 100_000))
    if color_type == 3:
        extra += chunk(b"PLTE", RNG.bytes(3 << depth))
    if transparent and color_type == 3:
        extra += chunk(b"tRNS", RNG.bytes(1 << (depth - 1)))
    elif transparent:
        first_pixel = np.frombuffer(rows[0], ">u2" if depth == 16 else "u1", channels, 1) >> max(8 - depth, 0)
        extra += chunk(b"tRNS", first_pixel.astype(">u2").tobytes())
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, interlaced))
    data = zlib.compress(b"".join(rows))
    pixels = b"".join(chunk(b"IDAT", part) for part in (data[:9], b"", data[9:-2], data[-2:]))
    return b"\x89PNG\r\n\x1a\n" + header + extra + pixels + chunk(b"IEND", b"")


def pngs():
    kinds = {"gray": 0, "rgb": 2, "palette": 3, "grayalpha": 4, "rgba": 6}
    names = (
        "gray-1-trns gray-2 gray-4-adam7 gray-8 gray-8-trns gray-16 rgb-8 rgb-8-adam7 rgb-8-trns rgb-16 "
        "rgb-16-adam7-trns palette-1-adam7 palette-2 palette-4-trns palette-8 grayalpha-8 grayalpha-16 rgba-8 rgba-16"
    )
    for name in names.split():
        kind, depth, *flags = name.split("-")
        yield name, png(kinds[kind], int(depth), "adam7" in flags, "trns" in flags)


def readings(cell):
    stored = cv2.imdecode(np.frombuffer(cell, np.uint8), cv2.IMREAD_UNCHANGED)
    image = Image.open(io.BytesIO(cell))
    # OpenCV rounds CMYK in a way of its own.
    if image.mode != "CMYK":
        yield "stored", "-", stored if stored.ndim == 2 else stored[..., [2, 1, 0, 3][: stored.shape[2]]]
    if stored.dtype == np.uint8:
        for mode in ("L", "RGB", "RGBA"):
            yield mode, "-", np.asarray(image.convert(mode))
            height, width = (int(RNG.choice([1, 4, 7, side, 40])) for side in stored.shape[:2])
            resized = image.convert(mode).resize((width, height), Image.Resampling.BILINEAR)
            yield mode, f"{height}x{width}", np.asarray(resized)


def main():
    files = {f"{name}.jpg": cell for name, cell in jpegs()} | {f"{name}.png": cell for name, cell in pngs()}
    with (HERE / "expected.tsv").open("w") as out:
        for name, cell in files.items():
            (HERE / name).write_bytes(cell)
            for mode, size, pixels in readings(cell):
                shape = "x".join(map(str, pixels.shape))
                print(name, mode, size, pixels.dtype, shape, zlib.crc32(pixels.tobytes()), sep="\t", file=out)


if __name__ == "__main__":
    main()
