"""Pictures with detail at every scale, as photographs have, and the things people do to them."""

import random

from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFont, ImageOps

SIZE = 480, 360


def noise(rng, size):
    return Image.frombytes("RGB", size, rng.randbytes(3 * size[0] * size[1]))


def scene(seed, size=SIZE):
    """Clouds of colour, from coarse to fine."""
    rng = random.Random(seed)
    photo = Image.new("RGB", size)
    for cells, share in (4, 1), (12, 0.5), (32, 0.35), (80, 0.2):
        layer = noise(rng, (cells, cells * 3 // 4)).resize(size, Image.Resampling.BICUBIC)
        photo = Image.blend(photo, layer, share)
    return ImageEnhance.Contrast(photo).enhance(1.5)


def grainy(photo, seed):
    """As a sensor would see it once."""
    grain = noise(random.Random(seed), photo.size).point(lambda level: level // 48)
    return ImageChops.add(photo, grain)


def lettered(photo, words, bar=None, ink="white"):
    copy, (width, height) = photo.copy(), photo.size
    pen = ImageDraw.Draw(copy)
    if bar:
        pen.rectangle((0, 0, width, height // 5), bar)
    pen.text(
        (width / 2, height / 10),
        words,
        ink,
        ImageFont.truetype("DejaVuSans.ttf", height // 9),
        "mm",
    )
    return copy


def window(lines, size=(1280, 800)):
    """A screenshot of a document."""
    shot = Image.new("RGB", size, "#fafafa")
    pen, font = ImageDraw.Draw(shot), ImageFont.truetype("DejaVuSans.ttf", 22)
    pen.rectangle((0, 0, size[0], 56), "#28508c")
    pen.rectangle((0, 56, 220, size[1]), "#d0d4dc")
    pen.text((16, 16), "Notes    Share    Print", "white", font)
    for n, line in enumerate(lines):
        pen.text((16, 80 + 44 * n), f"Section {n + 1}", "#303030", font)
        pen.text((250, 80 + 44 * n), line, "black", font)
    return shot


def prose(seed):
    rng = random.Random(seed)
    words = "the parcel left on Friday and we owe 40 for two lamps from a shop by harbour".split()
    return [" ".join(rng.choices(words, k=rng.randint(8, 14))) for _ in range(15)]


def framed_by_a_window(photo):
    shot = window([""] * 10, (800, 560))
    shot.paste(photo, (270, 120))
    return shot


# For each edit: the relation that it should be given, and how to make it.
EDITS = {
    "small": ("resized", lambda photo: photo.resize((200, 150))),
    "squashed": ("resized", lambda photo: photo.resize((360, 360))),
    "mirror": ("mirrored", ImageOps.mirror),
    "flip": ("mirrored", ImageOps.flip),
    "quarter": ("rotated", lambda photo: photo.rotate(90, expand=True)),
    "half": ("rotated", lambda photo: photo.rotate(180)),
    "tilt": ("rotated", lambda photo: photo.rotate(7, Image.Resampling.BICUBIC)),
    "crop": ("cropped", lambda photo: photo.crop((90, 40, 420, 300))),
    "border": ("bordered", lambda photo: ImageOps.expand(photo, 40, "white")),
    "window": ("bordered", framed_by_a_window),
    "caption": ("overlaid", lambda photo: lettered(photo, "Summer 2019", bar="black")),
    "mark": ("overlaid", lambda photo: lettered(photo, "proof, do not print")),
    "grey": ("recoloured", lambda photo: photo.convert("L")),
    "dark": ("recoloured", lambda photo: photo.point(lambda level: 255 * (level / 255) ** 1.5)),
    "twice": ("cropped, mirrored", lambda photo: ImageOps.mirror(photo).crop((0, 0, 380, 300))),
}
