/* A picture's keypoints with their SIFT descriptors, and what two such sets have in common. They
 * are too large to store, so they are derived from previews when needed. */
#pragma once

#include "kernel/sift.h"
#include "likeness.h"
#include "metric/consensus.h"

#include <glib.h>

enum {
    LK_LANDMARKS = 512,     /* the most keypoints of one picture */
    LK_LANDMARK_SIDE = 384, /* they lie on the picture resized to this longer side */
};

typedef struct {
    lk_box frame;    /* the part of its file that the picture shows */
    lk_point extent; /* its width and height once resized */
    size_t count;
    lk_keypoint *points;
    lk_sift_vector sifts[];
} lk_landmarks;

/* Uncleared, and counted by reference. */
lk_landmarks *lk_landmarks_new(size_t count);
lk_landmarks *lk_landmarks_ref(lk_landmarks *landmarks);
void lk_landmarks_unref(lk_landmarks *landmarks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_landmarks, lk_landmarks_unref)

typedef struct {
    size_t agreeing; /* keypoints that look the same, and that one map takes to each other */
    bool verified;   /* they are too many for chance */
    lk_affine map;   /* if verified */
} lk_overlap;

/* If the overlap is verified, writes its agreeing matches, surest first, unless given NULL. */
lk_overlap lk_landmarks_match(const lk_landmarks *from, const lk_landmarks *to, lk_match *agreeing);

/* Takes a keypoint's place to the pixels of its file. */
lk_affine lk_landmarks_to_file(const lk_landmarks *landmarks);

/* What `map` takes the picture `from` to in the file of `to`: the least box, clipped. */
lk_box lk_landmarks_locate(const lk_landmarks *from, const lk_landmarks *to, lk_affine map);
