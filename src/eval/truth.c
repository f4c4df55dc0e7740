#include "eval/truth.h"

static void free_group(void *data)
{
    lk_group *group = data;
    g_array_unref(group->judgments);
    g_free(group->name);
    g_free(group);
}

static void free_question(void *data)
{
    lk_question *question = data;
    g_ptr_array_unref(question->groups);
    g_clear_pointer(&question->clues, g_array_unref);
    g_free(question->name);
    g_free(question);
}

lk_group *lk_truth_add_group(lk_truth *truth, const char *name)
{
    lk_group *group = g_new0(lk_group, 1);
    group->name = g_strdup(name);
    group->judgments = g_array_new(FALSE, FALSE, sizeof(lk_judgment));
    g_ptr_array_add(truth->groups, group);
    return group;
}

lk_question *lk_truth_add_question(lk_truth *truth, const char *name, uint32_t entry)
{
    lk_question *question = g_new(lk_question, 1);
    *question = (lk_question){g_strdup(name), entry, .groups = g_ptr_array_new()};
    g_ptr_array_add(truth->questions, question);
    return question;
}

void lk_truth_spell(lk_truth *truth, size_t entry, const char *name)
{
    if (!truth->spellings[entry])
        truth->spellings[entry] = g_strdup(name);
}

static int by_falling_grade(const void *a, const void *b)
{
    int x = ((const lk_judgment *)a)->grade, y = ((const lk_judgment *)b)->grade;
    return (x < y) - (x > y);
}

/* 9 comes before 10. */
static int in_natural_order(const void *a, const void *b)
{
    return strverscmp((*(lk_group *const *)a)->name, (*(lk_group *const *)b)->name);
}

static void order_groups(lk_truth *truth)
{
    g_ptr_array_sort(truth->groups, in_natural_order);
    for (guint n = 0; n < truth->groups->len; n++) {
        lk_group *group = truth->groups->pdata[n];
        size_t ignored = 0;
        group->number = n;
        g_array_sort(group->judgments, by_falling_grade);
        for (guint i = 0; i < group->judgments->len; i++)
            ignored += g_array_index(group->judgments, lk_judgment, i).grade < 0;
        truth->most_ignored = MAX(truth->most_ignored, ignored);
    }
}

static bool has_match(const lk_question *question)
{
    for (guint n = 0; n < question->groups->len; n++) {
        const GArray *judgments = ((const lk_group *)question->groups->pdata[n])->judgments;
        for (guint i = 0; i < judgments->len; i++) {
            lk_judgment judgment = g_array_index(judgments, lk_judgment, i);
            if (judgment.grade > 0 && judgment.entry != question->entry)
                return true;
        }
    }
    return false;
}

static void drop_unmatched(lk_truth *truth)
{
    gsize count;
    g_autofree void **all = g_ptr_array_steal(truth->questions, &count);
    for (size_t n = 0; n < count; n++)
        if (has_match(all[n]))
            g_ptr_array_add(truth->questions, all[n]);
        else
            free_question(all[n]);
    truth->unmatched = count - truth->questions->len;
}

static bool read_truth(lk_truth *truth, const lk_eval_options *options, lk_error *error)
{
    if (options->vectors && !(truth->vectors = lk_read_vectors(options->vectors, error)))
        return false;
    if (options->clues && !lk_read_clues(truth, options->clues, error))
        return false;
    return options->qrels   ? lk_read_qrels(truth, options->qrels, error)
           : options->truth ? lk_read_concept_lines(truth, options->truth, error)
                            : lk_read_concept_folders(truth, error);
}

lk_truth *lk_truth_load(const lk_roster *roster, const lk_eval_options *options, lk_error *error)
{
    g_autoptr(lk_truth) truth = g_new(lk_truth, 1);
    *truth = (lk_truth){
        .roster = roster,
        .by_concept = !options->qrels,
        .groups = g_ptr_array_new_with_free_func(free_group),
        .questions = g_ptr_array_new_with_free_func(free_question),
        .spellings = g_new0(char *, roster->count),
    };
    if (!read_truth(truth, options, error))
        return nullptr;
    order_groups(truth);
    drop_unmatched(truth);
    if (truth->questions->len)
        return g_steal_pointer(&truth);
    lk_set_error(error, LK_ERROR_INPUT, "the ground truth gives no query a match; %s",
                 truth->by_concept ? "a concept needs at least two names"
                                   : "a query needs a grade above 0 for a name other than its own");
    return nullptr;
}

void lk_truth_free(lk_truth *truth)
{
    for (size_t entry = 0; entry < truth->roster->count; entry++)
        g_free(truth->spellings[entry]);
    g_free(truth->spellings);
    g_ptr_array_unref(truth->questions);
    g_ptr_array_unref(truth->groups);
    lk_vectors_free(truth->vectors);
    g_clear_pointer(&truth->clues, g_hash_table_unref);
    g_free(truth);
}

static void judge(lk_judgment judgment, int *grades, GArray *judged)
{
    if (grades[judgment.entry])
        return;
    grades[judgment.entry] = judgment.grade;
    g_array_append_val(judged, judgment);
}

void lk_question_grade(const lk_question *question, bool keep_query, int *grades, GArray *judged)
{
    g_array_set_size(judged, 0);
    if (!keep_query && question->entry != LK_NO_ENTRY)
        judge((lk_judgment){question->entry, -1}, grades, judged);
    for (guint n = 0; n < question->groups->len; n++) {
        const GArray *judgments = ((const lk_group *)question->groups->pdata[n])->judgments;
        for (guint i = 0; i < judgments->len; i++)
            judge(g_array_index(judgments, lk_judgment, i), grades, judged);
    }
}
