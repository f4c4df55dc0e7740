/* Files that lie beside a picture and belong to it: a.xmp or a.jpg.json beside a.jpg, or the video
 * of a live photo. */
#pragma once

#include <glib.h>

/* Reads each folder once, when it is first asked about. */
typedef GHashTable lk_sidecars;

lk_sidecars *lk_sidecars_new(void);

/* True, too, if the folder cannot be read. */
bool lk_has_sidecar(lk_sidecars *sidecars, const char *path);
