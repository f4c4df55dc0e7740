/* lk_convert: a video or recording as WebM, made as fast as it is read. VP8 and Opus are in the
 * builds of browsers and of ffmpeg that leave patented codecs out. */
#include "base/error.h"
#include "media/ffmpeg.h"

#include <unistd.h>

struct lk_stream {
    lk_ffmpeg *run;
    lk_sink sink;
    lk_facts facts;
    lk_progress_fn progress;
    void *context;
    uint64_t given; /* bytes */
    char first;     /* of them, which is read ahead to learn whether the file can be converted */
    bool ended;
};

enum {
    DECODING_THREADS = 2
};

constexpr double latest_start = 1e9; /* in seconds: past any end, and within ffmpeg's range */

/* ffmpeg has turned the frame upright by then. Pixels come out square, and are never enlarged. */
#define SHRINK "min(1,min(1280/max(iw*sar,ih),720/min(iw*sar,ih)))"
static const char filters[] =
    "scale='max(2,2*round(iw*sar*" SHRINK "/2))':'max(2,2*round(ih*" SHRINK "/2))',setsar=1";

#define PICTURE                                                                                \
    "-map", "0:V:0", "-vf", filters, "-fpsmax", "30", "-pix_fmt", "yuv420p", "-c:v", "libvpx", \
        "-deadline", "realtime", "-cpu-used", "-8", "-crf", "10", "-b:v", "4M"
#define SOUND "-map", "0:a:0?", "-ac", "2", "-c:a", "libopus", "-b:a", "128k"
#define WEBM \
    "-map_metadata", "-1", "-map_chapters", "-1", "-cluster_time_limit", "500", "-f", "webm"

static bool may_go_on(void *context, lk_error *error)
{
    const lk_stream *stream = context;
    return !stream->progress ||
           stream->progress(&(lk_progress){"converting", stream->given, 0}, stream->context) ||
           lk_fail(error, LK_ERROR_CANCELLED, "the conversion was stopped");
}

/* The format in the index does not always tell the container of a file that has no picture. */
static lk_opened sniff(const lk_original *original)
{
    uint8_t head[LK_HEAD_SIZE] = {};
    struct stat status;
    if (fstat(original->file, &status) != 0 || pread(original->file, head, sizeof head, 0) < 0)
        return (lk_opened){};
    return (lk_opened){.file = original->file,
                       .size = status.st_size,
                       .format = lk_format_of(head, original->name)};
}

lk_stream *lk_convert(const lk_original *original, double seconds, lk_progress_fn progress,
                      void *context, lk_error *error)
{
    lk_opened opened = sniff(original);
    if (!lk_format_info(opened.format)->demuxer) {
        lk_set_error(error, LK_ERROR_USAGE, "%s is not a video or a recording", original->name);
        return nullptr;
    }
    lk_kind kind = lk_format_info(lk_format_called(original->format))->kind;
    g_autofree char *start =
        g_strdup_printf("%.0fms", seconds > 0 ? 1000 * MIN(seconds, latest_start) : 0);
    const char *input[] = {seconds > 0 ? "-ss" : nullptr, start, nullptr};
    const char *video[] = {PICTURE, SOUND, WEBM, nullptr}, *sound[] = {SOUND, WEBM, nullptr};

    lk_stream *stream = g_new(lk_stream, 1);
    *stream = (lk_stream){
        .sink = {.may_go_on = may_go_on, .context = stream, .threads = DECODING_THREADS},
        .facts.labels = lk_labels_new(),
        .progress = progress,
        .context = context};
    stream->run = lk_ffmpeg_start(opened, &stream->sink, &stream->facts, input,
                                  kind == LK_KIND_VIDEO ? video : sound, error);
    if (stream->run && lk_ffmpeg_read(stream->run, &stream->first, 1))
        return stream;
    if (stream->run)
        lk_ffmpeg_finish(stream->run, 0, error);
    lk_stream_free(stream);
    return nullptr;
}

bool lk_stream_read(lk_stream *stream, void *out, size_t *size, lk_error *error)
{
    if (!*size)
        return true;
    size_t ahead = !stream->given;
    memcpy(out, &stream->first, ahead);
    *size = ahead + lk_ffmpeg_read(stream->run, (char *)out + ahead, *size - ahead);
    stream->given += *size;
    if (*size || stream->ended)
        return true;
    stream->ended = true;
    return lk_ffmpeg_finish(stream->run, 1, error); /* any length but 0 says that it gave some */
}

void lk_stream_free(lk_stream *stream)
{
    if (!stream)
        return;
    lk_ffmpeg_free(stream->run);
    lk_facts_clear(&stream->facts);
    g_free(stream);
}
