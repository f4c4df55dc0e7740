/* Several threads search and update one lk_index at once. */
#include "media/preview.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>

#include <cmocka.h>

enum {
    SIDE = 48,
    PHOTOS = 12,  /* in each folder */
    UPDATERS = 2, /* which share out the folders after the first */
    FOLDERS = 9,
    SEARCHERS = 4,
    RETRY_MICROSECONDS = 1000,
};

/* cmocka's assertions work on the main thread alone, so the others count what they see. */
typedef struct {
    char *root, *example, *folders[FOLDERS];
    lk_index *index;
    lk_results *expected; /* from the first folder */
    atomic_int next_folder, updating, added, wrong;
} scene;

static void write_photo(const char *path, GRand *random)
{
    uint8_t pixels[SIDE * SIDE * 3];
    int brightest = g_rand_int_range(random, 32, 256);
    for (size_t n = 0; n < sizeof pixels; n++)
        pixels[n] = (uint8_t)g_rand_int_range(random, 0, brightest);
    g_autoptr(GBytes) jpeg = lk_preview_encode(&(lk_image){SIDE, SIDE, pixels}, nullptr);
    assert_true(g_file_set_contents(path, g_bytes_get_data(jpeg, nullptr),
                                    (gssize)g_bytes_get_size(jpeg), nullptr));
}

static void write_folder(const char *folder, GRand *random)
{
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    for (int n = 0; n < PHOTOS; n++) {
        g_autofree char *path = g_strdup_printf("%s/%d.jpg", folder, n);
        write_photo(path, random);
    }
}

/* Tries `folder` until it is this thread's turn to write. */
static void add_folder(scene *s, const char *folder)
{
    lk_update_options options = {.paths = (const char *[]){folder, nullptr}};
    lk_update_report *report = nullptr;
    lk_error error;
    while (!(report = lk_update(s->index, &options, &error)) && error.status == LK_ERROR_BUSY)
        g_usleep(RETRY_MICROSECONDS);
    s->added += report ? (int)report->added : 0;
    lk_update_report_free(report);
}

static lk_results *search_first_folder(const scene *s)
{
    lk_search_options options = {.folder = s->folders[0], .limit = PHOTOS / 2};
    return lk_search(s->index, &(lk_query){.example = s->example}, &options, nullptr);
}

static bool answers_as_before(const scene *s)
{
    lk_results *results = search_first_folder(s);
    bool same = results && results->count == s->expected->count;
    for (size_t n = 0; same && n < results->count; n++)
        same = g_str_equal(results->hits[n].name, s->expected->hits[n].name) &&
               results->hits[n].distance == s->expected->hits[n].distance;
    lk_results_free(results);
    return same;
}

static int set_up(void **state)
{
    scene *s = *state = g_new0(scene, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    s->root = g_dir_make_tmp("likeness-XXXXXX", nullptr);
    s->example = g_build_filename(s->root, "example.jpg", nullptr);
    write_photo(s->example, random);
    for (int n = 0; n < FOLDERS; n++) {
        s->folders[n] = g_strdup_printf("%s/%d", s->root, n);
        write_folder(s->folders[n], random);
    }
    g_autofree char *directory = g_build_filename(s->root, "index", nullptr);
    s->index = lk_open(&(lk_open_options){.directory = directory, .threads = 2});
    add_folder(s, s->folders[s->next_folder++]);
    s->expected = search_first_folder(s);
    return s->expected && s->expected->count == PHOTOS / 2 ? 0 : -1;
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *status,
                        [[maybe_unused]] int type, [[maybe_unused]] struct FTW *place)
{
    return remove(path);
}

static int tear_down(void **state)
{
    g_autofree scene *s = *state;
    g_autofree char *root = s->root;
    lk_results_free(s->expected);
    lk_close(s->index);
    for (int n = 0; n < FOLDERS; n++)
        g_free(s->folders[n]);
    g_free(s->example);
    return nftw(root, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void *keep_updating(void *context)
{
    scene *s = context;
    for (int n; (n = s->next_folder++) < FOLDERS;)
        add_folder(s, s->folders[n]);
    s->updating--;
    return nullptr;
}

static void *keep_searching(void *context)
{
    scene *s = context;
    do {
        lk_image *preview = lk_preview(s->index, s->expected->hits[0].item, SIDE, SIDE, nullptr);
        s->wrong += !preview || !answers_as_before(s);
        lk_image_free(preview);
    } while (s->updating);
    return nullptr;
}

static void searches_and_updates_share_an_index(void **state)
{
    scene *s = *state;
    s->updating = UPDATERS;
    GThread *threads[SEARCHERS + UPDATERS];
    for (size_t n = 0; n < G_N_ELEMENTS(threads); n++)
        threads[n] = g_thread_new(nullptr, n < SEARCHERS ? keep_searching : keep_updating, s);
    for (size_t n = 0; n < G_N_ELEMENTS(threads); n++)
        g_thread_join(threads[n]);

    assert_int_equal(s->wrong, 0);
    assert_int_equal(s->added, FOLDERS * PHOTOS);
    assert_true(lk_check(s->index, nullptr));
}

static bool look_in_and_stop([[maybe_unused]] const lk_progress *progress, void *context)
{
    scene *s = context;
    lk_error error;
    bool refused = !lk_update(s->index, &(lk_update_options){}, &error);
    s->wrong += !refused || error.status != LK_ERROR_BUSY || !answers_as_before(s);
    return false;
}

static void an_update_keeps_out_writers_alone_and_can_be_stopped(void **state)
{
    scene *s = *state;
    lk_update_options options = {
        .paths = (const char *[]){s->folders[1], nullptr},
        .progress = look_in_and_stop,
        .context = s,
    };
    lk_error error;
    assert_null(lk_update(s->index, &options, &error));
    assert_int_equal(error.status, LK_ERROR_CANCELLED);
    assert_int_equal(s->wrong, 0);
    assert_true(lk_check(s->index, nullptr));
}

#define IN_SCENE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(searches_and_updates_share_an_index),
        IN_SCENE(an_update_keeps_out_writers_alone_and_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
