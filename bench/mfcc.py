"""Prints the mean MFCCs of each song named, with librosa's defaults."""

import sys

import librosa

if __name__ == "__main__":
    for name in sys.argv[1:]:
        samples, rate = librosa.load(name)
        print(librosa.feature.mfcc(y=samples, sr=rate, n_mfcc=13).mean(axis=1))
