"""Image files that no common tool writes, put together byte by byte."""

import io
import struct
import zlib

import numpy as np
from PIL import Image

# Linear RGB to the XYZ of ICC profiles, whose white is D50.
SRGB = np.array([[0.4361, 0.3851, 0.1431], [0.2225, 0.7169, 0.0606], [0.0139, 0.0971, 0.7141]])
P3 = np.array([[0.5151, 0.2920, 0.1571], [0.2412, 0.6922, 0.0666], [-0.0011, 0.0419, 0.7841]])
PROPHOTO = np.array([[0.7977, 0.1352, 0.0313], [0.2880, 0.7119, 0.0001], [0, 0, 0.8249]])


def encode(image, kind, **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def to_linear(image):
    values = np.asarray(image) / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def in_space(image, primaries, gamma):
    """An sRGB image's colours in another RGB space, and the ICC profile of that space."""

    def xyz(values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(v * 65536) for v in values))

    white = xyz((0.9642, 1, 0.8249))
    tags = {b"wtpt": white}
    for letter, column in zip((b"r", b"g", b"b"), primaries.T, strict=True):
        tags[letter + b"XYZ"] = xyz(column)
        tags[letter + b"TRC"] = struct.pack(">4s4xIH2x", b"curv", 1, round(gamma * 256))
    table, data, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, tag in tags.items():
        table += struct.pack(">4sII", name, start + len(data), len(tag))
        data += tag
    fields = start + len(data), 0x02100000, b"mntrRGB XYZ ", b"acsp", white[8:]
    profile = struct.pack(">I4xI12s12x4s28x12s48x", *fields) + table + data

    linear = to_linear(image) @ (np.linalg.inv(primaries) @ SRGB).T
    return Image.fromarray(np.uint8(linear.clip(0, 1) ** (1 / gamma) * 255 + 0.5)), profile


def grey_jpeg(side, progressive=False, filled=True):
    """A grey square of any size: with optimal tables, every block of it is a few zero bits."""
    small = encode(
        Image.new("RGB", (16, 16), "grey"), "JPEG", optimize=True, progressive=progressive
    )
    frame = small.index(b"\xff\xc2" if progressive else b"\xff\xc0")
    head = small[: frame + 5] + struct.pack(">HH", side, side)
    head += small[frame + 9 : small.index(b"\xff\xda") + 14]
    bits = (side // 16) ** 2 * (6 if progressive else 12) if filled else 0
    return head + bytes(bits // 8) + b"\xff\xd9"


def png_claiming(width, height):
    png = encode(Image.new("RGB", (8, 8)), "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def with_rotation_box(heif, quarter_turns):
    """Turns the first item of a HEIF file anticlockwise. The new `meta` box goes last, so that
    the offsets in it stay true."""

    def boxes(data):
        while data:
            size, name = struct.unpack_from(">I4s", data)
            yield name, data[8:size]
            data = data[size:]

    def box(name, body):
        return struct.pack(">I4s", len(body) + 8, name) + body

    meta = dict(boxes(heif))[b"meta"]
    children = dict(boxes(meta[4:]))
    parts = dict(boxes(children[b"iprp"]))
    properties = parts[b"ipco"] + box(b"irot", bytes([quarter_turns]))
    links = bytearray(parts[b"ipma"])
    links.insert(11 + links[10], 0x80 | len(list(boxes(properties))))
    links[10] += 1
    children[b"iprp"] = box(b"ipco", properties) + box(b"ipma", links)
    meta = meta[:4] + b"".join(box(*child) for child in children.items())
    return heif.replace(b"meta", b"free", 1) + box(b"meta", meta)


def dng(scene, preview=None, orientation=1):
    """What an sRGB sensor with a Bayer filter records of `scene`, and perhaps a JPEG preview."""
    out = bytearray(b"II*\0\0\0\0\0")

    def append(data):
        out.extend(bytes(len(out) % 2) + data)
        return len(out) - len(data)

    def directory(size, data, tags):
        tags |= {256: ("I", size[0]), 257: ("I", size[1]), 278: ("I", size[1])}
        tags |= {273: ("I", append(data)), 279: ("I", len(data))}
        entries = struct.pack("<H", len(tags))
        for tag, (code, *values) in sorted(tags.items()):
            body = b"".join(struct.pack("<" + code, value) for value in values)
            body = body if len(body) <= 4 else struct.pack("<I", append(body))
            entries += struct.pack("<HHI4s", tag, {"B": 1, "H": 3, "I": 4}[code], len(values), body)
        return append(entries + bytes(4))

    rows, columns = np.indices((scene.height, scene.width))
    mosaic = (to_linear(scene)[rows, columns, rows % 2 + columns % 2] * 65535).astype("<u2")
    tags = {254: ("I", 0), 258: ("H", 16), 259: ("H", 1), 262: ("H", 32803), 277: ("H", 1)}
    tags |= {271: ("B", *b"Test\0"), 272: ("B", *b"Bayer\0"), 274: ("H", orientation)}
    tags |= {33421: ("H", 2, 2), 33422: ("B", 0, 1, 1, 2)}
    tags |= {50706: ("B", 1, 4, 0, 0), 50728: ("H", 1, 1, 1)}
    if preview:
        small = {254: ("I", 1), 258: ("H", 8, 8, 8), 259: ("H", 7), 262: ("H", 6), 277: ("H", 3)}
        tags[330] = "I", directory(preview.size, encode(preview, "JPEG", quality=90), small)
    struct.pack_into("<I", out, 4, directory(scene.size, mosaic.tobytes(), tags))
    return bytes(out)
