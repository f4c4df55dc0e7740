/* lk_rank. An indexed file's landmarks come from its stored preview, and any other file is given
 * the preview that it would have, so the order does not depend on what is indexed. */
#include "base/arena.h"
#include "base/path.h"
#include "base/pool.h"
#include "search/gallery.h"
#include "search/visualrank.h"
#include "store/files.h"
#include "store/index.h"
#include "store/items.h"

typedef struct {
    lk_hit hit;
    char *reason; /* why it has no landmarks */
    lk_landmarks *landmarks;
} member;

typedef struct {
    lk_view *view; /* whose lock guards the meter */
    lk_gallery *gallery;
    GArray *members;
    GPtrArray *readers; /* one for each thread */
    lk_meter meter;
    lk_error *error;
} ranker;

static void clear_member(void *data)
{
    member *m = data;
    g_free(m->reason);
    lk_landmarks_unref(m->landmarks);
}

/* A file that is named twice counts once. The names are the report's. */
static GArray *list_members(const char *const *files, lk_rank_report *report)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(member));
    g_array_set_clear_func(members, clear_member);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (; files && *files; files++) {
        char *name = lk_arena_keep(report, lk_path_absolute(*files));
        if (g_hash_table_add(seen, name))
            g_array_append_vals(members, &(member){.hit = {.name = name, .distance = NAN}}, 1);
    }
    return members;
}

/* Finds the item without reading the file, if that is as it was indexed or is away. */
static bool recognise(lk_view *view, lk_hit *hit)
{
    struct stat status;
    bool present = stat(hit->name, &status) == 0;
    LK_HOLD(view);
    hit->item = lk_file_item(view->db, hit->name);
    hit->offline = hit->item && !present;
    return hit->item && (!present || lk_file_still_holds(view->db, hit->item, &status));
}

static int64_t item_with(lk_view *view, const lk_content *content)
{
    LK_HOLD(view);
    return lk_item_find(view->db, content->hash.bytes);
}

/* A file that is not indexed is ranked only if it is an image. */
static const char *kind_of(lk_view *view, int64_t item)
{
    LK_HOLD(view);
    return lk_kind_of(item ? lk_item_kind(view->db, item) : LK_KIND_IMAGE)->choice.name;
}

static lk_landmarks *landmarks_of(const ranker *r, lk_reader *reader, lk_hit *hit, lk_error *error)
{
    if (!recognise(r->view, hit)) {
        lk_content content;
        if (!lk_reader_load(reader, lk_path_shown(hit->name), &content, error))
            return nullptr;
        hit->item = item_with(r->view, &content);
    }
    hit->kind = kind_of(r->view, hit->item);
    if (hit->item)
        return lk_gallery_item(r->gallery, hit->item, NAN);
    lk_picture picture;
    if (!lk_reader_decode(reader, &picture, error))
        return nullptr;
    return lk_gallery_guest(r->gallery, picture.image,
                            (lk_box){0, 0, picture.width, picture.height});
}

static bool read_member(size_t task, unsigned worker, void *context)
{
    ranker *r = context;
    member *m = &g_array_index(r->members, member, task);
    lk_error cause;
    m->landmarks = landmarks_of(r, r->readers->pdata[worker], &m->hit, &cause);
    m->reason = m->landmarks ? nullptr : g_strdup(cause.message);
    LK_HOLD(r->view);
    return lk_meter_step(&r->meter, r->error);
}

static bool read_members(ranker *r)
{
    g_autoptr(GPtrArray) readers = g_ptr_array_new_with_free_func((GDestroyNotify)lk_reader_free);
    while (readers->len < r->view->threads)
        g_ptr_array_add(readers, lk_reader_new());
    r->readers = readers;
    lk_meter_start(&r->meter, "reading", r->members->len);
    return lk_parallel(readers->len, r->members->len, read_member, r) &&
           lk_view_ok(r->view, r->error);
}

