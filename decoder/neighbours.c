#include "neighbours.h"

#include "media/gltf.h"

#include <stdio.h>
#include <string.h>

enum {
    STL_HEADER = 84, /* it ends with the number of triangles */
    STL_TRIANGLE = 50,
};

static FILE *stream_of(struct aiFile *file)
{
    return (FILE *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *out, size_t size, size_t count)
{
    return fread(out, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file)
{
    return (size_t)ftello(stream_of(file));
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseeko(stream_of(file), (off_t)offset, whence) ? aiReturn_FAILURE : aiReturn_SUCCESS;
}

static size_t size_of(struct aiFile *file)
{
    size_t place = tell(file);
    seek(file, 0, aiOrigin_END);
    size_t size = tell(file);
    seek(file, place, aiOrigin_SET);
    return size;
}

/* assimp knows binary STL by its exact size, which some programs pad. Four letters of a text, read
 * as the count, are more than any file holds. */
static size_t size_unpadded(const job *j)
{
    uint32_t count = 0;
    if (j->format == LK_FORMAT_STL && j->size >= STL_HEADER)
        memcpy(&count, j->bytes + STL_HEADER - sizeof count, sizeof count);
    return count ? MIN(j->size, STL_HEADER + STL_TRIANGLE * (size_t)GUINT32_FROM_LE(count))
                 : j->size;
}

/* A binary file's header may start with the same word. */
static bool is_stl_in_capitals(const job *j, const char *text, size_t size)
{
    size_t at = 0;
    while (at < size && g_ascii_isspace(text[at]))
        at++;
    return j->format == LK_FORMAT_STL && size - at > 5 && text[at] == 'S' &&
           g_ascii_strncasecmp(text + at, "solid", 5) == 0 && !memchr(text, 0, size);
}

/* assimp knows STL's words in lower case only. */
static FILE *open_in_lower_case(const char *text, size_t size)
{
    FILE *stream = fmemopen(nullptr, size + 1, "w+b");
    for (size_t n = 0; stream && n < size; n++)
        (void)putc_unlocked(g_ascii_tolower(text[n]), stream);
    if (stream)
        (void)fseeko(stream, 0, SEEK_SET);
    return stream;
}

/* assimp would take a byte order mark for part of the first line. */
static FILE *open_model(const job *j)
{
    size_t mark = j->size > 3 && memcmp(j->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    char *start = (char *)j->bytes + mark;
    size_t size = size_unpadded(j) - mark;
    return is_stl_in_capitals(j, start, size) ? open_in_lower_case(start, size)
                                              : fmemopen(start, size, "rb");
}

static FILE *open_neighbour(neighbours *near, const char *uri)
{
    FILE *stream = lk_gltf_open_neighbour(near->job->file, uri);
    g_free(near->refused);
    near->refused = stream ? nullptr : g_strdup(uri);
    return stream;
}

/* Only glTF keeps its shape in other files. What OBJ keeps there is colour, which is not used. */
static struct aiFile *open_file(struct aiFileIO *files, const char *name,
                                [[maybe_unused]] const char *mode)
{
    neighbours *near = (neighbours *)files;
    const job *j = near->job;
    FILE *stream = nullptr;
    if (g_str_equal(name, near->name))
        stream = open_model(j);
    else if (j->format == LK_FORMAT_GLTF || j->format == LK_FORMAT_GLB)
        stream = open_neighbour(near, name);
    struct aiFile file = {.ReadProc = read_items,
                          .TellProc = tell,
                          .FileSizeProc = size_of,
                          .SeekProc = seek,
                          .UserData = (char *)stream};
    return stream ? g_memdup2(&file, sizeof file) : nullptr;
}

static void close_file([[maybe_unused]] struct aiFileIO *files, struct aiFile *file)
{
    (void)fclose(stream_of(file));
    g_free(file);
}

void neighbours_init(neighbours *near, const job *j)
{
    *near =
        (neighbours){.files = {.OpenProc = open_file, .CloseProc = close_file},
                     .job = j,
                     .name = g_strconcat("the model.", lk_format_info(j->format)->name, nullptr)};
}

void neighbours_clear(neighbours *near)
{
    g_free(near->name);
    g_free(near->refused);
}
