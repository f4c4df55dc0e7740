#include "media/mesh.h"

#include "base/error.h"
#include "media/reader.h"

/* With a mean of 1, no point is further from the centre than there are points. */
static bool is_sound(const lk_surface *surface, const lk_layout *portrait)
{
    for (int n = 0; n < LK_SURFACE_POINTS; n++)
        if (!(lk_vec3_length(surface->points[n].place) <= LK_SURFACE_POINTS))
            return false;
    return lk_channels(portrait) == LK_RGB;
}

bool lk_decode_mesh(lk_reader *reader, const lk_sink *sink, lk_facts *facts, lk_error *error)
{
    lk_opened opened = lk_reader_opened(reader);
    g_auto(lk_raster) portrait = {};
    g_autofree lk_surface *surface = g_new(lk_surface, 1);
    lk_request request = {facts->format, LK_WORKING_SIDE};
    if (!lk_helper_decode_mesh(opened.helper, opened.file, request, &portrait, surface, error))
        return false;
    if (!is_sound(surface, &portrait.layout))
        return lk_fail(error, LK_ERROR_INPUT, "the decoder gave a senseless answer");

    lk_size size = portrait.layout.size;
    facts->preview = lk_image_copy(&(lk_image){size.width, size.height, portrait.pixels});
    lk_part whole = {.kind = LK_KIND_MESH, .seconds = NAN, .body = surface};
    return sink->take(sink->context, &whole, error);
}
