/* The inverted index of all items' words: FTS5, with Porter's stemmer. */
#pragma once

#include "store/db.h"
#include "text/passage.h"
#include "text/question.h"

#define LK_WORD_COLUMNS "a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x"

/* An item's passages, cut into words and ready to store. */
typedef struct lk_document lk_document;

lk_document *lk_document_new(int64_t item, const GArray *passages);
void lk_document_free(lk_document *document);

/* Both are fastest by rising item, with no other statement in between. */
void lk_document_add(lk_db *db, const lk_document *document);
void lk_document_delete(lk_db *db, int64_t item);

typedef struct {
    uint32_t item;
    float weight; /* summed over the clause's occurrences */
} lk_posting;

/* The lk_postings of the items that match a clause, whatever its demand. */
GArray *lk_fulltext_find(lk_db *db, const lk_clause *clause);

/* The stems of folded words that have spaces between them. */
char **lk_fulltext_stems(lk_db *db, const char *words);
