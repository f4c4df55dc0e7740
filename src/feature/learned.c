/* The methods whose descriptors come from a model: see model/model.h. */
#include "feature/methods.h"

const lk_method lk_method_dinov2 = {
    .choice = {"dinov2", "what is in the picture; needs --model"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR,
    .metric = "cosine",
    .learned = true,
};

const lk_method lk_method_clip = {
    .choice = {"clip", "what the picture means, also in words; needs --model"},
    .version = 1,
    .kind = LK_KIND_IMAGE,
    .traits = LK_VECTOR,
    .metric = "cosine",
    .learned = true,
};
