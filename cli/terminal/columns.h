/* A table with aligned columns. */
#pragma once

#include <glib.h>

typedef struct lk_columns lk_columns;

/* `alignments` has a letter for each column, l or r, and must outlive the table. */
lk_columns *lk_columns_new(const char *alignments);
void lk_columns_free(lk_columns *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_columns, lk_columns_free)

/* Optional, and first: a title for each column. */
void lk_columns_heading(lk_columns *table, const char *const *titles);

/* Adds the next cell, escaped. Cells fill each row from the left. */
void lk_columns_add(lk_columns *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

void lk_columns_print(const lk_columns *table);
