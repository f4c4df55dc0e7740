"""Prints imagehash's perceptual hash of each file named, as its documentation computes it."""

import sys

import imagehash
from PIL import Image

if __name__ == "__main__":
    for name in sys.argv[1:]:
        with Image.open(name) as image:
            print(imagehash.phash(image))
