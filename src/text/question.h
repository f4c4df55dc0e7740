/* What someone typed to search by words. Any text is a question: there are no syntax errors. */
#pragma once

#include <glib.h>

typedef enum {
    LK_WANTED,   /* a bare word: any may match */
    LK_REQUIRED, /* in quotes */
    LK_BARRED,   /* after a minus */
} lk_demand;

typedef struct {
    lk_demand demand;
    char *phrase;   /* words that must follow each other, with a space between each two */
    char *compound; /* one word that will do instead, or NULL */
} lk_clause;

/* The lk_clauses of any bytes, none twice. Stop words are left out, unless nothing else is asked
 * for. The array frees their texts. */
GArray *lk_question(const char *typed);

/* What is asked for, as a plain sentence: without quotes, and without what is barred. */
char *lk_question_gist(const char *typed);
