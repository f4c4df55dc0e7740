#include "media/video.h"

#include "base/error.h"
#include "media/ffmpeg.h"
#include "media/reader.h"
#include "media/shots.h"
#include "media/sound.h"

#define RATE 4 /* frames looked at in a second */

enum {
    LEAST_FLUENT_RATE = 12, /* below it, a frame that nothing is predicted from may be a scene */
};

/* Frames are dropped before they are scaled. Pixels come out square, and are never enlarged. */
#define SHRINK "min(1,384/max(iw*sar,ih))"
static const char filters[] =
    "fps=" G_STRINGIFY(RATE) ":start_time=0:round=up:eof_action=pass,"
                             "scale='max(1,round(iw*sar*" SHRINK "))':'max(1,round(ih*" SHRINK
                             "))':flags=area";
G_STATIC_ASSERT(LK_WORKING_SIDE == 384);

/* What hasty decoding leaves out does not show at the working size. */
static lk_ffmpeg *start(lk_reader *reader, const lk_sink *sink, lk_facts *facts, bool hasty,
                        lk_error *error)
{
    const char *shortcuts[] = {"-skip_frame", "noref", "-skip_loop_filter", "all", NULL};
    const char *output[] = {"-map", "0:V:0", "-vf", filters,      "-pix_fmt", "rgb24",
                            "-c:v", "ppm",   "-f",  "image2pipe", NULL};
    return lk_ffmpeg_start(reader, sink, facts, hasty ? shortcuts : (const char *[]){NULL}, output,
                           error);
}

/* A field of a PPM header, which ends with one blank. Of "P6" the digit counts. */
static int read_field(lk_ffmpeg *run)
{
    int value = 0;
    for (char c; value <= LK_WORKING_SIDE && lk_ffmpeg_read(run, &c, 1) && !g_ascii_isspace(c);)
        value = g_ascii_isdigit(c) ? 10 * value + (c - '0') : 0;
    return value <= LK_WORKING_SIDE ? value : 0;
}

static lk_image *read_frame(lk_ffmpeg *run)
{
    int magic = read_field(run), width = read_field(run), height = read_field(run);
    if (magic != 6 || !width || !height || read_field(run) != UINT8_MAX)
        return NULL;
    g_autoptr(lk_image) frame = lk_image_new(width, height);
    size_t size = 3 * lk_area((lk_size){width, height});
    return lk_ffmpeg_read(run, frame->pixels, size) == size ? g_steal_pointer(&frame) : NULL;
}

/* Takes over `frame`, the first one. */
static bool watch(lk_ffmpeg *run, lk_image *frame, const lk_sink *sink, lk_facts *facts,
                  lk_error *error)
{
    g_autoptr(lk_shots) shots = lk_shots_new(sink, RATE);
    size_t count = 0;
    for (; frame; frame = read_frame(run), count++)
        if (!lk_shots_add(shots, frame, error))
            return false;
    facts->width = lk_ffmpeg_transcript(run)->size.width;
    facts->height = lk_ffmpeg_transcript(run)->size.height;
    return lk_ffmpeg_finish(run, (double)count / RATE, error) &&
           (facts->preview = lk_shots_finish(shots, error));
}

bool lk_decode_video(lk_reader *reader, const lk_sink *sink, lk_facts *facts, lk_error *error)
{
    g_autoptr(lk_ffmpeg) run = start(reader, sink, facts, true, error);
    if (!run)
        return false;
    g_autoptr(lk_image) first = read_frame(run);
    const lk_transcript *said = lk_ffmpeg_transcript(run);
    if (!said->has_picture && said->has_sound) {
        facts->format = lk_format_without_picture(facts->format);
        return lk_decode_sound(reader, sink, facts, error);
    }
    if (said->has_picture && said->frame_rate < LEAST_FLUENT_RATE) {
        g_clear_pointer(&first, lk_image_free);
        lk_ffmpeg_free(run);
        if (!(run = start(reader, sink, facts, false, error)))
            return false;
        first = read_frame(run);
    }
    return watch(run, g_steal_pointer(&first), sink, facts, error);
}
