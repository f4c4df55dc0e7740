/* Any file may be searched for URIs, and none of them opens a file outside the model's folder. */
#include "media/gltf.h"
#include "sample.h"

#include <fcntl.h>
#include <sys/stat.h>

static const sample samples[] = {
    SAMPLE("{\"buffers\": [{\"uri\": \"a%20b.bin\"}, {\"uri\" : \"data:;base64,AAAA\"}]}"),
    SAMPLE("{\"uri\":\"a\\\"\\u00e9\\/.bin\",\"uri\":\"skin.png\",\"uri\":\"./model.gltf\"}"),
    SAMPLE("{\"uri\":\"%2e%2e/../proc/self/exe\",\"uri\":\"/proc/self/exe\"}"),
    SAMPLE("glTF\2\0\0\0\x24\0\0\0\x10\0\0\0JSON{\"uri\":\"a.bin\"} "),
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    return mutate_from(samples, G_N_ELEMENTS(samples), data, size, room, seed);
}

/* The model is alone in its folder. */
static bool stays_inside(int file, const char *uri)
{
    FILE *stream = lk_gltf_open_neighbour(file, uri);
    if (!stream)
        return true;
    struct stat model, opened;
    bool same = fstat(file, &model) == 0 && fstat(fileno(stream), &opened) == 0 &&
                model.st_dev == opened.st_dev && model.st_ino == opened.st_ino;
    (void)fclose(stream);
    return same;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *path = write_scratch("model.gltf", data, size);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        abort();
    g_auto(GStrv) uris = lk_gltf_uris(file, size);
    for (char **uri = uris; *uri; uri++)
        if (!stays_inside(file, *uri))
            abort();
    close(file);
    unlink(path);
    return 0;
}
