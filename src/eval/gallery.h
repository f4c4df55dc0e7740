#pragma once

#include "eval/study.h"

/* Appends a trial's best and worst queries to a page, each beside its first results: as thumbnails
 * where there are pictures, and otherwise by name. */
void lk_append_gallery(GString *page, const lk_study *study, const lk_record *record);
