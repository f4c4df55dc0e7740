#include "media/gltf.h"

#include "base/path.h"
#include "media/format.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    GLB_HEADER = 20,       /* it ends with the length and the type of the text */
    MOST_TEXT = 256 << 20, /* no larger model is decoded */
};

/* Links are followed first, so none leads outside. */
static FILE *open_beside(int file, const char *name)
{
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", file);
    g_autofree char *model = realpath(handle, nullptr);
    if (!model)
        return nullptr;
    g_autofree char *folder = g_path_get_dirname(model);
    g_autofree char *wanted = g_canonicalize_filename(name, folder);
    g_autofree char *real = realpath(wanted, nullptr);
    bool allowed = real && lk_path_below(real, folder) && g_file_test(real, G_FILE_TEST_IS_REGULAR);
    return allowed ? fopen(real, "rbe") : nullptr;
}

/* glTF names files by URI, though many programs write a plain name. */
FILE *lk_gltf_open_neighbour(int file, const char *uri)
{
    g_autofree char *name = g_uri_unescape_string(uri, nullptr);
    FILE *stream = name ? open_beside(file, name) : nullptr;
    return stream ? stream : open_beside(file, uri);
}

/* That of a .glb file comes before its data. Without it, the size is 0. */
static char *read_text(int file, size_t *size)
{
    uint32_t header[GLB_HEADER / 4];
    bool binary =
        pread(file, header, GLB_HEADER, 0) == GLB_HEADER && memcmp(header, "glTF", 4) == 0;
    size_t wanted = binary ? MIN(GUINT32_FROM_LE(header[3]), *size) : *size;
    char *text = g_malloc(wanted + 1);
    *size = (size_t)MAX(pread(file, text, wanted, binary ? GLB_HEADER : 0), 0);
    return text;
}

/* The text is searched, since parsing all of it could take many times its size in memory. */
GStrv lk_gltf_uris(int file, size_t size)
{
    size = size <= MOST_TEXT ? size : 0;
    g_autofree char *text = read_text(file, &size);
    g_autoptr(GRegex) member = g_regex_new(
        "\"uri\"\\s*+:\\s*+(\"(?!data:)(?:[^\"\\\\]++|\\\\.)*+\")", G_REGEX_RAW, 0, nullptr);
    g_autoptr(GMatchInfo) match = nullptr;
    g_autoptr(GStrvBuilder) uris = g_strv_builder_new();
    g_regex_match_full(member, text, (gssize)size, 0, 0, &match, nullptr);
    for (; g_match_info_matches(match); g_match_info_next(match, nullptr)) {
        g_autofree char *quoted = g_match_info_fetch(match, 1);
        json_t *string = json_loads(quoted, JSON_DECODE_ANY, nullptr);
        const char *uri = json_string_value(string);
        if (uri && lk_format_info(lk_format_named(uri))->kind != LK_KIND_IMAGE)
            g_strv_builder_add(uris, uri);
        json_decref(string);
    }
    return g_strv_builder_end(uris);
}
