/* The log's account of an input, less the "[info] " before each line:
 *
 *     Input #0, mov,mp4,m4a,3gp,3g2,mj2, from 'file:/dev/stdin':
 *       Metadata:
 *         title           : Harbour
 *       Duration: 00:01:05.31, start: 0.000000, bitrate: 9100 kb/s
 *       Stream #0:0(und): Video: h264 (High), yuv420p, 1920x1080, 9000 kb/s, 29.97 fps
 *         Side data:
 *           displaymatrix: rotation of -90.00 degrees
 *
 * A tag's text is always indented further than a stream's line, so it cannot pass for one. */
#include "media/transcript.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *key;
    int field;
} tags[] = {
    {"title", LK_FROM_TITLE},
    {"artist", LK_FROM_AUTHOR},
    {"album_artist", LK_FROM_AUTHOR},
    {"composer", LK_FROM_AUTHOR},
    {"album", LK_FROM_ALBUM},
    {"genre", LK_FIELD_KEYWORDS},
    {"keywords", LK_FIELD_KEYWORDS},
    {"comment", LK_FROM_COMMENT},
    {"description", LK_FROM_CAPTION},
    {"make", LK_FIELD_MAKE},
    {"model", LK_FIELD_MODEL},
    {"creation_time", LK_FIELD_DATE + LK_DATE_DIGITISED}, /* in UTC */
    {"creationdate", LK_FIELD_DATE + LK_DATE_ORIGINAL},   /* on the camera's clock */
};

/* What follows `prefix` in a text that begins with it; else NULL. */
static char *after(char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : nullptr;
}

static void read_tag(lk_transcript *t, char *line)
{
    char *value = strstr(line, ": ");
    if (!value || after(value, ": 1970-01-01T00:00:00")) /* a clock that was never set */
        return;
    *value++ = '\0';
    char *key = g_strstrip(line), *apple = after(key, "com.apple.quicktime.");
    for (size_t i = 0; i < G_N_ELEMENTS(tags); i++)
        if (g_ascii_strcasecmp(apple ? apple : key, tags[i].key) == 0)
            lk_labels_read(t->labels, tags[i].field,
                           (lk_span){.bytes = (uint8_t *)value + 1, .size = strlen(value + 1)},
                           nullptr);
}

static void read_picture(lk_transcript *t, const char *line)
{
    for (const char *field = line; (field = strstr(field, ", "));) {
        char *end;
        field += 2;
        double number = g_ascii_strtod(field, &end);
        if (g_str_has_prefix(end, " fps") || (g_str_has_prefix(end, " tbr") && !t->frame_rate))
            t->frame_rate = number;
        if (*end == 'x' && !t->size.width && number >= 1 && number <= G_MAXUINT16)
            t->size = (lk_size){(int)number,
                                (int)MIN(g_ascii_strtoull(end + 1, nullptr, 10), G_MAXUINT16)};
    }
    const char *shape = strstr(line, "SAR "); /* of a pixel */
    if (shape) {
        char *end;
        double ratio = g_ascii_strtod(shape + 4, &end);
        ratio = *end == ':' ? ratio / g_ascii_strtod(end + 1, nullptr) : 1;
        if (ratio >= 0.1 && ratio <= 10)
            t->size.width = (int)lround(t->size.width * ratio);
    }
}

static void read_stream(lk_transcript *t, const char *line)
{
    bool picture = strstr(line, ": Video: ") && !strstr(line, "(attached pic)") && !t->has_picture;
    bool sound = strstr(line, ": Audio: ") && !t->has_sound;
    /* Ogg keeps a song's tags with its sound; in a film they would only name the track. */
    t->place = picture ? LK_AT_PICTURE : sound && !t->has_picture ? LK_AT_TAGS : LK_AT_OTHER_PART;
    t->has_picture |= picture;
    t->has_sound |= sound;
    if (picture)
        read_picture(t, line);
}

static void read_turn(lk_transcript *t, const char *line)
{
    const char *turn = strstr(line, ": rotation of ");
    if (turn && fabs(fmod(fabs(g_ascii_strtod(turn + 14, nullptr)), 180) - 90) < 1)
        t->size = (lk_size){t->size.height, t->size.width};
}

static double read_duration(char *text)
{
    double seconds = g_ascii_strtod(text, &text);
    while (*text == ':')
        seconds = 60 * seconds + g_ascii_strtod(text + 1, &text);
    return seconds > 0 ? seconds : 0;
}

static void read_account(lk_transcript *t, char *line)
{
    size_t indent = strspn(line, " ");
    if (t->place == LK_BEFORE_INPUT)
        t->place = after(line, "Input #") ? LK_AT_TAGS : LK_BEFORE_INPUT;
    else if (!indent)
        t->place = LK_AFTER_INPUT;
    else if (after(line, "  Duration: "))
        t->duration = read_duration(strchr(line, ':') + 1);
    else if (indent <= 4 && after(line + indent, "Stream #") && !strstr(line, " : "))
        read_stream(t, line);
    else if (indent == 2 && (after(line, "  Chapters:") || after(line, "  Program ")))
        t->place = LK_AT_OTHER_PART;
    else if (t->place == LK_AT_PICTURE)
        read_turn(t, line);
    else if (t->place == LK_AT_TAGS)
        read_tag(t, line);
}

static void complain(lk_transcript *t, char *text)
{
    char *plain = after(text, "file:/dev/stdin: ");
    if (*t->complaint)
        return;
    g_strlcpy(t->complaint, plain ? plain : text, sizeof t->complaint);
    for (char *c = g_strchomp(t->complaint); *c; c++)
        *c = g_ascii_isprint(*c) ? *c : '?';
}

/* The level may follow the names of those who speak, as in "[h264 @ 0x55d0] [error] ". */
static void read_line(lk_transcript *t, char *line)
{
    char *text = after(line, "[info] ");
    if (text && t->place != LK_AFTER_INPUT)
        read_account(t, text);
    t->heard |= text != nullptr;
    for (char *end; !text && *line == '[' && (end = strstr(line, "] ")); line = end + 2)
        if ((text = after(line, "[error] ")) || (text = after(line, "[fatal] "))) {
            complain(t, text);
            t->heard = true;
        }
}

void lk_transcript_add(lk_transcript *t, const char *bytes, size_t size)
{
    for (const char *c = bytes; c < bytes + size; c++)
        if (*c == '\n') {
            t->line[t->length] = '\0';
            t->length = 0;
            read_line(t, t->line);
        } else if (t->length < sizeof t->line - 1) {
            t->line[t->length++] = *c;
        }
}
