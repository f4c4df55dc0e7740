/* Each content is decoded once: the first worker to meet a hash claims it, and any other only notes
 * that its file holds the same. Outcomes queue up, and whichever worker finds the queue due commits
 * it while the others go on. */
#include "ingest/intake.h"

#include "base/lock.h"
#include "base/pool.h"
#include "ingest/examination.h"
#include "store/cards.h"

enum {
    BATCH_FILES = 256,
    MOST_THREADS_A_FILE = 8,
    BATCH_MICROSECONDS = 1000000,
};

typedef struct {
    lk_reader *reader;
    lk_canvas *canvas;
} worker;

typedef struct {
    const lk_index *index;
    const lk_survey *survey;
    worker *workers;

    GMutex lock;         /* guards the following, and each finding's `ready` */
    lk_db *known;        /* sees what has been committed */
    GPtrArray *findings; /* owns them */
    GHashTable *claims;  /* findings by hash */
    GArray *queue;       /* lk_outcome */
    int64_t due;
    lk_error failure;

    GMutex writing; /* guards the survey's connection and report */
} intake;

static guint hash_hash(const void *hash)
{
    guint part;
    memcpy(&part, hash, sizeof part);
    return part;
}

static gboolean hash_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(lk_hash)) == 0;
}

static lk_finding *new_finding(intake *in)
{
    lk_finding *finding = g_new0(lk_finding, 1);
    g_ptr_array_add(in->findings, finding);
    return finding;
}

/* Sets `finding` to the one for this hash, or to one of its own if there is no hash. True if it is
 * new, and so the caller's to fill. */
static bool claim(intake *in, const lk_hash *hash, lk_finding **finding)
{
    LK_LOCK(&in->lock);
    *finding = hash ? g_hash_table_lookup(in->claims, hash) : nullptr;
    if (*finding)
        return false;
    *finding = new_finding(in);
    if (hash) {
        memcpy((*finding)->item.hash, hash, sizeof *hash);
        (*finding)->id = lk_item_find(in->known, hash->bytes);
        g_hash_table_insert(in->claims, (*finding)->item.hash, *finding);
    }
    return true;
}

static bool has_already(intake *in, const lk_finding *finding, const lk_stored_method *method)
{
    if (!finding->id)
        return false;
    LK_LOCK(&in->lock);
    return lk_item_has(in->known, method, finding->id);
}

static bool may_go_on(void *context, lk_error *error)
{
    intake *in = context;
    lk_meter *meter = &in->survey->ledger->meter;
    LK_LOCK(&in->lock);
    return (!in->failure.status && lk_meter_reach(meter, meter->state.done, &in->failure)) ||
           lk_fail(error, LK_ERROR_CANCELLED, "the run was stopped");
}

/* The failure of a model, or of the disk, is no verdict on the file, and ends the run. */
static bool give_up(intake *in, lk_error *error)
{
    LK_LOCK(&in->lock);
    error->status = LK_ERROR_IO;
    return lk_fail_as(&in->failure, error);
}

/* The last files share the cores that fall idle. */
static unsigned threads_for(const intake *in, size_t task)
{
    unsigned left = in->survey->jobs->len - (unsigned)task;
    return CLAMP(in->index->threads / left, 1, MOST_THREADS_A_FILE);
}

/* Fills in the finding for the file that the worker has loaded. */
static bool examine(intake *in, worker *w, size_t task, lk_finding *finding, lk_error *error)
{
    if (finding->id && !lk_recipe_is_lacked_by(in->survey->recipe, finding->id))
        return true;
    const GArray *ingredients = in->survey->recipe->ingredients;
    g_autofree bool *needed = g_new(bool, ingredients->len);
    for (guint i = 0; i < ingredients->len; i++)
        needed[i] = !has_already(in, finding, g_array_index(ingredients, lk_ingredient, i).stored);
    lk_examination examination = {
        .survey = in->survey,
        .directory = in->index->directory,
        .reader = w->reader,
        .canvas = w->canvas,
        .threads = threads_for(in, task),
        .needed = needed,
        .may_go_on = may_go_on,
        .context = in,
    };
    return lk_examine(&examination, finding, error) || (examination.fatal && give_up(in, error));
}

/* A file that cannot be taken in is not hashed, as it may be large. */
static bool load(const intake *in, lk_reader *reader, const char *name, lk_content *content,
                 lk_error *error)
{
    if (!lk_reader_open(reader, name, error))
        return false;
    const lk_kind_info *kind = lk_reader_kind(reader);
    return lk_survey_takes(in->survey, lk_kind_bit(kind->kind) | lk_kind_bit(kind->instead),
                           error) &&
           (!kind->is_installed || kind->is_installed() || lk_fail_as_absent(kind, error)) &&
           lk_reader_hash(reader, content, error);
}

