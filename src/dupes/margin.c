#include "dupes/margin.h"

#include "dupes/levels.h"

enum {
    PACE = 2, /* pixels between samples */
    RIM = 5,  /* pixels inside the frame that show what a margin surrounds */
};

/* The share in the two commonest levels: a window's, say, and its panels'. */
static float flatness(lk_levels levels)
{
    int first = lk_levels_commonest(&levels);
    float share = lk_levels_share(&levels, first, 0);
    levels.counts[first] = levels.counts[first + 1] = 0;
    return share + lk_levels_share(&levels, lk_levels_commonest(&levels), 0);
}

lk_margin lk_margin_of(const lk_sheet *sheet, lk_affine map, const lk_sheet *other)
{
    lk_levels outside = {}, rim = {};
    for (int y = 0; y < sheet->height; y += PACE)
        for (int x = 0; x < sheet->width; x += PACE) {
            lk_point p = lk_affine_apply(map, (lk_point){(float)x + 0.5F, (float)y + 0.5F});
            float depth = MIN(MIN(p.x, other->width - p.x), MIN(p.y, other->height - p.y));
            if (depth < -0.75F || (depth > 1 && depth < RIM))
                lk_levels_add(depth < 0 ? &outside : &rim, sheet->values[y * sheet->stride + x]);
        }
    if (outside.total * PACE * PACE < MIN(sheet->width, sheet->height))
        return LK_MARGIN_NONE;
    if (flatness(outside) < 0.6F)
        return LK_MARGIN_SCENE;
    int level = lk_levels_commonest(&outside);
    bool stands_out =
        lk_levels_share(&outside, level, 0) > 0.4F && lk_levels_share(&rim, level, 0) < 0.3F;
    return stands_out ? LK_MARGIN_BORDER : LK_MARGIN_PLAIN;
}
