"""The wavelet descriptor, against a full transform done the long way."""

import numpy as np
from conftest import make_photo
from numpy.polynomial import polynomial
from PIL import Image


def daubechies_filters():
    """The 8-tap pair, by spectral factorisation."""
    roots = [-1] * 4
    for y in polynomial.polyroots([1, 4, 10, 20]):
        roots.append(min(np.roots([1, 4 * y - 2, 1]), key=abs))
    low = np.poly(roots).real
    low *= 2**0.5 / low.sum()
    return low, low[::-1] * (-1.0) ** np.arange(8)


def transform(plane, levels):
    plane = plane.copy()
    for side in 128 >> np.arange(levels):
        step = np.zeros((side, side))
        for band, taps in enumerate(daubechies_filters()):
            for n in range(side // 2):
                step[band * side // 2 + n, (2 * n - 1 + np.arange(8)) % side] = taps
        plane[:side, :side] = step @ plane[:side, :side] @ step.T
    return plane


def describe(photo):
    r, g, b = np.moveaxis(np.asarray(photo) / 255, 2, 0)
    axes = (r + g + b) / 3, (r + 1 - b) / 2, (r + 2 * (1 - g) + b) / 4
    values = []
    for plane, weight in zip(axes, (1, 3, 4), strict=True):
        for levels, side in (4, 16), (5, 8):
            corner = transform(plane, levels)[:side, :side] * weight / 4
            corner[: side // 2, : side // 2] *= 4
            values += corner.ravel().tolist()
        values.append(transform(plane, 4)[:8, :8].std() * weight * 20)
    return [*values, axes[0].std() * 16 * 20]


def test_matches_the_full_transform(likeness, tmp_path):
    for seed, photo in enumerate([make_photo(1, (128, 128)), Image.new("RGB", (128, 128), "red")]):
        photo.save(tmp_path / f"{seed}.png")
        likeness.index(tmp_path / f"{seed}.png", "--method", "wavelet")
        ((data,),) = likeness.sql("SELECT data FROM descriptor_1 ORDER BY id DESC LIMIT 1")
        ours = np.frombuffer(data, "<f4")
        assert len(ours) == 964
        np.testing.assert_allclose(ours, describe(photo), atol=2e-3)
