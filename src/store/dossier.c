#include "store/dossier.h"

#include "base/path.h"
#include "text/unicode.h"

#include <xxhash.h>

/* Past these, more copies of a picture and more pages that show it add no words. */
enum {
    MOST_FILES = 256,
    MOST_MENTIONS = 4096,
};

typedef struct {
    lk_db *db;
    lk_dossier dossier;
    lk_labels *sidecars; /* their dates, cameras and ratings */
    GHashTable *seen;    /* "source text" */
    int64_t mentions;
} gathering;

void lk_labels_save(lk_db *db, int64_t item, const lk_labels *labels)
{
    g_autofree char *camera = lk_labels_camera(labels);
    int64_t facts[] = {labels->taken, labels->rating, camera ? g_str_hash(camera) : 0};
    uint64_t digest = XXH3_64bits(facts, sizeof facts);
    lk_run(db, "DELETE FROM label WHERE item = ?", lk_int(item));
    for (guint n = 0; n < labels->passages->len; n++) {
        const lk_passage *p = lk_passage_at(labels->passages, n);
        digest = XXH3_64bits_withSeed(p->text, strlen(p->text), digest + p->source);
        lk_run(db, "INSERT INTO label VALUES (?, ?, ?, ?)", lk_int(item), lk_int(n),
               lk_int(p->source), lk_text(p->text));
    }
    lk_run(db,
           "UPDATE item SET taken = nullif(?, ?), camera = ?, rating = ?, labels = ? WHERE id = ?",
           lk_int(labels->taken), lk_int(LK_NO_TIME), lk_text(camera), lk_int(labels->rating),
           lk_int((int64_t)digest), lk_int(item));
}

char **lk_folder_names(const char *name, size_t folder_length)
{
    /* A file that was indexed by itself lies in a folder all the same. */
    const char *end = strrchr(name, '/');
    const char *start = memrchr(name, '/', MIN(folder_length, (size_t)(end - name)));
    start = start ? start + 1 : name;
    g_autofree char *folders = g_strndup(start, (size_t)(end - start));
    return g_strsplit(folders, "/", 0);
}

/* NULL if it is blank, or there already. */
static lk_passage *add(gathering *g, int64_t source, const char *bytes)
{
    g_autofree char *text = lk_decode(bytes, strlen(bytes), nullptr);
    bool fresh = g_hash_table_add(g->seen, g_strdup_printf("%d %s", (int)source, text));
    return fresh ? lk_passages_add(g->dossier.passages, (lk_source)source, text) : nullptr;
}

static void add_tags(gathering *g, int64_t item)
{
    g_autoptr(lk_cursor) row = lk_select(
        g->db, "SELECT min(text), count(*) FROM tag WHERE item = ? GROUP BY key", lk_int(item));
    while (lk_next(row)) {
        lk_passage *tag = add(g, LK_FROM_TAG, lk_text_at(row, 0));
        if (tag)
            tag->voices = (unsigned)lk_int_at(row, 1);
    }
}

static void add_labels(gathering *g, int64_t item)
{
    g_autoptr(lk_cursor) row =
        lk_select(g->db, "SELECT source, text FROM label WHERE item = ?", lk_int(item));
    while (lk_next(row))
        add(g, lk_int_at(row, 0), lk_text_at(row, 1));
}

static void add_mentions(gathering *g, const char *target)
{
    g_autoptr(lk_cursor) row =
        lk_select(g->db,
                  "SELECT field, text, distance, folder.path || file.path AS origin FROM mention"
                  " JOIN file ON file.id = mention.file JOIN folder ON folder.id = file.folder"
                  " WHERE target = ? ORDER BY distance, origin, mention.rowid",
                  lk_text(target));
    for (; g->mentions < MOST_MENTIONS && lk_next(row); g->mentions++) {
        int field = (int)CLAMP(lk_int_at(row, 0), 0, LK_FIELD_DATE + LK_DATE_ORIGINAL);
        lk_passage *passage = field < LK_SOURCES ? add(g, field, lk_text_at(row, 1)) : nullptr;
        if (passage) {
            passage->distance = (unsigned)lk_int_at(row, 2);
            passage->origin = g_strdup(lk_text_at(row, 3));
        } else if (field >= LK_SOURCES) {
            lk_labels_set(g->sidecars, field, lk_text_at(row, 1));
        }
    }
}

static void add_file(gathering *g, const char *name, size_t folder_length)
{
    g_autofree char *stem = lk_path_stem(name);
    add_mentions(g, name);
    if (!g_str_equal(stem, name))
        add_mentions(g, stem);
    add(g, LK_FROM_NAME, strrchr(stem, '/') + 1);
    g_auto(GStrv) folders = lk_folder_names(name, folder_length);
    for (char **folder = folders; *folder; folder++)
        add(g, LK_FROM_FOLDER, *folder);
}

static void add_files(gathering *g, int64_t item)
{
    g_autoptr(lk_cursor) row =
        lk_select(g->db, "SELECT name, path, mtime FROM shown WHERE item = ? ORDER BY name LIMIT ?",
                  lk_int(item), lk_int(MOST_FILES));
    while (lk_next(row) && *lk_text_at(row, 0) == '/') {
        const char *name = lk_text_at(row, 0);
        int64_t modified = lk_clock_local(lk_int_at(row, 2) / 1000000000);
        g->dossier.date = g->dossier.shown ? MIN(g->dossier.date, modified) : modified;
        g->dossier.shown = true;
        add_file(g, name, strlen(name) - strlen(lk_text_at(row, 1)));
    }
}

/* A sidecar is where an editor corrects a date or a rating, so it has the last word on those. */
static void add_facts(gathering *g, int64_t item)
{
    g_autoptr(lk_cursor) row = lk_select(
        g->db, "SELECT coalesce(taken, ?), camera, coalesce(rating, 0) FROM item WHERE id = ?",
        lk_int(LK_NO_TIME), lk_int(item));
    if (!lk_next(row))
        return;
    const lk_labels *beside = g->sidecars;
    int64_t taken = lk_int_at(row, 0);
    if (taken == LK_NO_TIME || beside->taken_rank >= LK_DATE_CREATED)
        taken = beside->taken;
    lk_dossier *d = &g->dossier;
    d->dated = taken != LK_NO_TIME;
    d->date = d->dated ? taken : d->date;
    d->camera = *lk_text_at(row, 1) ? g_strdup(lk_text_at(row, 1)) : lk_labels_camera(beside);
    d->rating = beside->rating != LK_UNRATED ? beside->rating : (int)lk_int_at(row, 2);
    d->rating = d->rating == LK_UNRATED ? 0 : d->rating;
}

lk_dossier lk_dossier_of(lk_db *db, int64_t item)
{
    g_autoptr(lk_labels) sidecars = lk_labels_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    gathering g = {db, {.passages = lk_passages_new()}, sidecars, seen, 0};
    add_tags(&g, item);
    add_labels(&g, item);
    add_files(&g, item);
    add_facts(&g, item);
    return g.dossier;
}

void lk_dossier_clear(lk_dossier *dossier)
{
    g_array_unref(dossier->passages);
    g_free(dossier->camera);
}
