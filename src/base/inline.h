#pragma once

/* For a function whose constant arguments must reach its loops, or that is too hot to be called. */
#define LK_INLINE [[gnu::always_inline]] static inline
