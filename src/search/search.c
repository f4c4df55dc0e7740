/* lk_search and lk_search_many. One query spreads its work over the threads. Many take one each,
 * except that those of a large corpus meet to go by their route together. */
#include "base/pool.h"
#include "search/clue.h"
#include "search/results.h"
#include "search/space.h"
#include "store/index.h"

enum {
    QUERIES_A_THREAD = 256, /* in one round */
    HITS_A_ROUND = 1 << 20,
    SHORTLIST_FOR_A_BOX = 300,
};

static lk_results *conclude(const lk_inquiry *inquiry, const lk_ranking *ranking, lk_error *error)
{
    g_autoptr(lk_results) results = lk_results_new(inquiry, ranking);
    return lk_view_ok(inquiry->plan->view, error) ? g_steal_pointer(&results) : nullptr;
}

static lk_results *answer_alone(lk_inquiry *inquiry, lk_error *error)
{
    g_auto(lk_ranking) ranking = {};
    return lk_inquiry_rank(inquiry, &ranking, error) ? conclude(inquiry, &ranking, error) : nullptr;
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
    lk_search_options given = options ? *options : (lk_search_options){};
    g_autoptr(lk_view) view = lk_plan_view(index, &given, error);
    g_autoptr(lk_plan) plan = view ? plan_for(view, query, 1, given, error) : nullptr;
    g_auto(lk_bench) bench = lk_bench_borrow(index);
    if (!plan)
        return nullptr;
    g_auto(lk_inquiry) inquiry = lk_inquiry_start(plan, &bench, index->threads);
    return lk_add_clues(&inquiry, query ? query : &(lk_query){}, error)
               ? answer_alone(&inquiry, error)
               : nullptr;
}

typedef struct {
    lk_results *results;
    lk_error failure;
    lk_inquiry inquiry;
    lk_ranking ranking; /* has a corpus while the query waits for the others */
} reply;

typedef struct {
    const lk_plan *plan;
    const lk_query *queries; /* of this round */
    reply *replies;
    lk_bench *benches;
    unsigned threads_each;
} batch;

static bool goes_with_others(const lk_inquiry *inquiry, const lk_plan *plan)
{
    const lk_term *term = lk_inquiry_lone_term(inquiry);
    return term && !term->surcharges && plan->route->run_many && !plan->reranker->run &&
           term->corpus == plan->terms->corpus && term->metric == plan->terms->metric &&
           lk_space_of(term, &(lk_space){});
}

static bool take_up(size_t task, unsigned worker, void *context)
{
    batch *b = context;
    reply *r = &b->replies[task];
    r->results = nullptr;
    r->ranking = (lk_ranking){};
    r->inquiry = lk_inquiry_start(b->plan, &b->benches[worker], b->threads_each);
    bool understood = lk_add_clues(&r->inquiry, &b->queries[task], &r->failure);
    if (understood && goes_with_others(&r->inquiry, b->plan)) {
        r->ranking = lk_inquiry_begin(&r->inquiry);
        for (guint i = 0; i < r->inquiry.examples->len; i++)
            g_clear_pointer(&g_array_index(r->inquiry.examples, lk_example_file, i).image,
                            lk_image_free);
        return true;
    }
    if (understood)
        r->results = answer_alone(&r->inquiry, &r->failure);
    lk_inquiry_clear(&r->inquiry);
    return true;
}

static bool wind_up(size_t task, unsigned worker, void *context)
{
    batch *b = context;
    reply *r = &b->replies[task];
    if (!r->ranking.corpus)
        return true;
    r->inquiry.bench = &b->benches[worker];
    lk_ranking_settle(&r->ranking);
    r->results = conclude(&r->inquiry, &r->ranking, &r->failure);
    lk_ranking_clear(&r->ranking);
    lk_inquiry_clear(&r->inquiry);
    return true;
}

static void reply_to_all(batch *b, size_t count, unsigned threads)
{
    lk_parallel(threads, count, take_up, b);
    g_autofree lk_errand *errands = g_new(lk_errand, count);
    size_t waiting = 0;
    for (reply *r = b->replies; r < b->replies + count; r++)
        if (r->ranking.corpus)
            errands[waiting++] = (lk_errand){lk_inquiry_lone_term(&r->inquiry), &r->ranking, false};
    if (!waiting)
        return;
    b->plan->route->run_many(errands, waiting, &b->plan->options, threads);
    lk_parallel(threads, count, wind_up, b);
}

/* Frees the replies, delivered or not. */
static bool deliver(const batch *b, size_t first, size_t count, lk_answer_fn answer, void *context,
                    lk_error *error)
{
    bool going = lk_view_ok(b->plan->view, error);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(lk_results) results = b->replies[i].results;
        going = going &&
                (answer(first + i, results, results ? nullptr : &b->replies[i].failure, context) ||
                 lk_fail(error, LK_ERROR_CANCELLED, "stopped while searching"));
    }
    return going;
}

bool lk_search_many(lk_index *index, const lk_query *queries, size_t count,
                    const lk_search_options *options, lk_answer_fn answer, void *context,
                    lk_error *error)
{
    lk_search_options given = options ? *options : (lk_search_options){};
    g_autoptr(lk_view) view = lk_plan_view(index, &given, error);
    g_autoptr(lk_plan) plan = view ? plan_for(view, queries, count, given, error) : nullptr;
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
        reply_to_all(&b, size, threads);
        going = deliver(&b, first, size, answer, context, error);
    }
    for (unsigned i = 0; i < threads; i++)
        lk_bench_clear(&benches[i]);
    return going;
}
