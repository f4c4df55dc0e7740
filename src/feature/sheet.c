#include "feature/sheet.h"

#include "kernel/resample.h"

#include <math.h>

lk_sheet lk_sheet_new(lk_desk *desk, int width, int height)
{
    int stride = (width + LK_SHEET_RUN - 1) / LK_SHEET_RUN * LK_SHEET_RUN;
    return (lk_sheet){width, height, stride, lk_desk_take(desk, sizeof(float) * stride * height)};
}

static const uint8_t *resized(lk_desk *desk, const lk_image *image, int width, int height)
{
    if (width == image->width && height == image->height)
        return image->pixels;
    lk_resampling job = {
        .source = image->pixels,
        .source_width = image->width,
        .source_height = image->height,
        .source_stride = (size_t)3 * image->width,
        .target = lk_desk_take(desk, (size_t)3 * width * height),
        .width = width,
        .height = height,
        .stride = (size_t)3 * width,
        .channels = 3,
    };
    lk_resample()->resize(&job, lk_desk_take(desk, lk_resample()->scratch_size(&job)));
    return job.target;
}

lk_sheet lk_sheet_of(lk_desk *desk, const lk_image *image, int width, int height)
{
    lk_sheet sheet = lk_sheet_new(desk, width, height);
    lk_sheets()->luma(resized(desk, image, width, height), &sheet);
    return sheet;
}

lk_sheet lk_sheet_fitted(lk_desk *desk, const lk_image *image, int side)
{
    int longer = MAX(image->width, image->height);
    return lk_sheet_of(desk, image, MAX(1, (image->width * side + longer / 2) / longer),
                       MAX(1, (image->height * side + longer / 2) / longer));
}

lk_sheet lk_sheet_blurred(lk_desk *desk, const lk_sheet *sheet, float sigma)
{
    int radius = MIN((int)(3 * sigma + 0.5F), LK_LONGEST_BLUR);
    float taps[LK_LONGEST_BLUR + 1] = {1}, total = 1;
    for (int k = 1; k <= radius; k++) {
        taps[k] = (float)exp(-0.5 * k * k / (sigma * sigma));
        total += 2 * taps[k];
    }
    for (int k = 0; k <= radius; k++)
        taps[k] /= total;
    lk_sheet blurred = lk_sheet_new(desk, sheet->width, sheet->height);
    lk_sheets()->blur(sheet, taps, radius, &blurred);
    return blurred;
}

lk_sheet lk_sheet_warped(lk_desk *desk, const lk_sheet *sheet, lk_affine map, int width, int height)
{
    lk_sheet warped = lk_sheet_new(desk, width, height);
    lk_sheets()->warp(sheet, &map, &warped);
    return warped;
}
