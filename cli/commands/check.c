#include "command.h"
#include "json.h"
#include "output.h"

static const lk_example examples[] = {
    {"likeness check", "make sure that the index is sound"},
    {},
};

static bool run(const lk_invocation *call, lk_error *error)
{
    bool sound = lk_check(call->index, error);
    if (lk_common.json && (sound || error->status == LK_ERROR_DAMAGED)) {
        lk_json *json = lk_json_start();
        lk_json_bool(json, "sound", sound);
        lk_json_finish(json);
    } else if (sound && !lk_common.quiet) {
        lk_print("the index is sound\n");
    }
    return sound;
}

const lk_command lk_check_command = {
    .name = "check",
    .summary = "look for damage in the index",
    .description = "Reads the whole index and changes nothing. Exits with 0 if it is sound; "
                   "otherwise names the first flaw and exits with 1.",
    .examples = examples,
    .run = run,
};
