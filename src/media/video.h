/* A video's parts are its key frames: upright working images, with the second each is shown at. */
#pragma once

#include "media/kind.h"

/* A file that turns out to have no picture is decoded as sound. */
lk_decode_fn lk_decode_video;
