/* likeness-decoder: runs third-party decoders for the library, one file at a time. Its standard
 * input is the socket of media/wire.h. */
#include "job.h"
#include "media/gate.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LIBRARY = STDIN_FILENO,
    OVERHEAD_MB = 1024, /* thread stacks, and decoders that take more than was foreseen */
};

void wait_for_room(lk_size size, uint64_t bytes)
{
    lk_reply reply = {.kind = LK_REPLY_ROOM, .layout.original = size, .bytes = bytes};
    char granted;
    if (!lk_wire_send(LIBRARY, &reply, sizeof reply) || !lk_wire_receive(LIBRARY, &granted, 1))
        _exit(EXIT_SUCCESS);
}

static bool decode(job *j, lk_error *error)
{
    if (lk_format_info(j->format)->kind == LK_KIND_MESH)
        return decode_mesh(j, error);
    if (j->format != LK_FORMAT_RAW && j->format != LK_FORMAT_TIFF)
        return decode_with_loader(j, error);
    return decode_raw(j, error) ||
           (error->status == LK_ERROR_FOREIGN && decode_with_loader(j, error));
}

static bool send_picture(job *j)
{
    lk_raster *raster = &j->raster;
    lk_raster_fit(raster, (lk_size){j->side, j->side});
    size_t size = 0;
    const void *profile = raster->profile ? g_bytes_get_data(raster->profile, &size) : nullptr;
    lk_reply reply = {
        .kind = LK_REPLY_PICTURE, .format = j->format, .layout = raster->layout, .bytes = size};
    reply.layout.shrink = 0;
    return lk_wire_send(LIBRARY, &reply, sizeof reply) &&
           lk_wire_send(LIBRARY, raster->pixels,
                        lk_area(reply.layout.size) * lk_channels(&reply.layout)) &&
           lk_wire_send(LIBRARY, profile, size) &&
           (!j->surface || lk_wire_send(LIBRARY, j->surface, sizeof *j->surface));
}

static bool answer(lk_request request, int file)
{
    lk_reply failure = {.kind = LK_REPLY_FAILURE};
    g_autoptr(GMappedFile) map = g_mapped_file_new_from_fd(file, FALSE, nullptr);
    if (!map) {
        lk_set_error(&failure.error, LK_ERROR_IO, "the decoder cannot map it into memory");
        return lk_wire_send(LIBRARY, &failure, sizeof failure);
    }
    job j = {.file = file,
             .bytes = (const uint8_t *)g_mapped_file_get_contents(map),
             .size = g_mapped_file_get_length(map),
             .format = request.format,
             .side = request.side};
    bool sent = decode(&j, &failure.error) ? send_picture(&j)
                                           : lk_wire_send(LIBRARY, &failure, sizeof failure);
    lk_raster_clear(&j.raster);
    g_free(j.surface);
    return sent;
}

/* A decode that hangs must not outlive a library that was killed. */
static void *watch_library([[maybe_unused]] void *context)
{
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = LIBRARY}, 1, -1));
    _exit(EXIT_SUCCESS);
}

/* A sanitizer maps terabytes at start, and any limit would stop it. */
static void limit_memory(void)
{
#ifndef LK_SANITIZED
    rlim_t bytes = (rlim_t)(LK_MAX_DECODE_MB + OVERHEAD_MB) << 20;
    setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
#endif
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

int main(int count, char **arguments)
{
    if (count > 1 || isatty(LIBRARY)) {
        (void)fputs("likeness-decoder is started by likeness, and is of no use alone\n", stderr);
        return EXIT_FAILURE;
    }
    limit_memory();
    if (!start_loaders(arguments[0]))
        return EXIT_FAILURE;
    g_thread_unref(g_thread_new("watch", watch_library, nullptr));

    lk_request request;
    int file;
    while ((file = lk_wire_receive_request(LIBRARY, &request)) >= 0 && answer(request, file))
        close(file);
    return EXIT_SUCCESS;
}
