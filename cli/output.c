#include "output.h"

#include "command.h"
#include "terminal/text.h"

#include <errno.h>
#include <stdio.h>

/* The errno of the first write that failed. */
static int write_failure;

/* Callers hand over whole answers, so flushing each costs little. It keeps the two streams in order
 * and lets a reader start on the first answer. */
void lk_write(const GString *bytes)
{
    if (!write_failure &&
        (fwrite(bytes->str, 1, bytes->len, stdout) < bytes->len || fflush(stdout)))
        write_failure = errno;
}

void lk_print(const char *format, ...)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(text, format, arguments);
    va_end(arguments);
    lk_write(text);
}

bool lk_output_lost(void)
{
    return write_failure != 0;
}

bool lk_finish_output(lk_error *error)
{
    if (!write_failure || write_failure == EPIPE)
        return true;
    return lk_fail(error, LK_ERROR_IO, "cannot write to standard output: %s",
                   g_strerror(write_failure));
}

static G_GNUC_PRINTF(1, 0) void tell(const char *format, va_list arguments)
{
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    g_autofree char *escaped = lk_escape(message);
    (void)fprintf(stderr, "likeness: %s\n", escaped);
}

void lk_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(format, arguments);
    va_end(arguments);
}

void lk_remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!lk_common.quiet)
        tell(format, arguments);
    va_end(arguments);
}

void lk_tell_skipped(lk_notes skipped)
{
    for (size_t n = 0; n < skipped.count; n++)
        lk_complain("skipped %s: %s", skipped.notes[n].name, skipped.notes[n].reason);
}

bool lk_fail(lk_error *error, lk_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return false;
}
