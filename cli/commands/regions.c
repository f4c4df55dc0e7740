#include "command.h"
#include "json.h"
#include "output.h"

static const char *output;

static const lk_option options[] = {
    {"output", 'o', "FILE", "the PNG file to write", .text = &output},
    {},
};

static const lk_example examples[] = {
    {"likeness regions beach.jpg --output regions.png", "see how a photo is cut into regions"},
    {},
};

static bool run(const lk_invocation *call, lk_error *error)
{
    if (call->count != 1 || !output)
        return lk_refuse(error, "regions takes one image and a file to draw to, as in '%s'",
                         examples->line);
    size_t count = 0;
    if (!lk_draw_regions(call->operands[0], output, &count, error))
        return false;
    if (lk_common.json) {
        lk_json *json = lk_json_start();
        lk_json_name(json, "output", output);
        lk_json_count(json, "regions", count);
        lk_json_finish(json);
    } else {
        lk_remark("%zu region%s drawn to %s", count, lk_plural(count), output);
    }
    return true;
}

const lk_command lk_regions_command = {
    .name = "regions",
    .summary = "draw the regions of an image to a PNG file",
    .operands = "FILE",
    .description = "Shows what the method regions compares: each region is outlined and filled "
                   "with its mean colour. The image need not be indexed.",
    .options = options,
    .examples = examples,
    .run = run,
};
