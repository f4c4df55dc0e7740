#include "api/dupes.h"

#include "groups.h"
#include "job.h"
#include "reply.h"
#include "routes.h"

#include <sys/stat.h>

enum {
    PATIENCE = G_USEC_PER_SEC,      /* before a request is told to ask again */
    FRESHNESS = 5 * G_USEC_PER_SEC, /* of an answer that its asker has yet to collect */
};

typedef struct {
    lk_dupes *dupes;
    lk_error failure;
    uint64_t revision; /* of the index when the search began */
    time_t began;
    int64_t expiry; /* until when it counts as current whatever has changed since */
} answer;

struct lk_dupe_finder {
    lk_job job; /* first, for the work to find the rest by */
    lk_index *index;
    bool similar;      /* what the job is looking for */
    bool overtaken;    /* a dismissal has made its answer wrong */
    answer answers[2]; /* by `similar` */
};

static void forget(answer *a)
{
    lk_dupes_free(a->dupes);
    *a = (answer){};
}

lk_dupe_finder *lk_dupe_finder_new(lk_index *index)
{
    lk_dupe_finder *finder = g_new0(lk_dupe_finder, 1);
    finder->index = index;
    return finder;
}

void lk_dupe_finder_free(lk_dupe_finder *finder)
{
    lk_job_clear(&finder->job);
    forget(&finder->answers[false]);
    forget(&finder->answers[true]);
    g_free(finder);
}

static void find(lk_job *job)
{
    lk_dupe_finder *finder = (lk_dupe_finder *)job;
    lk_dupes_options options = {
        .similar = finder->similar, .progress = lk_job_progress, .context = job};
    answer found = {.revision = lk_revision(finder->index), .began = time(nullptr)};
    found.dupes = lk_find_dupes(finder->index, &options, &found.failure);
    found.expiry = g_get_monotonic_time() + FRESHNESS;
    LK_LOCK(job);
    if (finder->overtaken)
        forget(&found);
    forget(&finder->answers[options.similar]);
    finder->answers[options.similar] = found;
}

/* People delete files by an answer, so it must not outlive the one that it tells them to keep. */
static bool files_are_untouched(const answer *a)
{
    for (const lk_copy_group *g = a->dupes->groups; g < a->dupes->groups + a->dupes->count; g++)
        for (const lk_copy *file = g->files; file < g->files + g->count; file++) {
            struct stat now;
            if (!file->offline && (stat(file->name, &now) != 0 || now.st_ctime >= a->began))
                return false;
        }
    return true;
}

/* During indexing every answer is out of date by the time it is ready, and is given all the same.
 * Later pages come from the answer that gave the first. */
static bool is_usable(const answer *a, lk_index *index, bool later_page)
{
    if (g_get_monotonic_time() < a->expiry)
        return true;
    return a->dupes &&
           (later_page || (a->revision == lk_revision(index) && files_are_untouched(a)));
}

/* Needs the lock. False if there is no answer yet. */
static bool await(lk_dupe_finder *finder, bool similar, bool later_page)
{
    int64_t deadline = g_get_monotonic_time() + PATIENCE;
    while (!is_usable(&finder->answers[similar], finder->index, later_page)) {
        if (g_get_monotonic_time() >= deadline)
            return false;
        if (!finder->job.running) {
            finder->similar = similar;
            finder->overtaken = false;
            lk_job_start(&finder->job, find);
        }
        lk_job_wait(&finder->job, deadline);
    }
    return true;
}

static bool reply_groups(lk_request *request, const lk_dupes *dupes, size_t offset, size_t limit)
{
    lk_json *json = lk_json_start();
    lk_json_count(json, "total", dupes->count);
    lk_json_count(json, "waste", dupes->waste);
    lk_json_count(json, "stale", dupes->stale);
    lk_json_count(json, "undescribed", dupes->undescribed);
    lk_json_open(json, "groups", '[');
    for (size_t n = offset; n < MIN(dupes->count, offset + limit); n++) {
        lk_json_open(json, nullptr, '{');
        lk_json_group(json, &dupes->groups[n]);
        lk_json_close(json, '}');
    }
    lk_json_close(json, ']');
    return lk_reply_json(request, MHD_HTTP_OK, json);
}

/* A search for duplicates fails in the same way if only its method is lacking. */
static bool is_unmade(lk_index *index)
{
    lk_error failure;
    g_autoptr(lk_stacks) none = lk_get_stacks(index, nullptr, 0, &failure);
    return !none && failure.status == LK_ERROR_NOT_FOUND;
}

bool lk_on_dupes(lk_request *request)
{
    lk_dupe_finder *finder = request->server->dupe_finder;
    bool similar = false;
    size_t offset, limit;
    if (!lk_read_flag(request, "similar", &similar) || !lk_read_page(request, &offset, &limit))
        return false;
    LK_LOCK(&finder->job);
    if (!await(finder, similar, offset > 0)) {
        lk_json *json = lk_json_start();
        lk_job_describe(&finder->job, json);
        return lk_reply_json(request, MHD_HTTP_ACCEPTED, json);
    }
    answer *a = &finder->answers[similar];
    a->expiry = 0;
    if (a->dupes || is_unmade(finder->index))
        return reply_groups(request, a->dupes ? a->dupes : &(lk_dupes){}, offset, limit);
    request->error = a->failure;
    return false;
}

static bool dismiss(lk_request *request, bool dismissed)
{
    lk_dupe_finder *finder = request->server->dupe_finder;
    g_autoptr(GArray) items = lk_read_items(request);
    if (!items || !lk_dismiss_items(finder->index, (const void *)items->data, items->len, dismissed,
                                    &request->error))
        return false;
    LK_LOCK(&finder->job);
    finder->overtaken = true;
    forget(&finder->answers[false]);
    forget(&finder->answers[true]);
    return lk_reply_empty(request, MHD_HTTP_NO_CONTENT);
}

bool lk_on_dismiss(lk_request *request)
{
    return dismiss(request, true);
}

bool lk_on_restore(lk_request *request)
{
    return dismiss(request, false);
}
