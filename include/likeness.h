/* Likeness: search images by example.
 *
 * Conventions
 * - A function that can fail returns false or NULL and fills its lk_error, which may be NULL.
 *   The library never prints or exits.
 * - Zero is the default of every option, so `(lk_search_options){.limit = 5}` is complete.
 * - Lists of strings end with NULL. Paths are bytes, in whatever encoding the file system has.
 * - Arguments are borrowed for the length of the call. What a function returns belongs to the
 *   caller unless it is const, and goes to the matching lk_*_free, which accepts NULL.
 * - Any number of threads may use one lk_index at once, and any number of processes one folder. */
#ifndef LIKENESS_H
#define LIKENESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Errors */

typedef enum {
    LK_OK,
    LK_ERROR_USAGE,     /* the arguments make no sense: an unknown name, an unsuitable metric */
    LK_ERROR_NOT_FOUND, /* no such file, index or indexed method */
    LK_ERROR_IO,        /* the system refused or failed: no permission, a full disk */
    LK_ERROR_FOREIGN,   /* the file is of no kind that Likeness reads */
    LK_ERROR_INPUT,     /* the file is of a known kind, but cannot be understood */
    LK_ERROR_LIMIT,     /* the input is past a documented limit */
    LK_ERROR_BUSY,      /* another run is writing the index */
    LK_ERROR_DAMAGED,   /* the index is not sound */
    LK_ERROR_VERSION,   /* the index, or a method in it, comes from another version */
    LK_ERROR_CANCELLED, /* a callback asked to stop */
    LK_ERROR_ABSENT,    /* the decoder for this kind of file is not installed */
} lk_status;

typedef struct {
    lk_status status;
    char message[2048]; /* what, where, and what to do next; one line unless a path breaks it */
} lk_error;

/* Progress */

typedef struct {
    const char *stage;    /* "scanning", "indexing", ... */
    uint64_t done, total; /* total is 0 while unknown */
} lk_progress;

/* Called often, by one thread at a time, not always the caller's. Return false to stop. */
typedef bool (*lk_progress_fn)(const lk_progress *progress, void *context);

/* What this build offers */

typedef enum {
    LK_METHODS,
    LK_METRICS,
    LK_ROUTES,
    LK_RERANKERS,
    LK_NORMALIZATIONS,
    LK_PRECISIONS,
    LK_KINDS,
} lk_topic;

typedef struct {
    const char *name, *summary;
} lk_choice;

const char *lk_version(void);

/* The path of one of Likeness's own programs: beside the running one if it is there, and else where
 * it is installed. It goes to free. */
char *lk_find_program(const char *name);

/* The n-th choice under `topic`, or NULL past the last. */
const lk_choice *lk_choice_at(lk_topic topic, size_t n);

/* The index */

typedef struct lk_index lk_index;

typedef struct {
    /* Default: $LIKENESS_INDEX, else $XDG_DATA_HOME/likeness/index. */
    const char *directory;
    /* How many threads one call may use. Default: one for each core. */
    unsigned threads;
} lk_open_options;

/* Cannot fail, because it touches no file: the folder is made on the first write. Connections,
 * decoders and the verified cache stay open until lk_close, so later calls are faster than the
 * first. Each call still sees every change made before it, by any process. */
lk_index *lk_open(const lk_open_options *options);
void lk_close(lk_index *index);

/* A number that rises when the index has changed since the last time it was asked for. */
uint64_t lk_revision(lk_index *index);

/* Adding and forgetting files */

typedef struct {
    /* Folders or files to add or refresh. Default: every one the index knows. */
    const char *const *paths;
    /* "a,b": methods to compute, besides those that the index has already; or "all".
     * Default: as last time, which at first is all. */
    const char *methods;
    /* Learned methods to add, at most one of each family: "dinov2", "clip", a folder, or a hub's
     * "OWNER/NAME[@REVISION]". Only this ever uses the network. The index remembers them. */
    const char *const *models;
    /* The coarsest numbers that those models may run in. Default: as last time, at first "int8". */
    const char *precision;
    /* Globs to leave out, matched against a name, or against the path below the folder when they
     * hold a slash. Remembered with each folder, replacing its earlier ones. Default: as last time.
     */
    const char *const *excludes;
    /* "a,b": the kinds of file to take in from now on, or "all". Items that the index has already
     * stay. Default: as last time, which at first is all. */
    const char *kinds;
    /* Forget the files that are gone, except those on a drive that is away. */
    bool prune;
    /* Only this share of each folder, from 1 to `shards`, for lk_merge to join with the others. The
     * folder remembers it. Default: as last time, which at first is the whole. */
    size_t shard, shards;
    lk_progress_fn progress;
    void *context;
} lk_update_options;

