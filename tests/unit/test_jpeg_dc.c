#include "jpeg_oracle.h"
#include "jpeg_samples.h"

#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    FRAME = 0xC0,
    FIRST_RESTART = 0xD0,
    END = 0xD9,
    SCAN = 0xDA,
    QUANTISATION = 0xDB
};

static const recipe photo = {
    .width = 400, .height = 300, .components = 3, .sampling = {0x22}, .quality = 90, .noise = 40};

/* One reader serves every test, as it serves every file of a run. */
static lk_dc_reader *reader;

/* Whether the reader takes the file. If it does, it must be right. */
static bool is_taken(const uint8_t *bytes, size_t size)
{
    g_autofree uint8_t *exact = g_memdup2(bytes, size); /* lets a sanitizer see an overrun */
    lk_dc_image image;
    if (!lk_dc_read(reader, exact, size, &image))
        return false;
    assert_true(oracle_agrees(exact, size, &image));
    return true;
}

static GString *file_of(recipe wanted, uint32_t seed)
{
    g_autoptr(GBytes) bytes = make_jpeg(wanted, seed);
    return g_string_new_len(g_bytes_get_data(bytes, nullptr), (gssize)g_bytes_get_size(bytes));
}

static bool takes(const GString *file)
{
    return is_taken((const uint8_t *)file->str, file->len);
}

static bool takes_recipe(recipe wanted)
{
    g_autoptr(GString) file = file_of(wanted, 1);
    return takes(file);
}

static gssize find_marker(const GString *file, uint8_t marker)
{
    const char *found = memmem(file->str, file->len, (uint8_t[]){0xFF, marker}, 2);
    assert_non_null(found);
    return found - file->str;
}

static void matches_libjpeg_on_every_kind_of_file([[maybe_unused]] void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t n = 0; n < 400; n++) {
        g_autoptr(GString) file = file_of(random_recipe(random, n % 8 ? 120 : 700), n);
        assert_true(takes(file));
    }
}

/* In a flat picture, a walk that starts out of step may never fall into it. */
static void takes_large_pictures_flat_or_busy([[maybe_unused]] void **state)
{
    recipe large = photo;
    large.width = 2001;
    large.height = 1203;
    assert_true(takes_recipe(large));
    large.noise = 0;
    large.quality = 3;
    large.own_codes = true;
    assert_true(takes_recipe(large));
}

static void takes_the_longest_sides([[maybe_unused]] void **state)
{
    recipe strip = {
        .width = 65500, .height = 1, .components = 3, .sampling = {0x24}, .quality = 75};
    assert_true(takes_recipe(strip));
    assert_true(
        takes_recipe((recipe){.width = 1, .height = 65500, .components = 1, .quality = 75}));
}

static void passes_over_fill_thumbnails_and_trailing_data([[maybe_unused]] void **state)
{
    recipe restarting = photo;
    restarting.restart = 7;
    g_autoptr(GString) file = file_of(restarting, 1);
    g_autoptr(GString) other = file_of((recipe){.width = 9, .height = 9, .components = 1}, 2);
    static const uint8_t markers[] = {END, FIRST_RESTART, SCAN};
    for (size_t n = 0; n < sizeof markers; n++)
        g_string_insert(file, find_marker(file, markers[n]), "\xFF\xFF\xFF");
    uint8_t segment[] = {0xFF, 0xE1, (uint8_t)((other->len + 2) >> 8), (uint8_t)(other->len + 2)};
    g_string_insert_len(file, 2, other->str, (gssize)other->len);
    g_string_insert_len(file, 2, (const char *)segment, sizeof segment);
    g_string_append_len(file, other->str, (gssize)other->len);
    assert_true(takes(file));
}

static void refuses_other_kinds_of_jpeg([[maybe_unused]] void **state)
{
    recipe kinds[] = {photo, photo, photo, photo};
    kinds[0].progressive = true;
    kinds[1].arithmetic = true;
    kinds[2].components = 4;
    kinds[3].sampling[0] = 0x11;
    kinds[3].sampling[1] = 0x22;
    for (size_t n = 0; n < G_N_ELEMENTS(kinds); n++)
        assert_false(takes_recipe(kinds[n]));
}

static void refuses_a_file_cut_anywhere([[maybe_unused]] void **state)
{
    recipe small = photo;
    small.width = small.height = 40;
    small.restart = 2;
    g_autoptr(GString) file = file_of(small, 1);
    for (size_t size = 0; size < file->len; size++)
        assert_false(is_taken((const uint8_t *)file->str, size));
}

static bool takes_with_byte(recipe wanted, uint8_t marker, gssize offset, uint8_t value)
{
    g_autoptr(GString) file = file_of(wanted, 1);
    file->str[find_marker(file, marker) + offset] = (char)value;
    return takes(file);
}

static void refuses_headers_and_markers_that_do_not_fit_the_scan([[maybe_unused]] void **state)
{
    assert_false(takes_with_byte(photo, FRAME, 4, 12));         /* precision */
    assert_false(takes_with_byte(photo, FRAME, 5, 0));          /* too low */
    assert_false(takes_with_byte(photo, FRAME, 5, 2));          /* too high */
    assert_false(takes_with_byte(photo, FRAME, 5, 250));        /* far too high */
    assert_false(takes_with_byte(photo, SCAN, 6, 0x33));        /* codes never defined */
    assert_false(takes_with_byte(photo, QUANTISATION, 5, 255)); /* means out of range */
    recipe restarting = photo;
    restarting.restart = 25;
    assert_false(takes_with_byte(restarting, FIRST_RESTART, 1, FIRST_RESTART + 1));
}

static void damage(GString *file, GRand *random)
{
    int size = (int)file->len;
    int at = g_rand_int_range(random, 0, g_rand_boolean(random) ? size : MIN(size, 650));
    int span = 1 << g_rand_int_range(random, 0, 10);
    span = MIN(span, size - at);
    switch (g_rand_int_range(random, 0, 4)) {
    case 0:
        g_string_erase(file, at, MIN(span, size - 1));
        break;
    case 1:
        memset(file->str + at, g_rand_boolean(random) ? 0 : 0xFF, (size_t)span);
        break;
    default:
        ((uint8_t *)file->str)[at] ^= 1 << g_rand_int_range(random, 0, 8);
    }
}

/* Some damage leaves a valid file of another picture. */
static void refuses_or_matches_damaged_files([[maybe_unused]] void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int taken = 0, tried = 0;
    for (uint32_t n = 0; n < 50; n++) {
        g_autoptr(GString) whole = file_of(random_recipe(random, 300), n);
        for (int copy = 0; copy < 40; copy++, tried++) {
            g_autoptr(GString) file = g_string_new_len(whole->str, (gssize)whole->len);
            damage(file, random);
            taken += takes(file);
        }
    }
    assert_in_range(taken, tried / 10, tried * 9 / 10);
}

int main(void)
{
    g_autoptr(lk_dc_reader) owned = lk_dc_reader_new();
    reader = owned;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_libjpeg_on_every_kind_of_file),
        cmocka_unit_test(takes_large_pictures_flat_or_busy),
        cmocka_unit_test(takes_the_longest_sides),
        cmocka_unit_test(passes_over_fill_thumbnails_and_trailing_data),
        cmocka_unit_test(refuses_other_kinds_of_jpeg),
        cmocka_unit_test(refuses_a_file_cut_anywhere),
        cmocka_unit_test(refuses_headers_and_markers_that_do_not_fit_the_scan),
        cmocka_unit_test(refuses_or_matches_damaged_files),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