/* Moves the members that could not be read to the report. */
static bool set_aside(GArray *members, lk_rank_report *report, lk_error *error)
{
    lk_note *notes = lk_arena_keep(report, g_new(lk_note, members->len));
    for (guint n = 0; n < members->len;) {
        const member *m = &g_array_index(members, member, n);
        if (m->landmarks) {
            n++;
            continue;
        }
        notes[report->skipped.count++] =
            (lk_note){lk_path_shown(m->hit.name), lk_arena_copy(report, m->reason)};
        g_array_remove_index(members, n);
    }
    report->skipped.notes = notes;
    return members->len ||
           lk_fail(error, LK_ERROR_INPUT, "no image to rank: %s: %s", notes->name, notes->reason);
}

static int by_falling_score(const void *first, const void *second)
{
    const lk_hit *a = first, *b = second;
    return (a->score < b->score) - (a->score > b->score);
}

static bool order_members(ranker *r, const double *alpha, lk_rank_report *report)
{
    size_t count = r->members->len;
    const member *members = (const member *)r->members->data;
    g_autofree const lk_landmarks **pictures = g_new(const lk_landmarks *, count);
    for (size_t n = 0; n < count; n++)
        pictures[n] = members[n].landmarks;
    g_autoptr(GArray) links = lk_links_find(pictures, count, r->view->threads, &r->meter, r->error);
    if (!links)
        return false;
    g_autofree double *ranks = g_new(double, count);
    report->ranked = lk_visualrank(links, nullptr, alpha, count, ranks);

    GArray *hits = g_array_new(FALSE, FALSE, sizeof(lk_hit));
    for (size_t n = 0; n < count; n++) {
        lk_hit hit = members[n].hit;
        hit.score = ranks[n];
        hit.seconds = NAN;
        g_array_append_val(hits, hit);
    }
    g_array_sort(hits, by_falling_score);
    report->results = (lk_results){.query = "",
                                   .method = "visualrank",
                                   .hits = lk_arena_keep(report, g_array_free(hits, FALSE)),
                                   .count = count,
                                   .examined = count};
    return true;
}

/* With no index, an empty one stands in. */
static lk_view *open_view(const lk_index *index, lk_error *error)
{
    lk_error cause;
    lk_db *db = lk_index_snapshot(index, &cause);
    if (!db && cause.status == LK_ERROR_NOT_FOUND) {
        lk_index *empty = lk_index_in_memory(nullptr, nullptr);
        db = lk_index_snapshot(empty, &cause);
        lk_close(empty);
    }
    if (!db)
        lk_fail_as(error, &cause);
    return db ? lk_view_new(db, &(lk_search_options){}, index) : nullptr;
}

static bool check_count(size_t count, lk_error *error)
{
    if (!count)
        return lk_fail(error, LK_ERROR_USAGE, "there are no files to rank");
    return count <= LK_MOST_RANKED ||
           lk_fail(error, LK_ERROR_LIMIT, "%zu files are too many to rank; give at most %d", count,
                   LK_MOST_RANKED);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_rank_report, lk_rank_report_free)

lk_rank_report *lk_rank(lk_index *index, const char *const *files, const lk_rank_options *options,
                        lk_error *error)
{
    lk_rank_options given = options ? *options : (lk_rank_options){};
    g_autoptr(lk_rank_report) report = lk_arena_new(sizeof *report);
    g_autoptr(GArray) members = list_members(files, report);
    bool sensible = lk_visualrank_check(given.alpha, error) && check_count(members->len, error);
    g_autoptr(lk_view) view = sensible ? open_view(index, error) : nullptr;
    if (!view)
        return nullptr;
    g_autoptr(lk_gallery) gallery = lk_gallery_new(view);
    ranker r = {view, gallery, members, .meter = {given.progress, .context = given.context},
                .error = error};
    bool done = read_members(&r) && set_aside(members, report, error) &&
                order_members(&r, given.alpha, report);
    return done ? g_steal_pointer(&report) : nullptr;
}

void lk_rank_report_free(lk_rank_report *report)
{
    lk_arena_free(report);
}