typedef struct {
    const char *name, *reason;
} lk_note;

typedef struct {
    const lk_note *notes; /* sorted by name */
    size_t count;
} lk_notes;

/* Files that wait for a decoder. The first update after it is installed takes them in. */
typedef struct {
    const char *kind, *package;
    size_t files;
} lk_passed_over;

typedef struct {
    size_t added, updated, moved, unchanged;
    size_t missing;    /* files found gone in this run */
    size_t decoded;    /* files whose pixels had to be read */
    size_t ignored;    /* files of no kind that is read, or of one that is left out */
    size_t pruned;     /* items forgotten */
    lk_notes skipped;  /* files that could not be read, now or in an earlier run */
    lk_notes warnings; /* files indexed in this run despite a flaw */
    lk_notes offline;  /* folders that are away; their files stay searchable */
    const lk_passed_over *passed_over;
    size_t passed_over_count; /* of kinds */
} lk_update_report;

/* Brings the index up to date with the files. Work is committed about once a second, so a run that
 * fails, is cancelled or is killed loses no more than that. */
lk_update_report *lk_update(lk_index *index, const lk_update_options *options, lk_error *error);
void lk_update_report_free(lk_update_report *report);

/* Forgets everything at or below `paths`, and counts the files in `removed`. The files themselves
 * are not touched. Fails, changing nothing, if the index knows nothing of one of the paths. */
bool lk_remove(lk_index *index, const char *const *paths, size_t *removed, lk_error *error);

/* Whether an lk_update that ran to its end has covered `path`, or with NULL every folder. False if
 * there is no usable index. */
bool lk_covers(lk_index *index, const char *path);

/* Joining indexes */

typedef struct {
    const char *const *sources; /* the folders of other indexes, which are only read */
    bool partial;               /* go on though shards are missing */
    lk_progress_fn progress;
    void *context;
} lk_merge_options;

typedef struct {
    size_t indexes;
    size_t items, files; /* that were new to the index, or changed */
    size_t missing_shards;
} lk_merge_report;

/* Adds all that the sources hold to the index. A missing or unfinished shard, or methods or models
 * that differ, fail before anything is written. After any failure, the same call carries on. */
bool lk_merge(lk_index *index, const lk_merge_options *options, lk_merge_report *report,
              lk_error *error);

/* Searching */

typedef enum {
    /* `text` is a file, indexed or not, or an imported row's name. It is left out of the results.
     */
    LK_CLUE_EXAMPLE,
    /* `text` is words, any of which may match. A "quoted phrase" must, and a -word must not. */
    LK_CLUE_TEXT,
    /* `text` is colours, each a CSS name or hex with an optional share: "navy:60%,#fc0". */
    LK_CLUE_COLOR,
    /* `text` is a file with a line drawing or a rough painting. Which it is shows in the drawing,
     * unless the options' method is "outline" or "paint". */
    LK_CLUE_SKETCH,
} lk_clue_kind;

/* In the pixels of a picture's file, upright, from its top left corner. */
typedef struct {
    int x, y, width, height;
} lk_box;

typedef struct {
    lk_clue_kind kind;
    const char *text;
    double weight; /* among the query's clues; below 0 it asks for the unlike. Default: 1. */
    /* An example may be a vector of the method's own length; `text` is then what to call it. */
    const float *vector;
    size_t dimensions;
    /* Only this part of an example. The search then re-ranks by "geometry" by default. */
    const lk_box *box;
    /* In place of a file's path, a picture may be an item, or a file's bytes. With bytes,
     * `text` is optional: a name, for the formats that only an extension tells. */
    int64_t item;
    const void *bytes;
    size_t size;
} lk_clue;

/* A good weight for an example to avoid. At -1, mere opposites of it would come first. */
#define LK_UNLIKE_WEIGHT (-0.5)

