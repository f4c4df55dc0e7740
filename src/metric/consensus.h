/* Geometric verification: the map that most of some doubtful matches agree on. */
#pragma once

#include "metric/affine.h"

/* A place in a picture, with a size and a direction of its own. */
typedef struct {
    lk_point at;
    lk_point arm; /* points in its direction, and is as long as its Gaussian's deviation */
} lk_keypoint;

typedef struct {
    lk_keypoint from, to;
    bool mirrored;
} lk_match;

typedef struct {
    float tolerance; /* how far a match may land from its mark, in the pixels of `to` */
    bool affine;     /* allow the stretch and shear of another viewpoint */
    size_t trials;   /* how many of the first matches may each propose a map */
} lk_consensus_rules;

typedef struct {
    lk_affine map;
    size_t inliers; /* matches that agree in place, size and direction; 0 if there are none */
} lk_consensus;

/* Put the surest matches first. No keypoint should be in two. Nothing is random. */
lk_consensus lk_consensus_find(const lk_match *matches, size_t count, lk_consensus_rules rules);

bool lk_match_agrees(const lk_match *match, lk_affine map, float tolerance);
