/* How a text file of vectors is laid out, judged from its first rows. */
#pragma once

#include "base/table.h"

typedef struct {
    size_t headings; /* titles and headers before the first vector */
    size_t width;    /* 0 if no row ends with a number */
    bool named;      /* each row begins with a name */
    char mark;       /* the decimal point */
} lk_layout;

/* How many fields at the end of the row are numbers, never counting the first. An lk_fit_fn. */
size_t lk_count_values(lk_fields row);

lk_layout lk_guess_layout(lk_table *table);

/* Reads a whole field. Words like "inf" and "NA" count as NaN, so that they pass for no name or
 * header. */
bool lk_parse_value(const char *text, char mark, float *value);

/* Whether `name`, first in a row and without quotes, could be taken for a value or a header. */
bool lk_name_needs_quotes(const char *name);