/* All the clues are fused into one ranking. With none, the filters alone list files, newest first.
 */
typedef struct {
    const char *example; /* short for a first clue that is an example */
    const lk_clue *clues;
    size_t clue_count;
} lk_query;

typedef struct {
    /* One method, or several to fuse, as in "2*moments+gabor".
     * Default: the first that the index has of "dinov2", "clip", "look" and the rest. */
    const char *method;
    const char *metric;  /* default: the method's own */
    const char *route;   /* default: "auto" */
    const char *rerank;  /* default: "none" */
    size_t shortlist;    /* how many results it reorders; default: the re-ranker's own number */
    const double *alpha; /* for "visualrank": see lk_rank_options */
    /* How to rescale vectors, by the items searched, before comparing them. Default: not at all. */
    const char *normalize;
    const char *folder; /* only files at or below this path */
    size_t limit;       /* default: 20 */
    bool once;          /* one hit for each item, under the first of its names */
    bool literal;       /* match text only as words, even if the index has "clip" */
    bool bounded;       /* only files at most `within` away */
    double within;
    /* For the route "shell": see lk_cluster_info. Default: as tuned. */
    const double *c_same, *c_diff, *reach;
    /* For the route "fast": the least share of the nearest to find, over many queries. Default:
     * 0.95.
     */
    double recall;

    /* Filters. Like `folder`, they apply before ranking. */
    const char *const *categories; /* in all of these: each a folder's name, a keyword or a tag */
    /* "2019", "2019-07", "2019-07-04" or "2019-07-04T09:30", on the camera's clock. A date stands
     * for its first moment, which `after` includes and `before` does not. */
    const char *after, *before;
    const char *kind;
    const char *camera; /* words from its make and model, in order */
    int rating;         /* at least this many stars */
} lk_search_options;

typedef struct {
    const char *words;   /* as they stand there */
    const char *source;  /* "keyword", "file name", "alt text", ...; "meaning" if only CLIP */
    const char *context; /* the words among those around them */
    const char *file;    /* the page or sidecar that holds them, or NULL */
} lk_word_match;

typedef struct {
    const char *name; /* a file's absolute path, or an imported row's name */
    int64_t item;     /* for lk_preview; files with the same bytes share one */
    const char *kind; /* one of LK_KINDS */
    double seconds;   /* where in a video or recording the match is; else NaN */
    double score;     /* higher is better */
    double distance;  /* NaN unless one metric gives the order */
    bool offline;     /* on a drive that was away at the last update */
    size_t points;    /* keypoints that "geometry" has verified, or 0 */
    lk_box box;       /* if there are any: where the example, or its box, lies in this picture */

    const lk_word_match *matches; /* of the query's words */
    size_t match_count;
} lk_hit;

typedef struct {
    const char *query;
    const char *method, *metric; /* the ones used; `metric` may be NULL */
    const lk_hit *hits;          /* best first, ties by name */
    size_t count;
    size_t examined; /* full distances computed: to items, and to the centres of clusters */
} lk_results;

lk_results *lk_search(lk_index *index, const lk_query *query, const lk_search_options *options,
                      lk_error *error);
void lk_results_free(lk_results *results);

/* Receives the answer to query `n`: either `results` or `failure` is NULL, and both are borrowed.
 * Return false to stop. */
typedef bool (*lk_answer_fn)(size_t n, const lk_results *results, const lk_error *failure,
                             void *context);

/* Answers many queries on all threads, from one state of the index. `answer` is called in order,
 * on the caller's thread. A query that fails does not stop the others. */
bool lk_search_many(lk_index *index, const lk_query *queries, size_t count,
                    const lk_search_options *options, lk_answer_fn answer, void *context,
                    lk_error *error);

/* Why two pictures match */

/* A keypoint and the radius of what it covers, in the pixels of its file as for lk_box. */
typedef struct {
    double x, y, radius;
} lk_spot;

typedef struct {
    lk_spot example, item;
} lk_spot_pair;

typedef struct {
    const lk_spot_pair *pairs; /* the surest first; none if too few agree to rule out chance */
    size_t count;
    lk_box box; /* as in lk_hit */
    int example_width, example_height, item_width, item_height;
} lk_matches;

