/* The pairs of a set of pictures that show the same thing. */
#pragma once

#include "base/progress.h"
#include "metric/landmarks.h"

typedef struct {
    uint32_t a, b;
    float similarity; /* verified matches over the mean number of keypoints */
} lk_link;

/* The lk_links, each pair once, whatever the order of `pictures` and the number of threads. A large
 * set has only its likely pairs tried, and may lose a few weak links. Fails only if stopped. */
GArray *lk_links_find(const lk_landmarks *const *pictures, size_t count, unsigned threads,
                      lk_meter *meter, lk_error *error);
