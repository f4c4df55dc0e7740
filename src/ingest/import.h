/* Bringing a file of vectors into a catalogue as a method. */
#pragma once

#include "store/db.h"

typedef struct {
    lk_import_options options; /* with its method named */
    unsigned threads;
    const char *twin; /* optional: a file, imported before, whose names this one must share */
} lk_import_job;

/* Runs inside a transaction, which must not be committed after a failure. */
bool lk_import_into(lk_db *db, const lk_import_job *job, lk_import_report *report, lk_error *error);

/* What a method from this file is called unless it is given a name: the file's stem. */
char *lk_import_name(const char *file);