/* The keypoints that "geometry" verifies between an example and an item, found by any search. */
lk_matches *lk_find_matches(lk_index *index, const lk_clue *example, int64_t item, lk_error *error);
void lk_matches_free(lk_matches *matches);

/* Browsing. Dates are as in "2019-07-04T09:30:00", and all text but paths is UTF-8. */

/* One picture, and all the files that hold it. */
typedef struct {
    int64_t item;
    int64_t twin;      /* the other half of a RAW file and the camera's JPEG beside it, or 0 */
    const char *name;  /* the item's first; NULL from lk_list */
    const char *kind;  /* one of LK_KINDS */
    double duration;   /* in seconds, or 0 */
    int64_t date;      /* here as seconds since 1970, were the camera's clock on UTC */
    int width, height; /* upright */
    unsigned files;    /* of both halves */
    bool offline;      /* every file of the item is */
} lk_stack;

typedef struct {
    const lk_stack *stacks;
    size_t count;
    size_t total; /* on all pages */
} lk_stacks;

/* One page of the stacks that pass the options' filters, newest first: as many as their limit,
 * after the first `skip`. Stacks of one date keep one order from call to call. */
lk_stacks *lk_list(lk_index *index, const lk_search_options *options, size_t skip, lk_error *error);

/* The stack of each item in turn. One that the index does not show has no files, and the name "".
 */
lk_stacks *lk_get_stacks(lk_index *index, const int64_t *items, size_t count, lk_error *error);
void lk_stacks_free(lk_stacks *stacks);

typedef struct {
    const char *source, *text, *file; /* as in lk_word_match */
    size_t users;                     /* how many gave it, if its source is "tag" */
} lk_label;

typedef struct {
    const char *const *names;
    const bool *offline; /* for each name */
    const char *kind, *format, *mime;
    int width, height; /* 0 for a sound */
    double duration;   /* in seconds, or 0 */
    uint64_t bytes;
    const char *date;       /* NULL if no file shows the item */
    bool taken;             /* the date is from its metadata, and not the time it was modified */
    const char *camera;     /* or NULL */
    int rating;             /* up to 5; 0 for none, -1 for rejected */
    const lk_label *labels; /* all the words that it can be found by */
    size_t label_count;
} lk_details;

lk_details *lk_get_details(lk_index *index, int64_t item, lk_error *error);
void lk_details_free(lk_details *details);

typedef struct {
    const char *name;
    size_t items;
    bool folder, keyword, tag; /* what it is, for at least one of them */
} lk_category;

typedef struct {
    const lk_category *categories; /* the largest first, ties by name */
    size_t count;
} lk_categories;

lk_categories *lk_get_categories(lk_index *index, lk_error *error);
void lk_categories_free(lk_categories *categories);

/* Tags. They belong to items, so copies share them. A change is made whole or not at all. */

typedef struct {
    const char *tag;
    const char *user; /* default: the login name; when removing, everyone */
    bool remove;
    const char *const *paths; /* of indexed files; either this or `items` may be NULL */
    const int64_t *items;
    size_t item_count;
} lk_tag_change;

/* Counts in `changed`, which may be NULL, the items that were not so already. */
bool lk_change_tag(lk_index *index, const lk_tag_change *change, size_t *changed, lk_error *error);

typedef struct {
    int64_t item;
    const char *name, *tag, *user;
    const char *hash; /* of the file's bytes, in hexadecimal */
    bool missing;     /* the file is gone, and the tag waits to be pruned */
} lk_tag;

typedef struct {
    const lk_tag *tags; /* file by file */
    size_t count;
} lk_tags;

/* The tags of `paths`, or all if there are none. */
lk_tags *lk_get_tags(lk_index *index, const char *const *paths, lk_error *error);
void lk_tags_free(lk_tags *tags);

typedef struct {
    size_t added, known;
    lk_notes skipped; /* names that stand for no indexed file, or for several */
} lk_tag_report;

/* Adds the rows of a "name, tag, user" table. `user` is for rows that name none, and may be NULL.
 */
lk_tag_report *lk_import_tags(lk_index *index, const char *file, const char *user, lk_error *error);
void lk_tag_report_free(lk_tag_report *report);

