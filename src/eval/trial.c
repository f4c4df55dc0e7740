/* Threads hear a round of questions; the caller's then adds up the verdicts in order, so that the
 * sums do not depend on the number of threads. */
#include "eval/trial.h"

#include "base/arena.h"
#include "base/outfile.h"
#include "base/pool.h"
#include "eval/measures.h"
#include "store/index.h"

#include <math.h>

enum {
    QUESTIONS_A_THREAD = 128, /* in one round */
    RUN_LINES_A_ROUND = 1 << 20,
};

typedef struct {
    lk_study *study;
    lk_trial *trial;
    lk_record *record;
    lk_outfile *run;

    GPtrArray *judges; /* one a thread */
    lk_error *failures;
    lk_verdict *verdicts; /* of this round */
    size_t round, first;

    size_t width;    /* scores a question */
    double *sums;    /* of the scores of each concept, and last of all questions */
    size_t *counts;  /* of the questions in each sum */
    size_t answered; /* questions that had a result */
} sitting;

static size_t concept_count(const lk_truth *truth)
{
    return truth->by_concept ? truth->groups->len : 0;
}

static void prepare(sitting *s, const lk_court *court)
{
    const lk_study *study = s->study;
    unsigned threads = study->index->threads;
    size_t lines = s->run ? MIN(court->plan->options.limit, study->roster->count) : 1;
    s->round = threads * CLAMP(RUN_LINES_A_ROUND / threads / lines, 1, QUESTIONS_A_THREAD);
    s->round = MIN(s->round, study->truth->questions->len);
    s->judges = g_ptr_array_new_with_free_func((GDestroyNotify)lk_judge_free);
    while (s->judges->len < MIN(threads, s->round))
        g_ptr_array_add(s->judges, lk_judge_new(court));
    s->failures = g_new0(lk_error, s->judges->len);
    s->width = lk_score_count(study->result->depth_count);
    s->verdicts = g_new0(lk_verdict, s->round);
    for (size_t n = 0; n < s->round; n++)
        s->verdicts[n] =
            (lk_verdict){.scores = g_new(double, s->width), .run = g_string_new(nullptr)};
    size_t sums = concept_count(study->truth) + 1;
    s->sums = lk_arena_keep(study->result, g_new0(double, sums * s->width));
    s->counts = g_new0(size_t, sums);
}

static void adjourn(sitting *s)
{
    for (size_t n = 0; n < s->round; n++) {
        g_free(s->verdicts[n].scores);
        g_string_free(s->verdicts[n].run, TRUE);
    }
    g_free(s->verdicts);
    g_free(s->failures);
    g_free(s->counts);
    g_ptr_array_unref(s->judges);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sitting, adjourn)

static bool hear(size_t task, unsigned worker, void *context)
{
    sitting *s = context;
    lk_error cause; /* apart from `failures`, as a hearing that recovers may write it too */
    return lk_judge_hear(s->judges->pdata[worker],
                         s->study->truth->questions->pdata[s->first + task], &s->verdicts[task],
                         &cause) ||
           lk_fail_as(&s->failures[worker], &cause);
}

static void add_scores(sitting *s, size_t sum, const double *scores)
{
    s->counts[sum]++;
    for (size_t i = 0; i < s->width; i++)
        s->sums[sum * s->width + i] += scores[i];
}

static void count_verdict(sitting *s, size_t n, const lk_verdict *verdict)
{
    const lk_truth *truth = s->study->truth;
    const lk_question *question = truth->questions->pdata[n];
    for (guint i = 0; truth->by_concept && i < question->groups->len; i++)
        add_scores(s, ((const lk_group *)question->groups->pdata[i])->number, verdict->scores);
    add_scores(s, concept_count(truth), verdict->scores);
    s->answered += verdict->results > 0;
    s->trial->mean_distance += verdict->mean_distance;
    s->trial->examined += (double)verdict->examined;
    s->trial->seconds += verdict->seconds;
    s->record->average_precisions[n] = verdict->scores[0];
    s->record->glimpses[n] = verdict->glimpse;
    if (s->run)
        lk_outfile_write(s->run, verdict->run->str, verdict->run->len);
}

static bool hear_round(sitting *s, size_t count, lk_error *error)
{
    lk_parallel(s->judges->len, count, hear, s);
    if (!lk_view_ok(s->study->view, error))
        return false;
    for (guint n = 0; n < s->judges->len; n++)
        if (s->failures[n].status)
            return lk_fail_as(error, &s->failures[n]);
    return true;
}

/* Turns a sum into a mean. */
static lk_scores mean_of(const sitting *s, size_t sum, const char *name)
{
    double *scores = s->sums + sum * s->width, *precision = scores + LK_MEASURE_COUNT;
    for (size_t i = 0; i < s->width; i++)
        scores[i] /= (double)s->counts[sum];
    const char *label = g_hash_table_lookup(s->study->labels, name);
    lk_evaluation *result = s->study->result;
    return (lk_scores){.name = lk_arena_copy(result, name),
                       .label = lk_arena_copy(result, label ? label : name),
                       .queries = s->counts[sum],
                       .measures = scores,
                       .precision = precision,
                       .recall = precision + result->depth_count};
}

static void conclude(sitting *s, bool fused)
{
    const lk_truth *truth = s->study->truth;
    lk_trial *trial = s->trial;
    lk_scores *concepts = lk_arena_keep(s->study->result, g_new(lk_scores, concept_count(truth)));
    for (size_t n = 0; n < concept_count(truth); n++)
        if (s->counts[n])
            concepts[trial->concept_count++] =
                mean_of(s, n, ((const lk_group *)truth->groups->pdata[n])->name);
    trial->concepts = concepts;
    trial->overall = mean_of(s, concept_count(truth), "");
    trial->examined /= truth->questions->len;
    trial->seconds /= truth->questions->len;
    trial->mean_distance = fused || !s->answered ? NAN : trial->mean_distance / (double)s->answered;
}

bool lk_trial_run(lk_study *study, lk_court *court, const char *run_path, lk_trial *trial,
                  lk_record *record, lk_error *error)
{
    g_autoptr(lk_outfile) run = run_path ? lk_outfile_open(run_path, error) : nullptr;
    if (run_path && !run)
        return false;
    size_t total = study->truth->questions->len;
    court->run_tag = run ? record->tag : nullptr;
    record->average_precisions = g_new(double, total);
    record->glimpses = g_new(lk_glimpse, total);
    g_auto(sitting) s = {study, trial, record, .run = run};
    prepare(&s, court);

    /* The first query pays for what a route builds on first use, so it is heard once untimed. */
    if (!hear_round(&s, 1, error))
        return false;
    for (; s.first < total; s.first += s.round) {
        size_t count = MIN(s.round, total - s.first);
        if (!hear_round(&s, count, error))
            return false;
        for (size_t n = 0; n < count; n++) {
            count_verdict(&s, s.first + n, &s.verdicts[n]);
            if (!lk_meter_step(&study->meter, error))
                return false;
        }
    }
    conclude(&s, court->plan->count > 1 || court->plan->reranker->run);
    return !run || lk_outfile_commit(run, error);
}
