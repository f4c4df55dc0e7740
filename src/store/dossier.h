/* All that the catalogue knows in words of one item: its own labels, what sidecars and pages say of
 * its files, their names, and its tags. */
#pragma once

#include "store/db.h"
#include "text/labels.h"

typedef struct {
    GArray *passages; /* none twice */
    int64_t date;     /* when it was taken, or else when its oldest file was modified */
    bool dated;       /* the first of these */
    char *camera;     /* or NULL */
    int rating;
    bool shown; /* some file holds it */
} lk_dossier;

lk_dossier lk_dossier_of(lk_db *db, int64_t item);
void lk_dossier_clear(lk_dossier *dossier);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lk_dossier, lk_dossier_clear)

/* Replaces what is stored of the labels embedded in an item. */
void lk_labels_save(lk_db *db, int64_t item, const lk_labels *labels);

/* The names of the folders on the way to a file, from the indexed one down, whose path is the first
 * `folder_length` bytes of `name`. */
char **lk_folder_names(const char *name, size_t folder_length);
