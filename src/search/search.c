/* lk_search and lk_search_many. One query spreads its work over the threads; many take one each. */
#include "base/pool.h"
#include "search/clue.h"
#include "search/results.h"
#include "store/index.h"

enum {
    QUERIES_A_THREAD = 64, /* in one round */
    HITS_A_ROUND = 1 << 20,
    SHORTLIST_FOR_A_BOX = 300,
};

static lk_results *answer_query(const lk_plan *plan, lk_bench *bench, const lk_query *query,
                                unsigned threads, lk_error *error)
{
    g_auto(lk_inquiry) inquiry = lk_inquiry_start(plan, bench, threads);
    g_auto(lk_ranking) ranking = {0};
    if (!lk_add_clues(&inquiry, query ? query : &(lk_query){0}, error) ||
        !lk_inquiry_rank(&inquiry, &ranking, error))
        return NULL;
    g_autoptr(lk_results) results = lk_results_new(&inquiry, &ranking);
    return lk_view_ok(plan->view, error) ? g_steal_pointer(&results) : NULL;
}

static bool has_box(const lk_query *queries, size_t count)
{
    for (size_t q = 0; queries && q < count; q++)
        for (size_t n = 0; n < queries[q].clue_count; n++)
            if (queries[q].clues[n].box)
                return true;
    return false;
}

/* A part looks little like the picture it is in, so by default keypoints help to find it, and a
 * longer shortlist is verified. */
static lk_plan *plan_for(lk_view *view, const lk_query *queries, size_t count,
                         lk_search_options options, lk_error *error)
{
    if (!has_box(queries, count))
        return lk_plan_new(view, &options, error);
    bool open = !options.method && !options.metric && !options.route && !options.normalize &&
                !options.bounded;
    if (open && lk_methods_named(view->methods, "keypoints"))
        options.method = lk_methods_named(view->methods, "look") ? "keypoints+look" : "keypoints";
    if (!options.rerank)
        options.rerank = lk_reranker_geometry.choice.name;
    if (!options.shortlist && !g_ascii_strcasecmp(options.rerank, lk_reranker_geometry.choice.name))
        options.shortlist = SHORTLIST_FOR_A_BOX;
    return lk_plan_new(view, &options, error);
}

lk_results *lk_search(lk_index *index, const lk_query *query, const lk_search_options *options,
                      lk_error *error)
{
    lk_search_options given = options ? *options : (lk_search_options){0};
    g_autoptr(lk_view) view = lk_plan_view(index, &given, error);
    g_autoptr(lk_plan) plan = view ? plan_for(view, query, 1, given, error) : NULL;
    g_auto(lk_bench) bench = lk_bench_borrow(index);
    return plan ? answer_query(plan, &bench, query, index->threads, error) : NULL;
}

typedef struct {
    lk_results *results;
    lk_error failure;
} reply;

typedef struct {
    const lk_plan *plan;
    const lk_query *queries; /* of this round */
    reply *replies;
    lk_bench *benches;
    unsigned threads_each;
} batch;

static bool reply_to(size_t task, unsigned worker, void *context)
{
    batch *b = context;
    reply *r = &b->replies[task];
    r->results =
        answer_query(b->plan, &b->benches[worker], &b->queries[task], b->threads_each, &r->failure);
    return true;
}

/* Frees the replies, delivered or not. */
static bool deliver(const batch *b, size_t first, size_t count, lk_answer_fn answer, void *context,
                    lk_error *error)
{
    bool going = lk_view_ok(b->plan->view, error);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(lk_results) results = b->replies[i].results;
        going = going &&
                (answer(first + i, results, results ? NULL : &b->replies[i].failure, context) ||
                 lk_fail(error, LK_ERROR_CANCELLED, "stopped while searching"));
    }
    return going;
}

bool lk_search_many(lk_index *index, const lk_query *queries, size_t count,
                    const lk_search_options *options, lk_answer_fn answer, void *context,
                    lk_error *error)
{
    lk_search_options given = options ? *options : (lk_search_options){0};
    g_autoptr(lk_view) view = lk_plan_view(index, &given, error);
    g_autoptr(lk_plan) plan = view ? plan_for(view, queries, count, given, error) : NULL;
    if (!plan)
        return false;

    unsigned threads = index->threads;
    size_t round =
        threads * CLAMP(HITS_A_ROUND / threads / plan->options.limit, 1, QUERIES_A_THREAD);
    g_autofree reply *replies = g_new(reply, MIN(round, count));
    g_autofree lk_bench *benches = g_new0(lk_bench, threads);
    bool going = true;
    for (size_t first = 0; going && first < count; first += round) {
        size_t size = MIN(round, count - first);
        batch b = {plan, queries + first, replies, benches, MAX(1, threads / size)};
        lk_parallel(threads, size, reply_to, &b);
        going = deliver(&b, first, size, answer, context, error);
    }
    for (unsigned i = 0; i < threads; i++)
        lk_bench_clear(&benches[i]);
    return going;
}
