/* 3D models. The body of the one part is an lk_surface. */
#pragma once

#include "media/kind.h"

lk_decode_fn lk_decode_mesh;
