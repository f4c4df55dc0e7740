/* A sound's parts are windows of about five seconds that overlap by half. The body of each is an
 * lk_spectrogram. */
#pragma once

#include "media/kind.h"
#include "media/spectrogram.h"

lk_decode_fn lk_decode_sound;
