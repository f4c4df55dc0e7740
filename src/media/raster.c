#include "media/raster.h"

#include <math.h>

void lk_raster_clear(lk_raster *raster)
{
    g_free(raster->pixels);
    g_bytes_unref(raster->profile);
    *raster = (lk_raster){};
}

lk_size lk_size_within(lk_size size, lk_size box)
{
    double scale = fmin(1, fmin((double)box.width / size.width, (double)box.height / size.height));
    return (lk_size){(int)fmax(1, round(size.width * scale)),
                     (int)fmax(1, round(size.height * scale))};
}

void lk_resize(const lk_resampling *job)
{
    g_autofree void *scratch = g_malloc(lk_resample()->scratch_size(job));
    lk_resample()->resize(job, scratch);
}

void lk_raster_fit(lk_raster *raster, lk_size box)
{
    lk_layout *layout = &raster->layout;
    lk_size size = lk_size_within(layout->shrink ? layout->original : layout->size, box);
    if (size.width == layout->size.width && size.height == layout->size.height)
        return;
    int channels = lk_channels(layout);
    g_autofree uint8_t *source = raster->pixels;
    raster->pixels = g_malloc(lk_area(size) * channels);
    lk_resize(&(lk_resampling){
        .source = source,
        .source_width = layout->size.width,
        .source_height = layout->size.height,
        .source_stride = (size_t)layout->size.width * channels,
        .right = layout->shrink ? (double)layout->original.width / layout->shrink : 0,
        .bottom = layout->shrink ? (double)layout->original.height / layout->shrink : 0,
        .target = raster->pixels,
        .width = size.width,
        .height = size.height,
        .stride = (size_t)size.width * channels,
        .channels = channels,
    });
    layout->size = size;
    layout->shrink = 0;
}
