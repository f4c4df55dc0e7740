/* Ground truth, in either form, is refused with a message or gives every query a match. */
#include "eval/truth.h"
#include "sample.h"

static const sample samples[] = {
    SAMPLE("concept,name\n1,005\n1,\"a b\"\n2,x/c.jpg\n2,y\\c\n1,./x/c\n"),
    SAMPLE("005 0 a%20b 2\n005 Q0 x/c -1\na b 0 005 1\ny/c\tx/c\t1\n"),
    SAMPLE("query kind value\n005 text \"a b\" -c\n005 not x/c\nq color red\n"),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

static bool is_sound(const lk_roster *roster, lk_eval_options options)
{
    lk_error error = {};
    g_autoptr(lk_truth) truth = lk_truth_load(roster, &options, &error);
    if (!truth)
        return error.status && *error.message;
    g_autoptr(GArray) judged = g_array_new(FALSE, FALSE, sizeof(lk_judgment));
    for (guint n = 0; n < truth->questions->len; n++) {
        g_autofree int *grades = g_new0(int, roster->count);
        lk_question_grade(truth->questions->pdata[n], false, grades, judged);
        size_t relevant = 0;
        for (size_t entry = 0; entry < roster->count; entry++)
            relevant += grades[entry] > 0;
        if (!relevant)
            return false;
    }
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *names[] = {"005", "a b.png", "x/c.jpg", "y/c.jpg", "\xC3\xA9"};
    g_autoptr(lk_finder) finder = lk_finder_new(names, G_N_ELEMENTS(names));
    lk_roster roster = {.names = names, .count = G_N_ELEMENTS(names), .finder = finder};
    g_autofree char *path = write_scratch("truth", data, size);
    if (!is_sound(&roster, (lk_eval_options){.truth = path}) ||
        !is_sound(&roster, (lk_eval_options){.qrels = path}) ||
        !is_sound(&roster, (lk_eval_options){.qrels = path, .clues = path}))
        abort();
    unlink(path);
    return 0;
}
