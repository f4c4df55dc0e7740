#include "media/reader.h"

#include "base/error.h"
#include "media/crop.h"
#include "media/develop.h"
#include "media/embedded.h"
#include "media/gltf.h"
#include "media/helper.h"
#include "media/jpeg.h"
#include "media/orientation.h"
#include "media/png_file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    SHARPEST_SIDE = 4096, /* of a picture that is decoded for a part of it */
    EDITION = 2,          /* raise it when a change here reads files that were refused */
    CHUNK = 256 << 10,    /* read at a time, and hashed while still in the cache */
    MAX_HELD = 64 << 20,
};

/* A JPEG up to MAX_HELD stays in the buffer. Any other file passes through it to be hashed, and
 * its decoder takes it from the open file. */
struct lk_reader {
    FILE *file;
    struct stat stat;
    char *path;
    lk_format format;
    uint8_t *buffer;
    size_t capacity;
    bool held;
    XXH3_state_t *hasher;
    lk_dc_reader *dc;
    lk_helper helper;
    lk_profiles *profiles;
    lk_raster raster;
    lk_image *image, *opacity;
};

lk_reader *lk_reader_new(void)
{
    lk_reader *reader = g_new0(lk_reader, 1);
    reader->hasher = XXH3_createState();
    reader->dc = lk_dc_reader_new();
    reader->profiles = lk_profiles_new();
    return reader;
}

static void forget_picture(lk_reader *reader)
{
    g_clear_pointer(&reader->image, lk_image_free);
    g_clear_pointer(&reader->opacity, lk_image_free);
    lk_raster_clear(&reader->raster);
}

void lk_reader_forget(lk_reader *reader)
{
    g_clear_pointer(&reader->file, fclose);
    g_clear_pointer(&reader->path, g_free);
    forget_picture(reader);
}

void lk_reader_free(lk_reader *reader)
{
    if (!reader)
        return;
    lk_reader_forget(reader);
    lk_helper_stop(&reader->helper);
    lk_dc_reader_free(reader->dc);
    lk_profiles_free(reader->profiles);
    XXH3_freeState(reader->hasher);
    g_free(reader->buffer);
    g_free(reader);
}

static bool adopt_file(lk_reader *reader, int fd, const char *path, lk_error *error)
{
    if (fd < 0)
        return lk_fail_errno(error, "cannot open");
    reader->path = g_strdup(path);
    reader->file = fdopen(fd, "rb");
    if (!reader->file)
        close(fd);
    if (!reader->file || fstat(fd, &reader->stat) != 0)
        return lk_fail_errno(error, "cannot open");
    if (S_ISREG(reader->stat.st_mode))
        return true;
    return lk_fail(error, lk_format_named(path) ? LK_ERROR_INPUT : LK_ERROR_FOREIGN,
                   S_ISDIR(reader->stat.st_mode) ? "a folder, not a file" : "not a regular file");
}

static bool fail_as_changed(lk_error *error)
{
    return lk_fail(error, LK_ERROR_IO, "it changed while it was being read");
}

static bool read_at(lk_reader *reader, off_t offset, uint8_t *out, size_t size, lk_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(fileno(reader->file), out + done, size - done, offset + (off_t)done);
        if (got == 0)
            return fail_as_changed(error);
        if (got < 0 && errno != EINTR)
            return lk_fail_errno(error, "cannot read");
        done += MAX(got, 0);
    }
    return true;
}

static bool recognise(lk_reader *reader, const char *path, lk_error *error)
{
    uint8_t head[LK_HEAD_SIZE] = {};
    if (!read_at(reader, 0, head, MIN(reader->stat.st_size, LK_HEAD_SIZE), error))
        return false;
    reader->format = lk_format_of(head, path);
    if (reader->format != LK_FORMAT_NONE && reader->stat.st_size)
        return true;
    lk_format claimed = lk_format_named(path);
    lk_status status = claimed ? LK_ERROR_INPUT : LK_ERROR_FOREIGN;
    if (!reader->stat.st_size)
        return lk_fail(error, status, "the file is empty");
    return lk_fail(error, status, "not %s in a format that Likeness reads",
                   lk_kind_of(claimed ? lk_format_info(claimed)->kind : LK_KIND_IMAGE)->noun);
}

/* Models of different shapes may have the same text. A buffer that cannot be read is left for the
 * decoder to report. True if the model names any. */
