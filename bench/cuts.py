"""Prints the cuts in each video named, as PySceneDetect's documentation finds them."""

import sys

from scenedetect import AdaptiveDetector, detect

if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(detect(name, AdaptiveDetector()))
