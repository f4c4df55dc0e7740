/* Converting a file's colours to sRGB. */
#pragma once

#include "media/raster.h"

/* One thread's transforms for the profiles it met last. */
typedef struct lk_profiles lk_profiles;

lk_profiles *lk_profiles_new(void);
void lk_profiles_free(lk_profiles *profiles);

/* Converts a raster without alpha, and drops its profile. A profile that is damaged or meant for
 * other channels is ignored, as viewers do. */
void lk_raster_to_srgb(lk_raster *raster, lk_profiles *profiles);
