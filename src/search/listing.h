/* Listing what passes the filters, newest first. */
#pragma once

#include "search/inquiry.h"

/* The item and date of everything that has a file, whatever the filters. */
lk_cursor *lk_newest_first(lk_db *db);

/* For a query that asks for nothing: adds a term that scores the n-th newest date 1 / n. */
void lk_add_listing(lk_inquiry *inquiry);
