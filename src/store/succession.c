#include "store/succession.h"

#include "media/preview.h"
#include "store/items.h"

#include <math.h>

/* Each copies users' data from item ?1 to item ?2. The old item keeps its own, for it may yet turn
 * up under another name. */
static const char *const bequests[] = {
    "INSERT INTO tag SELECT ?2, key, user, text, coalesce(name, '') FROM tag WHERE item = ?1"
    " ON CONFLICT DO NOTHING",
    "UPDATE tag SET name = NULL WHERE item = ?1",
    /* A file that becomes the very bytes it was told apart from is a duplicate after all. */
    "WITH old(hash) AS (SELECT hash FROM item WHERE id = ?1),"
    " foe(hash) AS (SELECT b FROM dismissal WHERE a IN old"
    "  UNION SELECT a FROM dismissal WHERE b IN old)"
    " INSERT OR IGNORE INTO dismissal SELECT min(item.hash, foe.hash), max(item.hash, foe.hash)"
    " FROM item, foe WHERE item.id = ?2 AND item.hash != foe.hash",
};

enum {
    GRID = 8,
    MOST_MISSING = 16,
};

constexpr double LEAST_CORRELATION = 0.9;

typedef struct {
    double cells[GRID][GRID][3]; /* mean colours, less the mean of all, at unit length */
} glimpse;

static void bequeath(lk_db *db, int64_t old, int64_t heir)
{
    for (size_t i = 0; i < G_N_ELEMENTS(bequests); i++)
        lk_run(db, bequests[i], lk_int(old), lk_int(heir));
}

static glimpse glimpse_of(const lk_image *image)
{
    glimpse g = {};
    double *values = &g.cells[0][0][0], means[3] = {}, energy = 0;
    enum {
        FINE = 8 * GRID,
        VALUES = GRID * GRID * 3
    };
    for (int y = 0; y < FINE; y++)
        for (int x = 0; x < FINE; x++) {
            size_t pixel =
                (size_t)(y * image->height / FINE) * image->width + x * image->width / FINE;
            for (int c = 0; c < 3; c++) {
                g.cells[y * GRID / FINE][x * GRID / FINE][c] += image->pixels[3 * pixel + c];
                means[c] += image->pixels[3 * pixel + c] / (double)(GRID * GRID);
            }
        }
    for (int i = 0; i < VALUES; i++) {
        values[i] -= means[i % 3];
        energy += values[i] * values[i];
    }
    for (int i = 0; i < VALUES && energy > 0; i++)
        values[i] /= sqrt(energy);
    return g;
}

static glimpse glimpse_at(lk_db *db, int64_t item)
{
    g_autoptr(lk_cursor) row =
        lk_select(db, "SELECT jpeg FROM preview WHERE item = ?", lk_int(item));
    size_t size = 0;
    const void *jpeg = lk_next(row) ? lk_blob_at(row, 0, &size) : nullptr;
    g_autoptr(lk_image) image = jpeg ? lk_preview_decode(jpeg, size, 48, 48, nullptr) : nullptr;
    return image ? glimpse_of(image) : (glimpse){};
}

/* The bits of `turn` mirror across, mirror down and swap the axes. */
static double correlation(const glimpse *a, const glimpse *b, int turn)
{
    double sum = 0;
    for (int y = 0; y < GRID; y++)
        for (int x = 0; x < GRID; x++) {
            int u = turn & 1 ? GRID - 1 - x : x, v = turn & 2 ? GRID - 1 - y : y;
            for (int c = 0; c < 3; c++)
                sum += a->cells[y][x][c] * (turn & 4 ? b->cells[u][v] : b->cells[v][u])[c];
        }
    return sum;
}

static bool look_alike(lk_db *db, int64_t one, int64_t other)
{
    glimpse a = glimpse_at(db, one), b = glimpse_at(db, other);
    for (int turn = 0; turn < 8; turn++)
        if (correlation(&a, &b, turn) >= LEAST_CORRELATION)
            return true;
    return false;
}

static bool same_pixels(lk_db *db, int64_t one, int64_t other)
{
    return lk_run(db, "SELECT a.pixels = b.pixels FROM item a, item b WHERE a.id = ? AND b.id = ?",
                  lk_int(one), lk_int(other));
}

bool lk_item_is_heir(lk_db *db, int64_t old, int64_t heir)
{
    return same_pixels(db, old, heir) || look_alike(db, old, heir);
}

/* An item with a card was being shown already: it is a picture of its own that has moved here,
 * however alike the two may look. */
void lk_item_succeed(lk_db *db, int64_t old, int64_t heir)
{
    bool shown = lk_run(db, "SELECT 1 FROM card WHERE item = ?", lk_int(heir));
    if ((shown ? same_pixels : lk_item_is_heir)(db, old, heir))
        bequeath(db, old, heir);
}

void lk_item_succeed_missing(lk_db *db, int64_t heir)
{
    g_autoptr(lk_cursor) row =
        lk_select(db,
                  "SELECT id FROM item INDEXED BY item_nameless_pixels WHERE names = 0 AND id != ?1"
                  " AND pixels = (SELECT pixels FROM item WHERE id = ?1) LIMIT ?2",
                  lk_int(heir), lk_int(MOST_MISSING));
    while (lk_next(row))
        bequeath(db, lk_int_at(row, 0), heir);
}

void lk_succession_conclude(lk_db *db)
{
    lk_run(db, "DELETE FROM tag WHERE name IS NULL AND item IN (" LK_SQL_ORPHANS ")");
}