static bool hash_buffers(lk_reader *reader)
{
    int file = fileno(reader->file);
    g_auto(GStrv) uris = lk_gltf_uris(file, reader->stat.st_size);
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    for (char **uri = uris; *uri; uri++) {
        FILE *buffer = lk_gltf_open_neighbour(file, *uri);
        if (!buffer)
            continue;
        struct stat status;
        bool fresh = fstat(fileno(buffer), &status) != 0 ||
                     g_hash_table_add(seen, GSIZE_TO_POINTER(status.st_ino));
        while (fresh && !feof(buffer) && !ferror(buffer))
            XXH3_128bits_update(reader->hasher, reader->buffer,
                                fread(reader->buffer, 1, CHUNK, buffer));
        (void)fclose(buffer);
    }
    return *uris != nullptr;
}

bool lk_reader_hash(lk_reader *reader, lk_content *content, lk_error *error)
{
    content->stat = reader->stat;
    off_t size = reader->stat.st_size;
    reader->held = reader->format == LK_FORMAT_JPEG && size <= MAX_HELD;
    size_t needed = reader->held ? size : CHUNK;
    if (needed > reader->capacity) {
        reader->capacity = needed;
        reader->buffer = g_realloc(reader->buffer, needed);
    }
    XXH3_128bits_reset(reader->hasher);
    for (off_t offset = 0; offset < size; offset += CHUNK) {
        uint8_t *chunk = reader->buffer + (reader->held ? offset : 0);
        size_t length = MIN(size - offset, CHUNK);
        if (!read_at(reader, offset, chunk, length, error))
            return false;
        XXH3_128bits_update(reader->hasher, chunk, length);
    }
    content->scattered = (reader->format == LK_FORMAT_GLTF || reader->format == LK_FORMAT_GLB) &&
                         hash_buffers(reader);
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits_digest(reader->hasher));
    memcpy(content->hash.bytes, canonical.digest, sizeof content->hash.bytes);
    return true;
}

bool lk_reader_open(lk_reader *reader, const char *path, lk_error *error)
{
    lk_reader_forget(reader);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    return adopt_file(reader, fd, path, error) && recognise(reader, path, error);
}

bool lk_reader_load(lk_reader *reader, const char *path, lk_content *content, lk_error *error)
{
    return lk_reader_open(reader, path, error) && lk_reader_hash(reader, content, error);
}

const lk_kind_info *lk_reader_kind(const lk_reader *reader)
{
    return lk_kind_of(lk_format_info(reader->format)->kind);
}

lk_opened lk_reader_opened(lk_reader *reader)
{
    return (lk_opened){fileno(reader->file), reader->stat.st_size, reader->path, &reader->helper,
                       reader->format};
}

/* The decoder takes nothing but open files, so bytes become one that lives in memory. */
bool lk_reader_load_clue(lk_reader *reader, const lk_clue *clue, lk_content *content,
                         lk_error *error)
{
    if (!clue->bytes)
        return clue->text ? lk_reader_load(reader, clue->text, content, error)
                          : lk_fail(error, LK_ERROR_USAGE, "the clue names no picture");
    lk_reader_forget(reader);
    int fd = memfd_create("picture", MFD_CLOEXEC);
    if (fd >= 0 && pwrite(fd, clue->bytes, clue->size, 0) != (ssize_t)clue->size) {
        close(fd);
        return lk_fail(error, LK_ERROR_IO, "there is no room for it in memory");
    }
    return adopt_file(reader, fd, "", error) &&
           recognise(reader, clue->text ? clue->text : "", error) &&
           lk_reader_hash(reader, content, error);
}

static bool has_changed(const lk_reader *reader)
{
    struct stat now;
    return fstat(fileno(reader->file), &now) != 0 || now.st_size != reader->stat.st_size ||
           memcmp(&now.st_mtim, &reader->stat.st_mtim, sizeof now.st_mtim) != 0;
}

static bool decode_raster(lk_reader *reader, int side, lk_error *error)
{
    lk_raster *raster = &reader->raster;
    lk_jpeg_source jpeg = {reader->held ? reader->buffer : nullptr, reader->stat.st_size,
                           reader->file};
    bool decoded = reader->format == LK_FORMAT_JPEG
                       ? lk_jpeg_decode(&jpeg, (lk_size){side, side}, reader->dc, raster, error)
                       : lk_helper_decode(&reader->helper, fileno(reader->file), side,
                                          &reader->format, raster, error);
    /* The pixels, or the verdict, must belong to the bytes that were hashed. */
    return !reader->held && has_changed(reader) ? fail_as_changed(error) : decoded;
}

