/* Telling whether a folder still holds the same model. */
#pragma once

#include "base/error.h"

/* Changes when any of the model's files may have, and costs next to nothing. 0 if it has no
 * weights. */
int64_t lk_model_stamp(const char *folder);

/* XXH3-128 of all that decides an embedding: settings and weights. In hexadecimal. */
char *lk_model_fingerprint(const char *folder, lk_error *error);
