/* lk_find_matches, on a picture and an enlarged part of it; and the limit of lk_render. */
#include "media/crop.h"
#include "media/preview.h"

#include <glib/gstdio.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const lk_size whole = {600, 450};
static const lk_box part = {200, 100, 300, 250};

static lk_image *patchwork(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    lk_image *image = lk_image_new(whole.width, whole.height);
    memset(image->pixels, 128, 3 * lk_area(whole));
    for (int n = 0; n < 900; n++) {
        size_t width = g_rand_int_range(random, 6, 40), height = g_rand_int_range(random, 6, 40);
        size_t x = g_rand_int(random) % (whole.width - width);
        size_t y = g_rand_int(random) % (whole.height - height);
        int grey = g_rand_int_range(random, 0, 256);
        for (size_t row = y; row < y + height; row++)
            memset(image->pixels + 3 * (row * whole.width + x), grey, 3 * width);
    }
    return image;
}

static void save(const char *name, lk_image *image)
{
    g_autoptr(GBytes) jpeg = lk_preview_encode(image, nullptr);
    assert_true(g_file_set_contents(name, g_bytes_get_data(jpeg, nullptr),
                                    (gssize)g_bytes_get_size(jpeg), nullptr));
    lk_image_free(image);
}

/* The index holds the part, at half its size. */
static int set_up(void **state)
{
    g_autofree char *folder = g_dir_make_tmp("likeness-XXXXXX", nullptr);
    assert_int_equal(g_chdir(folder), 0);
    lk_image *picture = patchwork(1);
    save("part.jpg", lk_crop(picture, whole, part, part.width / 2));
    save("whole.jpg", picture);
    save("other.jpg", patchwork(2));
    *state = lk_open(&(lk_open_options){.directory = "index"});
    lk_update_options update = {.paths = (const char *[]){"part.jpg", nullptr},
                                .methods = "moments"};
    lk_update_report_free(lk_update(*state, &update, nullptr));
    return 0;
}

static int tear_down(void **state)
{
    lk_close(*state);
    g_autofree char *folder = g_get_current_dir();
    return !g_spawn_sync("/", (char *[]){"rm", "-r", folder, nullptr}, nullptr, G_SPAWN_SEARCH_PATH,
                         nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
}

static lk_hit best_hit(lk_index *index, const lk_clue *clue)
{
    lk_results *results = lk_search(index, &(lk_query){.clues = clue, .clue_count = 1},
                                    &(lk_search_options){.rerank = "geometry"}, nullptr);
    assert_non_null(results);
    lk_hit hit = results->hits[0];
    lk_results_free(results);
    return hit;
}

static void check_pairs(lk_index *index, const lk_clue *clue)
{
    lk_hit hit = best_hit(index, clue);
    lk_matches *matches = lk_find_matches(index, clue, hit.item, nullptr);
    assert_true(matches->count == hit.points && matches->count > 20);
    assert_memory_equal(&matches->box, &hit.box, sizeof hit.box);
    assert_true(matches->example_width == whole.width && matches->example_height == whole.height);
    assert_true(matches->item_width == part.width / 2 && matches->item_height == part.height / 2);
    for (const lk_spot_pair *p = matches->pairs; p < matches->pairs + matches->count; p++) {
        assert_true(hypot((p->example.x - part.x) / 2 - p->item.x,
                          (p->example.y - part.y) / 2 - p->item.y) < 6);
        assert_true(fabs(log(p->example.radius / 2 / p->item.radius)) < 0.5);
    }
    lk_matches_free(matches);
}

static void pairs_lie_in_the_pixels_of_each_file(void **state)
{
    check_pairs(*state, &(lk_clue){.text = "whole.jpg"});
    check_pairs(*state, &(lk_clue){.text = "whole.jpg", .box = &(lk_box){260, 60, 300, 280}});
}

static void strangers_have_no_pairs(void **state)
{
    lk_clue clue = {.text = "other.jpg"};
    int64_t item = best_hit(*state, &clue).item;
    lk_matches *matches = lk_find_matches(*state, &clue, item, nullptr);
    assert_int_equal(matches->count, 0);
    lk_matches_free(matches);

    lk_error error;
    assert_null(lk_find_matches(*state, &clue, item + 1, &error));
    assert_int_equal(error.status, LK_ERROR_NOT_FOUND);
}

static void a_rendering_has_a_largest_side(void **state)
{
    lk_clue clue = {.text = "other.jpg"};
    lk_error error;
    lk_jpeg *jpeg = lk_render(*state, &clue, &(lk_render_options){.side = 4096}, &error);
    assert_non_null(jpeg);
    lk_jpeg_free(jpeg);
    assert_null(lk_render(*state, &clue, &(lk_render_options){.side = 4097}, &error));
    assert_non_null(strstr(error.message, "4096"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_lie_in_the_pixels_of_each_file),
        cmocka_unit_test(strangers_have_no_pairs),
        cmocka_unit_test(a_rendering_has_a_largest_side),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
