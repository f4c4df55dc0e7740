#include "ingest/record.h"

#include "media/reader.h"
#include "store/dossier.h"
#include "store/succession.h"

static void drop_results(lk_finding *finding)
{
    g_clear_pointer(&finding->preview, g_bytes_unref);
    g_clear_pointer(&finding->parts, lk_spool_free);
    g_clear_pointer(&finding->labels, lk_labels_free);
}

void lk_finding_free(lk_finding *finding)
{
    drop_results(finding);
    g_free(finding->reason);
    g_free(finding);
}

static void store_parts(const lk_survey *s, const lk_finding *finding)
{
    lk_error cause = {};
    lk_spooled part;
    for (const void *data; (data = lk_spool_next(finding->parts, &part, &cause));)
        if (part.slot == LK_SLOT_FRAME)
            lk_item_save_frame(s->db, finding->id, part.seconds, data, part.size);
        else
            lk_descriptor_add(
                s->db, g_array_index(s->recipe->ingredients, lk_ingredient, part.slot).stored,
                finding->id, part.seconds, (lk_descriptor){data, part.size});
    if (cause.status)
        lk_db_fail(s->db, &cause);
}

static void store_results(const lk_survey *s, lk_finding *finding)
{
    bool known = finding->id != 0;
    finding->id = lk_item_save(s->db, &finding->item, finding->preview);
    lk_labels_save(s->db, finding->id, finding->labels);
    if (!known)
        lk_item_succeed_missing(s->db, finding->id);
    store_parts(s, finding);
    s->ledger->report->decoded++;
    drop_results(finding);
}

static void note(const lk_survey *s, lk_note_kind kind, lk_outcome outcome)
{
    lk_ledger_note(s->ledger, kind, outcome.job->target->folder->path, outcome.job->entry.path,
                   outcome.finding->reason);
}

static void record_success(const lk_survey *s, lk_outcome outcome)
{
    const lk_job *job = outcome.job;
    if (outcome.finding->preview)
        store_results(s, outcome.finding);
    if (outcome.finding->reason)
        note(s, LK_NOTE_WARNING, outcome);
    lk_file file = lk_job_file(job, LK_FILE_PRESENT, outcome.finding->id);
    int64_t origin = job->item == file.item ? 0 : lk_file_find_origin(s->db, &file);
    if (job->item && job->item != file.item)
        lk_item_succeed(s->db, job->item, file.item);
    lk_file_save(s->db, &file);
    lk_job_account(s->db, s->ledger, job, file.item, origin);
}

/* A verdict on the file is remembered. A failure that may pass leaves its record as it was. The
 * record keeps its item, so that a file caught half written loses nothing. A file that waits for a
 * decoder gets no edition, so every run looks at it again. */
static void record_failure(const lk_survey *s, lk_outcome outcome)
{
    lk_status status = outcome.finding->status;
    bool absent = status == LK_ERROR_ABSENT, foreign = absent || status == LK_ERROR_FOREIGN;
    if (absent)
        s->ledger->passed_over[outcome.finding->item.kind]++;
    else if (foreign)
        s->ledger->report->ignored++;
    else
        note(s, LK_NOTE_SKIPPED, outcome);
    if (foreign ? outcome.job->same : status != LK_ERROR_INPUT && status != LK_ERROR_LIMIT)
        return;
    lk_file file =
        lk_job_file(outcome.job, foreign ? LK_FILE_IGNORED : LK_FILE_SKIPPED, outcome.job->item);
    file.edition = absent ? 0 : s->edition;
    file.reason = foreign ? nullptr : outcome.finding->reason;
    lk_file_save(s->db, &file);
}

void lk_record(const lk_survey *survey, lk_outcome outcome)
{
    if (outcome.finding->status == LK_OK)
        record_success(survey, outcome);
    else if (outcome.finding->status != LK_ERROR_CANCELLED)
        record_failure(survey, outcome);
}
