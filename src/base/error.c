#include "base/error.h"

#include <errno.h>

static G_GNUC_PRINTF(4, 0) void compose(lk_error *error, lk_status status, const char *cause,
                                        const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *message = g_strjoin(": ", text, cause, nullptr);
    g_strlcpy(error->message, message, sizeof error->message);
    error->status = status;
}

void lk_set_error(lk_error *error, lk_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error)
        compose(error, status, nullptr, format, arguments);
    va_end(arguments);
}

void lk_set_errno(lk_error *error, const char *format, ...)
{
    int code = errno;
    lk_status status = code == ENOENT || code == ENOTDIR ? LK_ERROR_NOT_FOUND : LK_ERROR_IO;
    va_list arguments;
    va_start(arguments, format);
    if (error)
        compose(error, status, g_strerror(code), format, arguments);
    va_end(arguments);
}

void lk_prefix_error(lk_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (error)
        compose(error, error->status, error->message, format, arguments);
    va_end(arguments);
}
