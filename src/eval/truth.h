/* Ground truth: which names of a collection are relevant to which queries. A name is known by its
 * place in the collection's roster, its entry. */
#pragma once

#include "store/roster.h"

#define LK_NO_ENTRY UINT32_MAX

/* Above zero is relevant, and below zero is to be ignored as if it were not in the collection. */
typedef struct {
    uint32_t entry;
    int grade;
} lk_judgment;

/* The members of a concept, or all that qrels say of one query. */
typedef struct {
    char *name;
    GArray *judgments; /* lk_judgment, by falling grade */
    size_t number;     /* its place among the groups */
} lk_group;

typedef struct {
    char *name;        /* as the ground truth spells it */
    uint32_t entry;    /* of its first example, or LK_NO_ENTRY */
    GArray *clues;     /* lk_clue; NULL if the entry is all the query */
    GPtrArray *groups; /* what any of them judges holds for this query */
} lk_question;

typedef struct {
    const lk_roster *roster;
    bool by_concept;
    GPtrArray *groups;    /* lk_group; concepts are in natural order */
    GPtrArray *questions; /* lk_question */
    size_t unmatched;     /* questions dropped, as nothing else is relevant to them */
    size_t most_ignored;  /* entries, by any one question */
    char **spellings;     /* how the file names each entry, or NULL */
    lk_vectors *vectors;  /* of the queries, or NULL */
    GHashTable *clues;    /* the lk_clues of each query, by its name; or NULL */
} lk_truth;

/* Reads the ground truth that the options name. Borrows `roster`. */
lk_truth *lk_truth_load(const lk_roster *roster, const lk_eval_options *options, lk_error *error);
void lk_truth_free(lk_truth *truth);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_truth, lk_truth_free)

/* Sets, in `grades` (one for each entry, all zero), what holds for a question, and lists it in
 * `judged`, with the relevant by falling grade. Unless it is kept, the query itself is ignored. */
void lk_question_grade(const lk_question *question, bool keep_query, int *grades, GArray *judged);

/* For the readers of each form. */
lk_group *lk_truth_add_group(lk_truth *truth, const char *name);
lk_question *lk_truth_add_question(lk_truth *truth, const char *name, uint32_t entry);
void lk_truth_spell(lk_truth *truth, size_t entry, const char *name);

/* An array of lk_clue that owns their texts. */
GArray *lk_clues_new(void);

/* What `name` stands for in the list at `path`: an entry, or else a file, which goes to g_free. */
bool lk_truth_locate(const lk_truth *truth, const char *path, const char *name, uint32_t *entry,
                     char **file, lk_error *error);

bool lk_read_concept_lines(lk_truth *truth, const char *path, lk_error *error);
bool lk_read_concept_folders(lk_truth *truth, lk_error *error);
bool lk_read_qrels(lk_truth *truth, const char *path, lk_error *error);
bool lk_read_clues(lk_truth *truth, const char *path, lk_error *error);
