#include "media/jpeg_trap.h"

#include "base/error.h"

#include <jerror.h>

static void on_failure(j_common_ptr jpeg)
{
    lk_jpeg_trap *trap = (lk_jpeg_trap *)jpeg->err;
    char text[JMSG_LENGTH_MAX];
    trap->manager.format_message(jpeg, text);
    if (trap->manager.msg_code == JERR_OUT_OF_MEMORY)
        lk_set_error(trap->error, LK_ERROR_IO, "out of memory");
    else
        lk_set_error(trap->error, LK_ERROR_INPUT, "damaged or unsupported JPEG: %s",
                     *trap->warning ? trap->warning : text);
    longjmp(trap->escape, 1);
}

static void on_message(j_common_ptr jpeg, int level)
{
    lk_jpeg_trap *trap = (lk_jpeg_trap *)jpeg->err;
    if (level < 0 && !*trap->warning)
        trap->manager.format_message(jpeg, trap->warning);
}

struct jpeg_error_mgr *lk_jpeg_trap_init(lk_jpeg_trap *trap, lk_error *error)
{
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = on_failure;
    trap->manager.emit_message = on_message;
    trap->error = error;
    trap->warning[0] = '\0';
    return &trap->manager;
}