/* Writes every tag as CSV that lk_import_tags reads back. `rows` may be NULL. */
bool lk_export_tags(lk_index *index, const char *file, size_t *rows, lk_error *error);

/* Vectors made elsewhere
 *
 * A file's extension gives its format: .npy, .fvecs, .csv, .tsv, or else "name v1 v2 ..." lines. */

enum {
    LK_METHOD_NAME_LIMIT = 64 /* bytes */
};

typedef struct {
    const char *file;
    const char *method; /* what to call the vectors; default: the file's stem */
    bool append;        /* add to the method's rows instead of replacing them */
    /* Each name stands for an indexed file, as "005" may for "/photos/005.jpg". Without this, only
     * an indexed file's absolute path does, and any other name makes a row of its own. */
    bool attach;
    lk_progress_fn progress;
    void *context;
} lk_import_options;

typedef struct {
    char method[LK_METHOD_NAME_LIMIT + 1];
    size_t rows, dimensions;
    size_t attached; /* rows that describe indexed files */
    size_t replaced; /* rows that the method had before, and has no more */
} lk_import_report;

/* All or nothing: a failure leaves the index as it was. `report` may be NULL. */
bool lk_import(lk_index *index, const lk_import_options *options, lk_import_report *report,
               lk_error *error);

/* Writes a method's vectors so that lk_import reads the same names and bits. A format that holds no
 * names gets them in a second file, with ".names" added. `rows` may be NULL. */
bool lk_export(lk_index *index, const char *name, const char *file, size_t *rows, lk_error *error);

/* Forgets an imported or learned method, and counts its rows in `removed`, which may be NULL. */
bool lk_remove_method(lk_index *index, const char *name, size_t *removed, lk_error *error);

/* A read-only index in memory, with a method named after the stem of each file. The files must have
 * the same names in them. Of the options only `threads` counts. */
lk_index *lk_open_features(const char *const *files, const lk_open_options *options,
                           lk_error *error);

typedef struct {
    size_t count, dimensions;
    const char *const *names;
    const float *values; /* row after row */
} lk_vectors;

lk_vectors *lk_read_vectors(const char *file, lk_error *error);
void lk_vectors_free(lk_vectors *vectors);

/* Evaluation */

typedef struct {
    /* The ground truth, which is one of these. */
    const char *truth;   /* a file of "concept name" lines */
    bool truth_folders;  /* an image's concept is the name of its folder */
    const char *qrels;   /* a file of TREC's "query 0 name grade" lines */
    const char *vectors; /* with `qrels`: a file of vectors that holds the queries */
    const char *clues; /* or a file of "query kind value" lines that does, as in "7 text red bus" */
    const char *labels; /* "1000=rushmore,2000=pyramids": what to call the concepts */

    /* How to rank. Each choice in it may be a comma list, and every combination is run. By default
     * the whole collection is ranked, and each of an index's feature files is a method. */
    lk_search_options search;
    /* Default: "1,2,5,10,25,50,100", as far as the search's limit and then that. */
    const char *depths;
    bool keep_query; /* a query counts among its own results */

    /* Files to write. Where one file cannot hold all, the others are named after it. */
    const char *plot; /* .svg, .png or .pdf */
    const char *report;
    const char *run, *saved_qrels; /* for trec_eval */

    lk_progress_fn progress;
    void *context;
} lk_eval_options;

typedef struct {
    const char *name, *title; /* "map", "mAP" */
} lk_measure;

/* Means over a set of queries. */
typedef struct {
    const char *name, *label; /* of a concept; the label is the name unless one was given */
    size_t queries;
    const double *measures;           /* one for each of the evaluation's */
    const double *precision, *recall; /* one for each depth */
} lk_scores;

/* How one combination did. */
typedef struct {
    const char *method, *metric, *route;
    const char *normalize, *rerank; /* or NULL */
    const char *title;              /* "color.txt and L1" */
    lk_scores overall;
    const lk_scores *concepts; /* those with a query, in the same order in every trial */
    size_t concept_count;
    double mean_distance;     /* of the results; NaN when methods are fused */
    double examined, seconds; /* for one query, on one thread */
    /* The chance of a difference in mAP from the first trial at least this large, if the two were
     * equally good; NaN for the first. */
    double p_value;
} lk_trial;

