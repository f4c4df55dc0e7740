/* The index folder, and the two ways into its catalogue. Each call has a connection to itself,
 * which is all that thread safety takes. What is slow to set up is kept for later calls. */
#pragma once

#include "media/reader.h"
#include "model/rack.h"
#include "store/db.h"

typedef struct lk_stock lk_stock;

struct lk_index {
    char *directory; /* absolute */
    unsigned threads;
    lk_rack *models;
    /* For feature files, whose catalogue is in memory: their paths, one for each method in order,
     * and the connection that keeps it alive. */
    char **features;
    lk_db *memory;
    lk_stock *stock;
};

/* An empty catalogue, for the caller to fill through `memory` before anyone reads it. */
lk_index *lk_index_in_memory(const char *const *features, const lk_open_options *options);

/* A read-only connection that sees one state of the catalogue for as long as it is open. */
lk_db *lk_index_snapshot(const lk_index *index, lk_error *error);

/* A read-only connection whose every statement sees what was last committed. */
lk_db *lk_index_follow(const lk_index *index, lk_error *error);

/* A reader whose decoder may be running already, and the way to hand it back. */
lk_reader *lk_index_take_reader(const lk_index *index);
void lk_index_give_reader(const lk_index *index, lk_reader *reader);

/* The one run that may change the index. */
typedef struct {
    lk_db *db;
    int lock;
    bool unlogged; /* see lk_index_fill */
} lk_writer;

/* Makes the index if there is none. LK_ERROR_BUSY names the process that has it. */
lk_writer *lk_index_write(const lk_index *index, lk_error *error);

/* The same, for one large transaction. In a new index this writes each page once, not to the log
 * and then again; until it is over, readers find no index. */
lk_writer *lk_index_fill(const lk_index *index, lk_error *error);

/* For one short transaction on an index that exists, such as a tag. It takes no lock, and so fits
 * in between the commits of a run. */
lk_writer *lk_index_amend(const lk_index *index, lk_error *error);
void lk_writer_close(lk_writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_writer, lk_writer_close)

/* Fails, saying what to do, unless there is an index that this version can use. */
bool lk_index_exists(const lk_index *index, lk_error *error);
