/* The options that narrow a search before it is ranked. */
#pragma once

#include "command.h"

typedef struct {
    GPtrArray *categories;
    const char *after, *before, *kind, *camera;
    size_t rating;
} lk_filter_settings;

extern lk_filter_settings lk_filters_given;

/* clang-format off */
#define LK_FILTER_OPTIONS \
    {"category", 0, "NAME", "only files with this folder name, keyword or tag", \
     .list = &lk_filters_given.categories}, \
    {"after", 0, "DATE", "only from the start of this year, month or day on: 2019, 2019-07-04", \
     .text = &lk_filters_given.after}, \
    {"before", 0, "DATE", "only before the start of this year, month or day", \
     .text = &lk_filters_given.before}, \
    {"kind", 0, "KIND", "only items of this kind", .text = &lk_filters_given.kind, \
     .topic = &(const lk_topic){LK_KINDS}}, \
    {"camera", 0, "WORDS", "only photos from this make or model", \
     .text = &lk_filters_given.camera}, \
    {"rating", 0, "STARS", "only photos rated at least this, from 1 to 5", \
     .count = &lk_filters_given.rating, .most = 5}
/* clang-format on */

/* Copies them into `options`. True if those now have any filter. */
bool lk_take_filter_options(lk_search_options *options);
