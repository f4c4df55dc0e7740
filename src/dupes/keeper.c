#include "dupes/keeper.h"

static void note_side(const lk_verdict *v, int side, lk_edits *edits)
{
    const lk_side *own = &v->sides[side], *other = &v->sides[!side];
    edits->marked |= own->painted || own->margin == LK_MARGIN_BORDER;
    edits->cropped |= other->margin == LK_MARGIN_SCENE && own->margin != LK_MARGIN_SCENE;
    edits->greyed |= own->greyed;
}

void lk_note_edits(lk_verdict verdict, lk_edits *first, lk_edits *second)
{
    note_side(&verdict, 0, first);
    note_side(&verdict, 1, second);
}

static bool is_stray_word(const char *word, size_t length)
{
    static const char *const strays[] = {
        "backup",   "backups",   "bak",       "copies",     "copy",   "dcim",
        "download", "downloads", "duplicate", "duplicates", "import", "imports",
        "inbox",    "takeout",   "temp",      "tmp",        "trash",  "unsorted",
    };
    for (size_t n = 0; n < G_N_ELEMENTS(strays); n++)
        if (strlen(strays[n]) == length && g_ascii_strncasecmp(word, strays[n], length) == 0)
            return true;
    return false;
}

/* A capital after a small letter starts a word, as in PhoneBackup. */
int lk_strayness(const char *path)
{
    int count = 0;
    for (const char *word = path, *end = path; *word; word = end = MAX(end, word + 1)) {
        while (g_ascii_isupper(*end))
            end++;
        while (g_ascii_islower(*end) || (guchar)*end >= 0x80)
            end++;
        count += is_stray_word(word, (size_t)(end - word));
    }
    return count;
}

typedef struct {
    int64_t amount; /* more is better */
    const char *why;
} merit;

enum {
    MERITS = 13
};

typedef struct {
    merit in_order[MERITS];
} merits;

/* Pixels can be made up, so they count for less than the signs of an untouched file. */
static merits merits_of(const lk_contender *c)
{
    const lk_specimen *s = c->specimen;
    const lk_holder *file = c->holder;
    return (merits){{
        {file->reference, "it is the one you already have"},
        {s->raw, "it is the camera's RAW file"},
        {2 * s->camera + (s->taken != 0), "it has the camera's EXIF metadata"},
        {!c->edits.marked, "it has no border or overlay"},
        {!c->edits.cropped, "it shows the whole picture"},
        {!c->edits.greyed, "it is in colour"},
        {(int64_t)s->width * s->height, "it has the most pixels"},
        {file->size, "it is the largest file, so the least compressed or the richest in metadata"},
        {!file->linked, "it is the file itself, not a link"},
        {!file->offline, "its drive is here"},
        {-c->strayness, "its path looks least like that of a backup or a download"},
        {c->sidecar, "it has a sidecar"},
        {-(int64_t)strlen(file->name), "it has the shortest path"},
    }};
}

int lk_compare_contenders(const lk_contender *a, const lk_contender *b, const char **why)
{
    merits x = merits_of(a), y = merits_of(b);
    size_t n = 0;
    while (n < MERITS && x.in_order[n].amount == y.in_order[n].amount)
        n++;
    if (why)
        *why =
            n < MERITS ? x.in_order[n].why : "nothing tells them apart, and its name sorts first";
    if (n < MERITS)
        return x.in_order[n].amount > y.in_order[n].amount ? -1 : 1;
    return strcmp(a->holder->name, b->holder->name);
}
