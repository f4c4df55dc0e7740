/* Finding the model that a user names, on a hub like Hugging Face's if need be. */
#pragma once

#include "base/progress.h"

/* The folder of the model `name`: "dinov2", "clip", a folder, or OWNER/NAME[@REVISION]. The network
 * is used only for what the cache lacks, and to look up a branch or tag that is named outright.
 * `source` is set to a name that will always mean these files. Both go to g_free. */
char *lk_hub_find(const char *name, char **source, lk_meter *meter, lk_error *error);
