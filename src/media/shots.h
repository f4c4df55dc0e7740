/* Choosing the key frames of a video as its frames go by. Only a few are ever held. */
#pragma once

#include "media/kind.h"

typedef struct lk_shots lk_shots;

/* For `rate` frames a second. Key frames go to `sink`, which is borrowed. */
lk_shots *lk_shots_new(const lk_sink *sink, int rate);
void lk_shots_free(lk_shots *shots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_shots, lk_shots_free)

/* Takes over the next frame. Fails only if the sink does. */
bool lk_shots_add(lk_shots *shots, lk_image *frame, lk_error *error);

/* After at least one frame. Returns a picture to stand for the whole video. */
lk_image *lk_shots_finish(lk_shots *shots, lk_error *error);
