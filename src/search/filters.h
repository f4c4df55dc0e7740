/* The filters among the search options, as people type them. */
#pragma once

#include "store/filter.h"

/* Reads all but the folder, which takes a catalogue. The caller clears `filter` in any case. */
bool lk_filter_parse(const lk_search_options *options, lk_filter *filter, lk_error *error);

bool lk_options_filter(const lk_search_options *options);
