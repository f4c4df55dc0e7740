/* Keeps libjpeg from printing and exiting. */
#pragma once

#include "likeness.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape; /* the caller sets it; a failure fills `error` and jumps there */
    lk_error *error;
    char warning[JMSG_LENGTH_MAX]; /* the first flaw that libjpeg got past, or empty */
} lk_jpeg_trap;

/* Returns what goes in the `err` field of a libjpeg object. */
struct jpeg_error_mgr *lk_jpeg_trap_init(lk_jpeg_trap *trap, lk_error *error);
