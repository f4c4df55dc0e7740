/* The files that a glTF model keeps its shape in. It may have none but ordinary files in or below
 * its own folder. */
#pragma once

#include <glib.h>
#include <stdio.h>

/* The URIs by which an open .gltf or .glb file of this size names files other than pictures. */
GStrv lk_gltf_uris(int file, size_t size);

/* Opens what the model in `file` calls `uri`. NULL if it may not, or cannot. */
FILE *lk_gltf_open_neighbour(int file, const char *uri);
