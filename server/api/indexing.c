#include "api/indexing.h"

#include "job.h"
#include "reply.h"
#include "routes.h"
#include "update.h"

enum {
    SKIPPED_SHOWN = 100
};

struct lk_indexer {
    lk_job job; /* first, for the work to find the rest by */
    lk_index *index;
    const char *const *paths;
    lk_update_report *report; /* of the last run, or else why it failed */
    lk_error failure;
};

lk_indexer *lk_indexer_new(lk_index *index)
{
    lk_indexer *indexer = g_new0(lk_indexer, 1);
    indexer->index = index;
    return indexer;
}

static void tell_terminal(const lk_update_report *report, const lk_error *failure)
{
    if (report) {
        g_autofree char *summary = lk_summarise_update(report);
        lk_tell_notes(report);
        lk_remark("%s", summary);
    } else if (failure->status != LK_ERROR_CANCELLED) {
        lk_complain("%s", failure->message);
    }
}

static void update(lk_job *job)
{
    lk_indexer *indexer = (lk_indexer *)job;
    lk_update_options options = {
        .paths = indexer->paths, .progress = lk_job_progress, .context = job};
    lk_error failure = {};
    lk_update_report *report = lk_update(indexer->index, &options, &failure);
    tell_terminal(report, &failure);
    LK_LOCK(job);
    indexer->report = report;
    indexer->failure = report ? (lk_error){} : failure;
}

/* Paths that a run failed to add are not among the known folders, so they are tried again. */
void lk_indexer_start(lk_indexer *indexer, const char *const *paths)
{
    LK_LOCK(&indexer->job);
    if (indexer->job.running)
        return;
    if (paths || !indexer->failure.status)
        indexer->paths = paths;
    g_clear_pointer(&indexer->report, lk_update_report_free);
    indexer->failure.status = LK_OK;
    lk_job_start(&indexer->job, update);
}

void lk_indexer_free(lk_indexer *indexer)
{
    lk_job_clear(&indexer->job);
    lk_update_report_free(indexer->report);
    g_free(indexer);
}

static void add_report(lk_json *json, const lk_update_report *report)
{
    lk_update_report brief = *report;
    brief.skipped.count = MIN(brief.skipped.count, SKIPPED_SHOWN);
    brief.warnings.count = MIN(brief.warnings.count, SKIPPED_SHOWN);
    lk_json_open(json, "report", '{');
    lk_json_report(json, &brief);
    lk_json_close(json, '}');
}

/* The revision is read last, so that it covers all that a finished run did. */
static bool reply_state(lk_request *request, unsigned status)
{
    lk_indexer *indexer = request->server->indexer;
    lk_json *json = lk_json_start();
    g_mutex_lock(&indexer->job.lock);
    lk_json_bool(json, "running", indexer->job.running);
    if (indexer->job.running) {
        lk_json_open(json, "progress", '{');
        lk_job_describe(&indexer->job, json);
        lk_json_close(json, '}');
    } else if (indexer->report) {
        add_report(json, indexer->report);
    } else if (indexer->failure.status) {
        lk_json_text(json, "error", indexer->failure.message);
    }
    g_mutex_unlock(&indexer->job.lock);
    lk_json_count(json, "revision", lk_revision(indexer->index));
    return lk_reply_json(request, status, json);
}

bool lk_on_indexing(lk_request *request)
{
    return reply_state(request, MHD_HTTP_OK);
}

bool lk_on_refresh(lk_request *request)
{
    lk_indexer_start(request->server->indexer, nullptr);
    return reply_state(request, MHD_HTTP_ACCEPTED);
}