static void develop(lk_reader *reader, int side, lk_picture *picture)
{
    const lk_layout *layout = &reader->raster.layout;
    lk_size size = lk_size_upright(layout->original, layout->orientation);
    reader->image = lk_develop(&reader->raster, side, reader->profiles, &reader->opacity);
    *picture = (lk_picture){
        .image = reader->image,
        .opacity = reader->opacity,
        .width = size.width,
        .height = size.height,
        .format = lk_format_info(reader->format)->name,
        .sequence = layout->sequence != 0,
        .warning = *layout->warning ? layout->warning : nullptr,
    };
}

bool lk_reader_decode_within(lk_reader *reader, int side, lk_picture *picture, lk_error *error)
{
    forget_picture(reader);
    if (lk_reader_kind(reader)->kind != LK_KIND_IMAGE)
        return lk_fail(error, LK_ERROR_INPUT, "it is %s, not a still image",
                       lk_reader_kind(reader)->noun);
    if (!decode_raster(reader, side, error))
        return false;
    develop(reader, side, picture);
    return true;
}

bool lk_reader_decode(lk_reader *reader, lk_picture *picture, lk_error *error)
{
    return lk_reader_decode_within(reader, LK_WORKING_SIDE, picture, error);
}

bool lk_reader_decode_sketch(lk_reader *reader, lk_picture *picture, lk_error *error)
{
    forget_picture(reader);
    if (reader->format != LK_FORMAT_PNG || !lk_png_read(reader->file, &reader->raster))
        return lk_reader_decode(reader, picture, error);
    develop(reader, LK_WORKING_SIDE, picture);
    return true;
}

/* Only a first decoding tells the picture's size, and so how much of it the box is. */
bool lk_reader_decode_part(lk_reader *reader, lk_box *box, lk_picture *picture, lk_error *error)
{
    if (!lk_reader_decode(reader, picture, error))
        return false;
    lk_size whole = {picture->width, picture->height};
    if (!lk_box_clip(box, whole, error))
        return false;
    double zoom = (double)MAX(whole.width, whole.height) / MAX(box->width, box->height);
    if (!lk_reader_decode_within(reader, (int)MIN(zoom * LK_WORKING_SIDE, SHARPEST_SIDE), picture,
                                 error))
        return false;
    g_autoptr(lk_image) sharp = reader->image;
    picture->image = reader->image = lk_crop(sharp, whole, *box, LK_WORKING_SIDE);
    picture->opacity = nullptr;
    return true;
}

bool lk_decode_image(lk_reader *reader, const lk_sink *sink, lk_facts *facts, lk_error *error)
{
    lk_picture picture;
    if (!lk_reader_decode(reader, &picture, error))
        return false;
    facts->format = reader->format;
    facts->width = picture.width;
    facts->height = picture.height;
    facts->sequence = picture.sequence;
    facts->warning = g_strdup(picture.warning);
    facts->preview = g_steal_pointer(&reader->image);
    lk_span file = {.bytes = reader->held ? reader->buffer : nullptr,
                    .file = fileno(reader->file),
                    .size = (uint64_t)reader->stat.st_size};
    lk_read_embedded(facts->labels, reader->format, file);
    lk_part whole = {.kind = LK_KIND_IMAGE, .seconds = NAN, .image = facts->preview};
    return sink->take(sink->context, &whole, error);
}

static bool ignore([[maybe_unused]] void *context, [[maybe_unused]] const lk_part *part,
                   [[maybe_unused]] lk_error *error)
{
    return true;
}

bool lk_reader_read(lk_reader *reader, const lk_sink *sink, lk_facts *facts, lk_error *error)
{
    *facts = (lk_facts){.format = reader->format, .labels = lk_labels_new()};
    bool decoded = lk_reader_kind(reader)->decode(reader, sink ? sink : &(lk_sink){.take = ignore},
                                                  facts, error);
    return !reader->held && has_changed(reader) ? fail_as_changed(error) : decoded;
}

static int64_t modified(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
}

/* The linker's cache is rewritten whenever a library is installed or upgraded. */
int64_t lk_reader_edition(void)
{
    g_autofree char *program = lk_helper_program();
    int64_t facts[] = {EDITION, modified(program), modified("/etc/ld.so.cache"),
                       lk_helper_seconds()};
    return (int64_t)(XXH3_64bits_withSeed(facts, sizeof facts, g_str_hash(program)) >> 1);
}
