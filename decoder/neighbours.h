/* The only files that assimp can open: the model, and ordinary files in or below its folder. */
#pragma once

#include "job.h"

#include <assimp/cfileio.h>

typedef struct {
    struct aiFileIO files; /* for assimp */
    const job *job;
    char *name;    /* what assimp must call the model, whose extension tells it the format */
    char *refused; /* a file that the model needs and cannot have, or NULL */
} neighbours;

void neighbours_init(neighbours *near, const job *j);
void neighbours_clear(neighbours *near);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(neighbours, neighbours_clear)
