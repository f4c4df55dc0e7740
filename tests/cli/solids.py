"""Makes 3D models, as arrays of triangles, and writes them in each format."""

import json
import struct

import numpy as np


def revolved(profile, steps):
    """The surface swept by a curve `t -> (radius, height)` turning about the y axis."""
    radius, height = profile(np.linspace(0, 1, steps + 1)[:, None])
    turn = np.linspace(0, 2 * np.pi, steps + 1)
    grid = np.stack(np.broadcast_arrays(radius * np.cos(turn), height, radius * np.sin(turn)), -1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 3)


PROFILES = {
    "ball": lambda t: (np.sin(np.pi * t), np.cos(np.pi * t)),
    "egg": lambda t: (np.sin(np.pi * t), 1.6 * np.cos(np.pi * t)),
    "ring": lambda t: (3 + np.cos(2 * np.pi * t), np.sin(2 * np.pi * t)),
    "cone": lambda t: (t, 2 * t),
    "pipe": lambda t: (1 + 0 * t, 6 * t),
    "vase": lambda t: (1.5 + np.sin(7 * t), 5 * t),
}


def lines(pattern, rows):
    return "".join(pattern.format(*row) + "\n" for row in rows.tolist())


def corners(triangles):
    return triangles.reshape(-1, 3).astype("<f4")


def faces(triangles):
    return np.arange(3 * len(triangles)).reshape(-1, 3)


def obj(triangles):
    text = lines("v {} {} {}", corners(triangles)) + lines("f {} {} {}", faces(triangles) + 1)
    return text.encode()


def listed(triangles):
    return lines("{} {} {}", corners(triangles)) + lines("3 {} {} {}", faces(triangles))


def off(triangles):
    return f"OFF\n{3 * len(triangles)} {len(triangles)} 0\n{listed(triangles)}".encode()


def ply(triangles):
    header = f"ply\nformat ascii 1.0\nelement vertex {3 * len(triangles)}\n"
    header += "".join(f"property float {axis}\n" for axis in "xyz")
    header += f"element face {len(triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    return (header + listed(triangles)).encode()


def stl(triangles):
    records = np.zeros(len(triangles), "3<f4, (3,3)<f4, <u2")
    records["f1"] = triangles
    return b"solid, though binary".ljust(80) + struct.pack("<I", len(records)) + records.tobytes()


def text_stl(triangles):
    facet = "facet normal 0 0 0\nouter loop\n" + "vertex {} {} {}\n" * 3 + "endloop\nendfacet"
    return f"solid a\n{lines(facet, corners(triangles).reshape(-1, 9))}endsolid a\n".encode()


def gltf(triangles, **buffer):
    """The JSON alone; the buffer must hold `corners(triangles)`."""
    points = corners(triangles)
    scene = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": points.nbytes}],
        "buffers": [{"byteLength": points.nbytes, **buffer}],
    }
    return json.dumps(scene).encode()


def glb(triangles):
    text = gltf(triangles)
    chunks = (b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", corners(triangles).tobytes())
    body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
    return b"glTF" + struct.pack("<2I", 2, 12 + len(body)) + body