/* Takes the outcomes that are ready off the queue. */
static GArray *take_batch(intake *in)
{
    GArray *batch = g_array_new(FALSE, FALSE, sizeof(lk_outcome));
    guint left = 0;
    for (guint i = 0; i < in->queue->len; i++) {
        lk_outcome outcome = g_array_index(in->queue, lk_outcome, i);
        if (outcome.finding->ready)
            g_array_append_val(batch, outcome);
        else
            g_array_index(in->queue, lk_outcome, left++) = outcome;
    }
    g_array_set_size(in->queue, left);
    in->due = g_get_monotonic_time() + BATCH_MICROSECONDS;
    return batch;
}

static bool commit(intake *in, const GArray *batch)
{
    LK_LOCK(&in->writing);
    lk_db_begin(in->survey->db);
    for (guint i = 0; i < batch->len; i++)
        lk_record(in->survey, g_array_index(batch, lk_outcome, i));
    lk_cards_refresh(in->survey->db);
    return lk_db_commit(in->survey->db, nullptr);
}

static bool hand_in(intake *in, lk_outcome outcome, bool made_here)
{
    g_mutex_lock(&in->lock);
    if (made_here)
        outcome.finding->ready = true;
    g_array_append_val(in->queue, outcome);
    bool going = !in->failure.status && lk_meter_step(&in->survey->ledger->meter, &in->failure);
    bool due = in->queue->len % BATCH_FILES == 0 || g_get_monotonic_time() >= in->due;
    g_autoptr(GArray) batch = due ? take_batch(in) : nullptr;
    g_mutex_unlock(&in->lock);
    return (!batch || commit(in, batch)) && going;
}

static bool take_in(size_t task, unsigned number, void *context)
{
    intake *in = context;
    worker *w = &in->workers[number];
    if (!w->reader)
        *w = (worker){lk_reader_new(), lk_canvas_new()};
    lk_job *job = &g_array_index(in->survey->jobs, lk_job, task);
    g_autofree char *name = g_strconcat(job->target->folder->path, job->entry.path, nullptr);

    lk_error cause;
    lk_content content;
    lk_finding *finding;
    bool loaded = load(in, w->reader, name, &content, &cause);
    if (loaded && content.scattered)
        job->entry.stamp.ctime = 0; /* so that the next run reads it too */
    bool ours = claim(in, loaded ? &content.hash : nullptr, &finding);
    if (ours && !(loaded && examine(in, w, task, finding, &cause))) {
        finding->item.kind = lk_reader_kind(w->reader)->kind;
        finding->status = cause.status;
        finding->reason = g_strdup(cause.message);
    }
    return hand_in(in, (lk_outcome){job, finding}, ours);
}

bool lk_intake(const lk_index *index, const lk_survey *survey, lk_error *error)
{
    if (!survey->jobs->len)
        return true;
    g_autoptr(lk_db) known = lk_index_follow(index, error);
    if (!known || !lk_recipe_get_models(survey->recipe, index, known, error))
        return false;
    g_autofree worker *workers = g_new0(worker, index->threads);
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func((GDestroyNotify)lk_finding_free);
    g_autoptr(GHashTable) claims = g_hash_table_new(hash_hash, hash_equal);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(lk_outcome));
    intake in = {.index = index,
                 .survey = survey,
                 .workers = workers,
                 .known = known,
                 .findings = findings,
                 .claims = claims,
                 .queue = queue,
                 .due = g_get_monotonic_time() + BATCH_MICROSECONDS};
    g_mutex_init(&in.lock);
    g_mutex_init(&in.writing);

    lk_meter_start(&survey->ledger->meter, "indexing", survey->jobs->len);
    lk_parallel(index->threads, survey->jobs->len, take_in, &in);
    commit(&in, queue);

    for (unsigned i = 0; i < index->threads; i++) {
        g_clear_pointer(&workers[i].reader, lk_reader_free);
        g_clear_pointer(&workers[i].canvas, lk_canvas_free);
    }
    g_mutex_clear(&in.lock);
    g_mutex_clear(&in.writing);
    return lk_db_ok(survey->db, error) && lk_db_ok(known, error) &&
           (!in.failure.status || lk_fail_as(error, &in.failure));
}
