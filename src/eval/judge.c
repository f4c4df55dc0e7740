#include "eval/judge.h"

#include "eval/measures.h"
#include "eval/trec.h"
#include "search/clue.h"

#include <math.h>
#include <time.h>

static bool check_cover(const lk_study *study, lk_corpus *corpus, lk_error *error)
{
    const lk_roster *roster = study->roster;
    size_t bound;
    const uint32_t *rows = lk_corpus_rows_by_item(corpus, &bound);
    g_autofree bool *listed = g_new0(bool, bound);
    const char *odd = nullptr;
    for (size_t n = 0; !odd && n < roster->count; n++)
        if ((size_t)roster->items[n] < bound && rows[roster->items[n]] != LK_NO_ROW)
            listed[roster->items[n]] = true;
        else
            odd = roster->names[n];
    for (size_t item = 0; !odd && item < bound; item++)
        if (rows[item] != LK_NO_ROW && !listed[item])
            odd = lk_view_names(study->view, (int64_t)item)->name;
    return !odd || lk_fail(error, LK_ERROR_USAGE,
                           "%s and the first method do not describe the same items (only one has "
                           "%s); evaluate them apart",
                           corpus->method->name, odd);
}

bool lk_court_open(lk_court *court, const lk_study *study, const lk_plan *plan, lk_error *error)
{
    for (size_t n = 0; n < plan->count; n++)
        if (!check_cover(study, plan->terms[n].corpus, error))
            return false;
    const lk_roster *roster = study->roster;
    *court = (lk_court){study, plan, .next = g_new(uint32_t, roster->count)};
    lk_corpus_rows_by_item(plan->terms->corpus, &court->items);
    court->first = g_new(uint32_t, court->items);
    for (size_t item = 0; item < court->items; item++)
        court->first[item] = LK_NO_ENTRY;
    for (size_t entry = roster->count; entry-- > 0;) {
        uint32_t *first = &court->first[roster->items[entry]];
        court->next[entry] = *first;
        *first = (uint32_t)entry;
    }
    return true;
}

void lk_court_clear(lk_court *court)
{
    g_free(court->first);
    g_free(court->next);
}

/* Each array has room for every entry. */
struct lk_judge {
    const lk_court *court;
    lk_bench bench;
    int *grades; /* by entry; zero between questions */
    GArray *judged;
    uint32_t *entries; /* the ranking */
    lk_find *finds;
    int *relevant_grades;
};

lk_judge *lk_judge_new(const lk_court *court)
{
    size_t count = court->study->roster->count;
    lk_judge judge = {court,
                      .grades = g_new0(int, count),
                      .judged = g_array_new(FALSE, FALSE, sizeof(lk_judgment)),
                      .entries = g_new(uint32_t, count),
                      .finds = g_new(lk_find, count),
                      .relevant_grades = g_new(int, count)};
    return g_memdup2(&judge, sizeof judge);
}

void lk_judge_free(lk_judge *judge)
{
    lk_bench_clear(&judge->bench);
    g_array_unref(judge->judged);
    g_free(judge->grades);
    g_free(judge->entries);
    g_free(judge->finds);
    g_free(judge->relevant_grades);
    g_free(judge);
}

