#include "base/image.h"

lk_image *lk_image_new(int width, int height)
{
    lk_image *image = g_new(lk_image, 1);
    *image = (lk_image){width, height, g_malloc_n((size_t)width * (size_t)height, 3)};
    return image;
}

lk_image *lk_image_copy(const lk_image *image)
{
    lk_image *copy = lk_image_new(image->width, image->height);
    memcpy(copy->pixels, image->pixels, (size_t)3 * image->width * image->height);
    return copy;
}

void lk_image_free(lk_image *image)
{
    if (!image)
        return;
    g_free(image->pixels);
    g_free(image);
}
