/* Loading a heavy shared library on first use, so that other commands start without it.
 *
 *     #define EACH(X) X(cairo_create) X(cairo_destroy)
 *     static struct { EACH(LK_LIBRARY_POINTER) } api;
 *     static lk_library cairo = {"libcairo.so.2", "libcairo2", EACH(LK_LIBRARY_NAME), &api};
 */
#pragma once

#include "base/error.h"

#define LK_LIBRARY_POINTER(function) typeof(function) *function;
#define LK_LIBRARY_NAME(function) #function "\0"

typedef struct {
    const char *file;
    const char *package; /* to install if the file is missing */
    const char *names;   /* of functions in it or in the libraries it needs */
    void *pointers;      /* a struct with one for each name */
    bool loaded;
} lk_library;

/* Fills the pointers, once. Any thread may call it. */
bool lk_library_load(lk_library *library, lk_error *error);