typedef struct {
    const lk_trial *trials;
    size_t trial_count;
    const lk_measure *measures; /* the first is mAP */
    size_t measure_count;
    const size_t *depths; /* rising */
    size_t depth_count;
    size_t items;             /* names in the collection */
    size_t unmatched;         /* queries left out, as nothing else is relevant to them */
    const char *const *files; /* that were written */
} lk_evaluation;

lk_evaluation *lk_evaluate(lk_index *index, const lk_eval_options *options, lk_error *error);
void lk_evaluation_free(lk_evaluation *evaluation);

/* Duplicates */

typedef struct {
    const char *const *paths; /* indexed files or folders to look in; default: the whole index */
    const char *against;      /* an indexed folder: only what has a copy there, which is kept */
    bool similar;             /* also join other shots of one scene */
    bool spare;               /* read the files to fill in lk_copy.spare */
    lk_progress_fn progress;
    void *context;
} lk_dupes_options;

typedef struct {
    const char *name;
    int64_t item;
    /* "keep" for the first of a group. For the rest, how they stand to it: "same bytes", "hard
     * link", "cropped, mirrored" and so on, as docs/duplicates.md lists them. */
    const char *relation;
    const char *via; /* another file of the group, if the relation is to that one; else NULL */
    int width, height;
    uint64_t size;
    bool offline;
    bool spare; /* it has just been compared byte for byte, and can go with nothing lost */
} lk_copy;

typedef struct {
    const lk_copy *files; /* two or more, the one to keep first */
    size_t count;
    const char *why; /* what puts it above the next: "it has the most pixels" */
    uint64_t waste;  /* bytes in copies; links, RAW pairs and other shots do not count */
} lk_copy_group;

typedef struct {
    const lk_copy_group *groups; /* by the name of the file to keep */
    size_t count;
    uint64_t waste;
    size_t files;       /* that were looked at */
    size_t undescribed; /* images that lack the method keypoints: only exact copies were sought */
    size_t stale;       /* files left out, as they have gone or changed since they were indexed */
} lk_dupes;

/* Groups the copies among indexed files. Changes no file, and of the index only its cache. */
lk_dupes *lk_find_dupes(lk_index *index, const lk_dupes_options *options, lk_error *error);
void lk_dupes_free(lk_dupes *dupes);

/* Remembers that no two of these indexed files, up to 1,000, are duplicates, whatever their names
 * become; or, if `dismissed` is false, forgets it. */
bool lk_dismiss(lk_index *index, const char *const *files, bool dismissed, lk_error *error);

/* The same by each file's item. Identical files share one, which is then listed twice. */
bool lk_dismiss_items(lk_index *index, const int64_t *items, size_t count, bool dismissed,
                      lk_error *error);

/* Ranking a given set */

typedef struct {
    const double *alpha; /* the probability of a jump, from 0.001 to 1; default: 0.15 */
    lk_progress_fn progress;
    void *context;
} lk_rank_options;

typedef struct {
    lk_results results; /* every file that could be read; `item` is 0 for one that is not indexed */
    bool ranked;        /* false if too few show the same thing, and they are in the order given */
    lk_notes skipped;   /* files that could not be read, in the order given */
} lk_rank_report;

/* Orders up to 10,000 files by VisualRank, the most typical first, ties as given. They need not be
 * indexed, and the index need not exist. */
lk_rank_report *lk_rank(lk_index *index, const char *const *files, const lk_rank_options *options,
                        lk_error *error);
void lk_rank_report_free(lk_rank_report *report);

/* Pictures */

typedef struct {
    int width, height;
    uint8_t *pixels; /* sRGB, three bytes a pixel, rows from the top with no padding */
} lk_image;

/* The item's stored preview, upright, shrunk if need be to fit `width` by `height`. */
lk_image *lk_preview(lk_index *index, int64_t item, int width, int height, lk_error *error);
/* The same of the key frame that stands for this second of a video, such as a hit's. For NaN, and
 * for an item of another kind, it is lk_preview. */
lk_image *lk_preview_at(lk_index *index, int64_t item, double seconds, int width, int height,
                        lk_error *error);
void lk_image_free(lk_image *image);

