/* Phones and cameras code a frame on its own at least once a second. Those are enough, and cost a
 * small part of the whole, so a first pass skims them. If it meets a longer gap, a second pass
 * decodes the frames between as well, and takes over from there. */
#include "media/video.h"

#include "base/error.h"
#include "media/ffmpeg.h"
#include "media/reader.h"
#include "media/shots.h"
#include "media/sound.h"

#include <math.h>

#define RATE 4 /* frames looked at in a second */

enum {
    LONGEST_GAP = RATE + 1, /* in those frames */
    LEAST_FLUENT_RATE = 12, /* below it, a frame that nothing is predicted from may be a scene */
};

typedef struct {
    lk_reader *reader;
    const lk_sink *sink;
    lk_facts *facts;
    lk_shots *shots;
    size_t count; /* of the frames that it has had */
} viewing;

/* Frames are dropped before they are scaled. Pixels come out square, and are never enlarged. */
#define SHRINK "min(1,384/max(iw*sar,ih))"
static const char filters[] =
    "fps=" G_STRINGIFY(RATE) ":start_time=0:round=up:eof_action=pass,"
                             "scale='max(1,round(iw*sar*" SHRINK "))':'max(1,round(ih*" SHRINK
                             "))':flags=area";
static_assert(LK_WORKING_SIDE == 384);

/* `skipped` names frames as ffmpeg does. The lack of deblocking hardly shows at the working size.
 */
static lk_ffmpeg *start(const viewing *v, const char *skipped, lk_error *error)
{
    const char *input[] = {"-skip_frame", skipped, "-skip_loop_filter", "all", nullptr};
    const char *output[] = {"-map", "0:V:0", "-vf", filters,      "-pix_fmt", "rgb24",
                            "-c:v", "ppm",   "-f",  "image2pipe", nullptr};
    return lk_ffmpeg_start(lk_reader_opened(v->reader), v->sink, v->facts, input, output, error);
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
        return nullptr;
    g_autoptr(lk_image) frame = lk_image_new(width, height);
    size_t size = 3 * lk_area((lk_size){width, height});
    return lk_ffmpeg_read(run, frame->pixels, size) == size ? g_steal_pointer(&frame) : nullptr;
}

static bool is_repeat(const lk_image *a, const lk_image *b)
{
    return a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, 3 * lk_area((lk_size){a->width, a->height})) == 0;
}

static bool show(viewing *v, const lk_image *frame, size_t times, lk_error *error)
{
    bool going = true;
    for (; going && times; times--, v->count++)
        going = lk_shots_add(v->shots, lk_image_copy(frame), error);
    return going;
}

/* ffmpeg fills a gap with repeats, so a frame is shown only once the next proves the gap short.
 * Sets `enough` if that held to the end. */
static bool skim(viewing *v, lk_ffmpeg *run, bool *enough, lk_error *error)
{
    g_autoptr(lk_image) held = nullptr;
    size_t times = 0;
    for (lk_image *frame; times <= LONGEST_GAP && (frame = read_frame(run)); times++) {
        bool fresh = held && !is_repeat(held, frame);
        bool going = !fresh || show(v, held, times, error);
        times = fresh ? 0 : times;
        lk_image_free(held);
        held = frame;
        if (!going)
            return false;
    }
    const lk_transcript *said = lk_ffmpeg_transcript(run);
    *enough = held && times <= LONGEST_GAP && said->duration > 0 &&
              said->duration * RATE <= (double)(v->count + LONGEST_GAP);
    return !*enough || show(v, held, times, error);
}

static bool watch(viewing *v, lk_ffmpeg *run, lk_error *error)
{
    for (size_t n = 0;; n++) {
        g_autoptr(lk_image) frame = read_frame(run);
        if (!frame)
            return true;
        if (n == v->count && !show(v, frame, 1, error))
            return false;
    }
}

static bool finish(const viewing *v, lk_ffmpeg *run, lk_error *error)
{
    const lk_transcript *said = lk_ffmpeg_transcript(run);
    double seen = (double)v->count / RATE;
    bool as_said = seen > 0 && fabs(said->duration - seen) * RATE <= LONGEST_GAP;
    v->facts->width = said->size.width;
    v->facts->height = said->size.height;
    return lk_ffmpeg_finish(run, as_said && said->duration > 0 ? said->duration : seen, error) &&
           (v->facts->preview = lk_shots_finish(v->shots, error));
}

bool lk_decode_video(lk_reader *reader, const lk_sink *sink, lk_facts *facts, lk_error *error)
{
    g_autoptr(lk_shots) shots = lk_shots_new(sink, RATE);
    viewing v = {reader, sink, facts, shots, 0};
    g_autoptr(lk_ffmpeg) run = start(&v, "nokey", error);
    bool enough;
    if (!run || !skim(&v, run, &enough, error) || !lk_ffmpeg_ok(run, error))
        return false;
    const lk_transcript *said = lk_ffmpeg_transcript(run);
    if (!said->has_picture && said->has_sound) {
        facts->format = lk_format_without_picture(facts->format);
        return lk_decode_sound(reader, sink, facts, error);
    }
    if (said->has_picture && !enough) {
        const char *skipped = said->frame_rate < LEAST_FLUENT_RATE ? "default" : "noref";
        lk_ffmpeg_free(run);
        if (!(run = start(&v, skipped, error)) || !watch(&v, run, error))
            return false;
    }
    return finish(&v, run, error);
}
