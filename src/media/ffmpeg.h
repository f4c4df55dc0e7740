/* One run of the ffmpeg program on one open file. It is told the file's format and is given no
 * name, so nothing in the file can make it open another. */
#pragma once

#include "media/reader.h"
#include "media/transcript.h"

typedef struct lk_ffmpeg lk_ffmpeg;

/* Whether $LIKENESS_FFMPEG, or else "ffmpeg" on the PATH, can be run. */
bool lk_ffmpeg_is_installed(void);

/* Starts decoding the file, with options for the input and for the output; both lists end
 * with NULL. Tags go to the facts' labels as they are met. Borrows all that it is given. */
lk_ffmpeg *lk_ffmpeg_start(lk_opened opened, const lk_sink *sink, lk_facts *facts,
                           const char *const *input, const char *const *output, lk_error *error);
/* Ends the program, if it is still running. */
void lk_ffmpeg_free(lk_ffmpeg *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_ffmpeg, lk_ffmpeg_free)

/* Reads `size` bytes of its output, or fewer once there are no more, for whatever reason. */
size_t lk_ffmpeg_read(lk_ffmpeg *run, void *out, size_t size);

/* What it has said of the file, which is complete after the first read. */
const lk_transcript *lk_ffmpeg_transcript(const lk_ffmpeg *run);

/* Fails if reading was given up: for the time limit, or because the sink asked. */
bool lk_ffmpeg_ok(const lk_ffmpeg *run, lk_error *error);

/* After the last read: the verdict on a file of which `seconds` were decoded. A file that is
 * damaged after its start passes with a warning. Sets the facts' duration. */
bool lk_ffmpeg_finish(lk_ffmpeg *run, double seconds, lk_error *error);
