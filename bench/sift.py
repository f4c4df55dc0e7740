"""Verifies the first file against the others with OpenCV, at the settings of --rerank geometry."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import cv2
import numpy as np

SIDE, KEYPOINTS, RATIO, TOLERANCE, FEWEST = 384, 512, 0.9, 12, 6


def describe(path: str) -> tuple[Any, Any]:
    grey: Any = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
    zoom = SIDE / max(grey.shape)
    grey = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    points, sifts = cv2.SIFT.create(KEYPOINTS).detectAndCompute(grey, None)
    if len(points) < FEWEST:
        return None, None
    return np.array([point.pt for point in points]), np.sqrt(sifts / sifts.sum(1, keepdims=True))


def verify(example: tuple[Any, Any], other: tuple[Any, Any]) -> int:
    if example[0] is None or other[0] is None:
        return 0
    nearest = cv2.BFMatcher().knnMatch(example[1], other[1], k=2)
    pairs = {a.trainIdx: a.queryIdx for a, b in nearest if a.distance < RATIO * b.distance}
    if len(pairs) < FEWEST:
        return 0
    ours, theirs = example[0][list(pairs.values())], other[0][list(pairs)]
    return int(cv2.estimateAffine2D(ours, theirs, ransacReprojThreshold=TOLERANCE)[1].sum())


if __name__ == "__main__":
    cv2.setNumThreads(1)
    first = describe(sys.argv[1])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        print(*pool.map(lambda path: verify(first, describe(path)), sys.argv[2:]))
