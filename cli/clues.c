#include "clues.h"

#include "output.h"

#include <math.h>

lk_clue_settings lk_clues_given;

typedef struct {
    const char *option;
    GPtrArray *const *values;
    lk_clue_kind kind;
    bool is_file;
    double weight; /* that a typed weight multiplies */
} source;

static const source operand = {"search", nullptr, LK_CLUE_EXAMPLE, true, 1};

static const source options[] = {
    {"--text", &lk_clues_given.words, LK_CLUE_TEXT, false, 1},
    {"--sketch", &lk_clues_given.sketches, LK_CLUE_SKETCH, true, 1},
    {"--color", &lk_clues_given.colours, LK_CLUE_COLOR, false, 1},
    {"--not", &lk_clues_given.unlike, LK_CLUE_EXAMPLE, true, LK_UNLIKE_WEIGHT},
};

static void clear_clue(void *clue)
{
    g_free((char *)((lk_clue *)clue)->text);
}

char *lk_weigh_clue(const char *option, const char *typed, lk_clue *clue, lk_error *error)
{
    const char *mark = strrchr(typed, '^');
    char *end = nullptr;
    double number = mark ? g_ascii_strtod(mark + 1, &end) : 0;
    bool weighted = mark && end > mark + 1 && !*end;
    size_t length = weighted ? (size_t)(mark - typed) : strlen(typed);
    if (clue->kind == LK_CLUE_TEXT && !(length && number >= 1e-9 && number <= 1e9))
        return g_strdup(typed); /* words are never wrong: "x^0" is no weight */
    if (!length) {
        lk_refuse(error, "%s needs a value, not '%s'", option, typed);
        return nullptr;
    }
    if (weighted && (number == 0 || !isfinite(number))) {
        lk_refuse(error, "the weight in '%s' must be a number other than 0, as in ^0.5", typed);
        return nullptr;
    }
    clue->weight *= weighted ? number : 1;
    return g_strndup(typed, length);
}

/* A file's own name may end like a weight. */
static bool add_clues(GArray *clues, const source *from, const char *const *values, lk_error *error)
{
    for (const char *const *typed = values; *typed; typed++) {
        lk_clue clue = {.kind = from->kind, .weight = from->weight};
        clue.text = from->is_file && g_file_test(*typed, G_FILE_TEST_EXISTS)
                        ? g_strdup(*typed)
                        : lk_weigh_clue(from->option, *typed, &clue, error);
        if (!clue.text)
            return false;
        g_array_append_val(clues, clue);
    }
    return true;
}

bool lk_read_box(const char *typed, lk_box *box)
{
    int *fields[] = {&box->x, &box->y, &box->width, &box->height};
    g_auto(GStrv) texts = g_strsplit(typed, ",", -1);
    bool ok = g_strv_length(texts) == G_N_ELEMENTS(fields);
    for (size_t n = 0; ok && n < G_N_ELEMENTS(fields); n++) {
        char *end;
        double number = g_ascii_strtod(g_strstrip(texts[n]), &end);
        ok = *texts[n] && !*end && fabs(number) < INT_MAX;
        *fields[n] = ok ? (int)lround(number) : 0;
    }
    return ok && box->width > 0 && box->height > 0;
}

/* `clues` holds only the operands so far. */
static bool add_box(GArray *clues, const char *typed, lk_error *error)
{
    static lk_box box;
    if (!clues->len)
        return lk_refuse(error, "--box needs a FILE to take a part of");
    if (!lk_read_box(typed, &box))
        return lk_refuse(error,
                         "--box takes X,Y,WIDTH,HEIGHT in pixels, as in 120,80,300,200, "
                         "not '%s'",
                         typed);
    g_array_index(clues, lk_clue, 0).box = &box;
    return true;
}

GArray *lk_gather_clues(const char *const *examples, lk_error *error)
{
    g_autoptr(GArray) clues = g_array_new(false, false, sizeof(lk_clue));
    g_array_set_clear_func(clues, clear_clue);
    if (!add_clues(clues, &operand, examples, error) ||
        (lk_clues_given.box && !add_box(clues, lk_clues_given.box, error)))
        return nullptr;
    for (const source *from = options; from < options + G_N_ELEMENTS(options); from++)
        if (*from->values && !add_clues(clues, from, (const void *)(*from->values)->pdata, error))
            return nullptr;
    return g_steal_pointer(&clues);
}