static int rising(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Lists the names of the picks as a search would: ties by name, which is by entry. */
static void list_entries(lk_judge *judge, const lk_ranking *ranking, lk_verdict *verdict)
{
    const lk_court *court = judge->court;
    const lk_pick *picks = (const void *)ranking->picks->data;
    const int *grades = judge->grades;
    uint32_t *entries = judge->entries;
    size_t limit = court->study->options->search.limit, count = 0, tied_from = 0;
    limit = limit ? limit : SIZE_MAX;
    double sum = 0;
    for (size_t n = 0, total = ranking->picks->len; n < total && tied_from < limit; n++) {
        size_t item = (size_t)lk_ranking_key(ranking, n).item;
        uint32_t entry = item < court->items ? court->first[item] : LK_NO_ENTRY;
        for (; entry != LK_NO_ENTRY; entry = court->next[entry])
            if (grades[entry] >= 0) {
                sum += count < limit ? picks[n].value : 0;
                entries[count++] = entry;
            }
        if (n + 1 < total && picks[n + 1].value == picks[n].value)
            continue;
        if (count > tied_from + 1)
            qsort(entries + tied_from, count - tied_from, sizeof *entries, rising);
        tied_from = count;
    }
    verdict->results = MIN(count, limit);
    verdict->mean_distance = ranking->scored ? NAN : count ? sum / (double)verdict->results : 0;
}

static void score(lk_judge *judge, lk_verdict *verdict)
{
    size_t found = 0;
    for (size_t n = 0; n < verdict->results; n++) {
        int grade = judge->grades[judge->entries[n]];
        judge->finds[found] = (lk_find){(uint32_t)n + 1, grade};
        found += grade > 0;
    }
    lk_outcome outcome = {judge->finds, found, .grades = judge->relevant_grades};
    for (guint i = 0; i < judge->judged->len; i++)
        if (g_array_index(judge->judged, lk_judgment, i).grade > 0)
            judge->relevant_grades[outcome.relevant++] =
                g_array_index(judge->judged, lk_judgment, i).grade;
    const lk_evaluation *result = judge->court->study->result;
    lk_score(&outcome, result->depths, result->depth_count, verdict->scores);

    verdict->glimpse.count = (uint8_t)MIN(verdict->results, LK_GLIMPSE);
    for (size_t n = 0; n < verdict->glimpse.count; n++) {
        verdict->glimpse.entries[n] = judge->entries[n];
        verdict->glimpse.relevant[n] = judge->grades[judge->entries[n]] > 0;
    }
}

/* The query's item, if leaving the query out leaves that no name. */
static int64_t sole_item(const lk_court *court, const lk_question *question)
{
    if (question->entry == LK_NO_ENTRY || court->study->options->keep_query)
        return 0;
    int64_t item = court->study->roster->items[question->entry];
    return court->next[court->first[item]] == LK_NO_ENTRY ? item : 0;
}

static bool pose(const lk_court *court, const lk_question *question, lk_inquiry *inquiry,
                 lk_error *error)
{
    if (question->clues) {
        lk_query query = {.clues = (const void *)question->clues->data,
                          .clue_count = question->clues->len};
        return lk_add_clues(inquiry, &query, error);
    }
    const lk_roster *roster = court->study->roster;
    g_auto(lk_example_file) example = {};
    if (!lk_example_stored(court->plan, roster->items[question->entry],
                           roster->names[question->entry], &example, error))
        return false;
    lk_inquiry_add_example(inquiry, &example, 1);
    lk_inquiry_bar(inquiry, sole_item(court, question));
    return true;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

bool lk_judge_hear(lk_judge *judge, const lk_question *question, lk_verdict *verdict,
                   lk_error *error)
{
    const lk_court *court = judge->court;
    const lk_study *study = court->study;
    g_auto(lk_inquiry) inquiry = lk_inquiry_start(court->plan, &judge->bench, 1);
    if (!pose(court, question, &inquiry, error))
        return false;
    double began = now();
    g_auto(lk_ranking) ranking = {};
    if (!lk_inquiry_rank(&inquiry, &ranking, error))
        return false;
    verdict->seconds = now() - began;
    verdict->examined = ranking.examined;

    lk_question_grade(question, study->options->keep_query, judge->grades, judge->judged);
    list_entries(judge, &ranking, verdict);
    score(judge, verdict);
    for (guint i = 0; i < judge->judged->len; i++)
        judge->grades[g_array_index(judge->judged, lk_judgment, i).entry] = 0;
    g_string_truncate(verdict->run, 0);
    if (court->run_tag)
        lk_append_run(verdict->run, study->truth, question, judge->entries, verdict->results,
                      court->run_tag);
    return true;
}
