#include "dupes/relation.h"

#include "media/reader.h"

static float preview_scale(const lk_specimen *s)
{
    return MIN((float)LK_WORKING_SIDE / (float)MAX(s->width, s->height), 1);
}

static bool is_resized(lk_verdict v, const lk_specimen *original, const lk_specimen *copy)
{
    if (!v.sides[0].margin && !v.sides[1].margin &&
        (int64_t)original->width * original->height != (int64_t)copy->width * copy->height)
        return true;
    return fabsf(v.scale * preview_scale(original) / preview_scale(copy) - 1) > 0.02F;
}

const char *lk_relation_name(lk_verdict verdict, const lk_specimen *original,
                             const lk_specimen *copy)
{
    if (verdict.kinship != LK_COPY)
        return "similar";
    lk_margin lost = verdict.sides[0].margin, gained = verdict.sides[1].margin;
    /* Tilting a picture within its frame cuts off four corners and fills in four others. */
    bool tilted = verdict.rotated && lost && gained && original->width == copy->width &&
                  original->height == copy->height;
    const struct {
        bool holds;
        const char *name;
    } changes[] = {
        {is_resized(verdict, original, copy), "resized"},
        {lost && !tilted, "cropped"},
        {verdict.mirrored, "mirrored"},
        {verdict.rotated, "rotated"},
        {verdict.recoloured, "recoloured"},
        {verdict.overlaid, "overlaid"},
        {gained && gained != LK_MARGIN_SCENE && !tilted, "bordered"},
        {gained == LK_MARGIN_SCENE && !tilted, "uncropped"},
    };
    g_autoptr(GString) names = g_string_new(nullptr);
    for (size_t n = 0; n < G_N_ELEMENTS(changes); n++)
        if (changes[n].holds)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", changes[n].name);
    if (names->len)
        return g_intern_string(names->str);
    return verdict.pixels == LK_PIXELS_SAME     ? "same pixels"
           : verdict.pixels == LK_PIXELS_DIFFER ? "recompressed"
                                                : "same picture";
}
