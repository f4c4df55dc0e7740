/* libjpeg-turbo's opinion of what the DC reader returned, for its test and its fuzzer. */
#pragma once

#include "media/jpeg_dc.h"

#include <setjmp.h>
#include <stdio.h>

#include <jerror.h>
#include <jpeglib.h>

static void oracle_escape(j_common_ptr jpeg)
{
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

/* Warnings about metadata are no concern of the DC reader; any other means damage. */
static void oracle_heed(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM)
        oracle_escape(jpeg);
}

/* The first component, decoded at 1/8 scale. */
static bool oracle_same_luma(j_decompress_ptr jpeg, const lk_dc_plane *plane)
{
    jpeg->scale_denom = 8;
    jpeg->out_color_space = jpeg->jpeg_color_space;
    jpeg_start_decompress(jpeg);
    JDIMENSION width = jpeg->output_width, channels = (JDIMENSION)jpeg->output_components;
    if ((int)width != plane->width || (int)jpeg->output_height != plane->height)
        return false;
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, width * channels, 1);
    for (size_t y = 0; y < jpeg->output_height; y++) {
        jpeg_read_scanlines(jpeg, row, 1);
        for (size_t x = 0; x < width; x++)
            if (row[0][x * channels] != plane->samples[y * plane->stride + x])
                return false;
    }
    return true;
}

/* libjpeg decodes subsampled planes from more than their DC terms, so take the terms themselves. */
static bool oracle_same_terms(j_decompress_ptr jpeg, const lk_dc_image *image)
{
    jvirt_barray_ptr *terms = jpeg_read_coefficients(jpeg);
    for (int n = 0; n < image->components; n++) {
        const jpeg_component_info *component = &jpeg->comp_info[n];
        const lk_dc_plane *plane = &image->planes[n];
        if (plane->width != (int)component->width_in_blocks ||
            plane->height != (int)component->height_in_blocks ||
            plane->shrink_x * component->h_samp_factor != jpeg->max_h_samp_factor ||
            plane->shrink_y * component->v_samp_factor != jpeg->max_v_samp_factor)
            return false;
        for (JDIMENSION y = 0; y < component->height_in_blocks; y++) {
            JBLOCKROW row = *jpeg->mem->access_virt_barray((j_common_ptr)jpeg, terms[n], y, 1, 0);
            for (int x = 0; x < plane->width; x++) {
                int mean = (row[x][0] * component->quant_table->quantval[0] + 1028) / 8;
                if (plane->samples[y * plane->stride + x] != CLAMP(mean, 0, 255))
                    return false;
            }
        }
    }
    return true;
}

static bool oracle_same(j_decompress_ptr jpeg, const uint8_t *bytes, size_t size,
                        const lk_dc_image *image)
{
    jpeg_mem_src(jpeg, bytes, size);
    jpeg_read_header(jpeg, TRUE);
    if (image->width != (int)jpeg->image_width || image->height != (int)jpeg->image_height ||
        image->components != jpeg->num_components || !oracle_same_luma(jpeg, &image->planes[0]))
        return false;
    jpeg_abort_decompress(jpeg);
    jpeg_mem_src(jpeg, bytes, size);
    jpeg_read_header(jpeg, TRUE);
    return oracle_same_terms(jpeg, image);
}

/* True if libjpeg-turbo reads the file without complaint and finds the same samples. */
static bool oracle_agrees(const uint8_t *bytes, size_t size, const lk_dc_image *image)
{
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = oracle_escape;
    errors.emit_message = oracle_heed;
    jpeg_create_decompress(&jpeg);
    volatile bool agrees = false;
    if (setjmp(escape) == 0)
        agrees = oracle_same(&jpeg, bytes, size, image);
    jpeg_destroy_decompress(&jpeg);
    return agrees;
}
