/* JPEG files made by libjpeg-turbo to a recipe, for the DC reader's test and its fuzzer. */
#pragma once

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

typedef struct {
    int width, height;
    int components;
    int sampling[3]; /* as in the file: 0x21 is two blocks across and one down; 0 means 0x11 */
    int quality;
    int noise;   /* from 0, flat squares, to 255 */
    int restart; /* MCUs between markers; 0 for none */
    bool own_codes, one_code, progressive, arithmetic;
} recipe;

static recipe random_recipe(GRand *random, int longest)
{
    static const int samplings[][3] = {
        {0x11}, {0x21}, {0x22},       {0x12},       {0x41},
        {0x42}, {0x13}, {0x22, 0x21}, {0x22, 0x22}, {0x21, 0x21, 0x21},
    };
    recipe made = {};
    made.width = g_rand_int_range(random, 1, longest);
    made.height = g_rand_int_range(random, 1, longest);
    made.components = g_rand_int_range(random, 0, 5) ? 3 : 1;
    const int *sampling = samplings[g_rand_int_range(random, 0, G_N_ELEMENTS(samplings))];
    memcpy(made.sampling, sampling, sizeof made.sampling);
    made.quality = g_rand_int_range(random, 1, 120); /* libjpeg reads more than 100 as 100 */
    made.noise = 255 >> g_rand_int_range(random, 0, 9);
    made.restart = g_rand_boolean(random) ? 0 : 1000 >> g_rand_int_range(random, 0, 10);
    made.own_codes = g_rand_boolean(random);
    made.one_code = g_rand_int_range(random, 0, 6) == 0;
    return made;
}

static void follow_recipe(j_compress_ptr jpeg, recipe wanted)
{
    jpeg->image_width = (JDIMENSION)wanted.width;
    jpeg->image_height = (JDIMENSION)wanted.height;
    jpeg->input_components = wanted.components;
    jpeg->in_color_space =
        (J_COLOR_SPACE[]){[1] = JCS_GRAYSCALE, [3] = JCS_RGB, [4] = JCS_CMYK}[wanted.components];
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, wanted.quality, FALSE);
    for (int n = 0; n < MIN(wanted.components, 3); n++) {
        jpeg_component_info *component = &jpeg->comp_info[n];
        component->h_samp_factor = MAX(wanted.sampling[n] >> 4, 1);
        component->v_samp_factor = MAX(wanted.sampling[n] & 15, 1);
        if (wanted.one_code)
            component->dc_tbl_no = component->ac_tbl_no = 0;
    }
    jpeg->restart_interval = (unsigned)wanted.restart;
    jpeg->optimize_coding = wanted.own_codes;
    jpeg->arith_code = wanted.arithmetic;
    if (wanted.progressive)
        jpeg_simple_progression(jpeg);
}

/* Squares of strong colours, some of them noisy, so that blocks of every length occur. */
static void paint_row(JSAMPROW row, recipe wanted, uint32_t y, uint32_t seed)
{
    uint32_t grain = seed + y * 0x9E3779B9U, components = (uint32_t)wanted.components;
    for (uint32_t n = 0; n < (uint32_t)wanted.width * components; n++) {
        uint32_t square = seed + n / components / 24 * 7919 + y / 24 * 104729 + n % components;
        square *= square * 0x9E3779B9U;
        grain = grain * 1664525 + 1013904223;
        int level = (int)(square >> 23) - 128;
        if (square & 0x30000)
            level += (int8_t)(grain >> 24) * wanted.noise / 128;
        row[n] = (JSAMPLE)CLAMP(level, 0, 255);
    }
}

static GBytes *make_jpeg(recipe wanted, uint32_t seed)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    errors.trace_level = -1; /* or it remarks on coarse quantisation */
    unsigned char *bytes = nullptr;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    follow_recipe(&jpeg, wanted);
    jpeg_start_compress(&jpeg, TRUE);
    g_autofree JSAMPROW row = g_malloc_n((size_t)wanted.width, (size_t)wanted.components);
    while (jpeg.next_scanline < jpeg.image_height) {
        paint_row(row, wanted, jpeg.next_scanline, seed);
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return g_bytes_new_with_free_func(bytes, size, free, bytes);
}
