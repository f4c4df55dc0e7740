/* For targets that read a file: a place to put the input, and inputs to start from. */
#pragma once

#include "fuzz.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

/* A folder of this process's own, which it must leave empty. */
static char *scratch;

static void remove_scratch(void)
{
    rmdir(scratch);
}

static inline char *scratch_path(const char *name)
{
    if (!scratch) {
        scratch = g_dir_make_tmp("likeness-fuzz-XXXXXX", nullptr);
        atexit(remove_scratch);
    }
    return g_build_filename(scratch, name, nullptr);
}

static inline char *write_scratch(const char *name, const uint8_t *data, size_t size)
{
    char *path = scratch_path(name);
    if (!g_file_set_contents_full(path, (const char *)data, (gssize)size, 0, 0600, nullptr))
        abort();
    return path;
}

typedef struct {
    const char *bytes;
    size_t size;
} sample;

#define SAMPLE(literal) {literal, sizeof literal - 1}

/* Mutates as usual, but now and then starts over from one of the samples. */
static inline size_t mutate_from(const sample *samples, size_t count, uint8_t *data, size_t size,
                                 size_t room, unsigned seed)
{
    sample chosen = samples[seed / 32 % count];
    if (seed % 32 || chosen.size > room)
        return LLVMFuzzerMutate(data, size, room);
    memcpy(data, chosen.bytes, chosen.size);
    return chosen.size;
}