typedef struct {
    int side;     /* the most pixels each way, up to 4,096; default: 384, as in a stored preview */
    bool regions; /* as lk_draw_regions draws them, always at the default size */
    const double *seconds; /* for an item, as in lk_preview_at */
} lk_render_options;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    int width, height; /* of the original, upright */
} lk_jpeg;

/* The whole of a clue's file, item or bytes, upright and in sRGB. An item needs its file only above
 * the default size; at that size its stored preview is returned as it is. Anything but a still
 * image gives its preview, whatever the size. */
lk_jpeg *lk_render(lk_index *index, const lk_clue *picture, const lk_render_options *options,
                   lk_error *error);
void lk_jpeg_free(lk_jpeg *jpeg);

typedef struct {
    int file; /* open for reading; to keep it open, set this to -1 */
    const char *name, *kind, *format, *mime;
    int width, height;
} lk_original;

/* Opens a file of the item whose size and time are still as they were indexed. Fails with
 * LK_ERROR_IO if every one is away or has changed. */
lk_original *lk_open_original(lk_index *index, int64_t item, lk_error *error);
void lk_original_free(lk_original *original);

typedef struct lk_stream lk_stream; /* for one thread at a time */

/* Starts ffmpeg converting a video or recording, from `seconds` on, to WebM that browsers play:
 * upright, and at most 720p. Returns once there is something to read. `progress` may be NULL, and
 * is called whenever ffmpeg is waited for, here or in lk_stream_read. */
lk_stream *lk_convert(const lk_original *original, double seconds, lk_progress_fn progress,
                      void *context, lk_error *error);
/* Waits for up to `*size` more bytes, and sets that to their number, which is 0 at the end. */
bool lk_stream_read(lk_stream *stream, void *out, size_t *size, lk_error *error);
/* Ends ffmpeg, if it is still running. */
void lk_stream_free(lk_stream *stream);

/* Writes a PNG file that shows how the method "regions" cuts up `image`: each region outlined and
 * filled with its mean colour. Counts the regions in `count`, which may be NULL. Needs no index. */
bool lk_draw_regions(const char *image, const char *png, size_t *count, lk_error *error);

/* Looking after the index */

typedef struct {
    const char *path;
    size_t files;
    bool offline;
    const char *const *excludes;
    const char *share; /* "shard 2/16" or "shards 1-3,7/16"; NULL if all of it is indexed */
} lk_folder_info;

typedef struct {
    const char *index; /* of cluster validity: "silhouette", ... */
    size_t clusters;
} lk_vote;

/* The clusters behind the routes "cluster" and "shell", as their last search left them. */
typedef struct {
    const char *metric;
    size_t clusters; /* K */
    const lk_vote *votes;
    size_t vote_count;
    /* "shell" examines the items whose distance to their centre is within c of the query's. c is
     * c_same in the nearest cluster, and c_diff in those at most `reach` times as far. */
    double c_same, c_diff, reach;
    size_t items;   /* in the trees, missing ones included */
    size_t changes; /* items added or forgotten since the centres were made */
} lk_cluster_info;

typedef struct {
    const char *name;
    int version;
    size_t dimensions; /* 0 when descriptors vary in length */
    size_t items;
    bool current;                       /* false: the next lk_update recomputes it */
    const lk_cluster_info *clusterings; /* one for each metric that has needed one */
    size_t clustering_count;
    /* Of a learned method, or else NULL: where its model came from, a hash of it, and "int8"... */
    const char *model, *fingerprint, *precision;
} lk_method_info;

typedef struct {
    const char *directory;
    int format;
    const char *kernels; /* the instruction set in use */
    size_t items;        /* distinct contents that can be found */
    size_t files;        /* the files that hold them */
    size_t offline, missing, skipped;
    uint64_t catalog_bytes, cache_bytes;
    const lk_folder_info *folders;
    size_t folder_count;
    const lk_method_info *methods;
    size_t method_count;
} lk_info;

lk_info *lk_get_info(lk_index *index, lk_error *error);
void lk_info_free(lk_info *info);

/* Reads the whole catalogue. Fails with LK_ERROR_DAMAGED, naming the first flaw, if it is not
 * sound. The cache needs no check: it is verified whenever it is used. */
bool lk_check(lk_index *index, lk_error *error);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
