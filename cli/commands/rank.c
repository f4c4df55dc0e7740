#include "alpha.h"
#include "answers.h"
#include "command.h"
#include "output.h"
#include "watch.h"

static const char *thumbnails = "auto";

static const lk_option options[] = {
    LK_ALPHA_OPTION,
    LK_THUMBNAILS_OPTION(&thumbnails),
    {},
};

static const lk_example examples[] = {
    {"likeness rank eiffel/*.jpg", "the most typical of these images first"},
    {"find . -name 'tower*' | likeness rank - | head -3", "the best three of a list"},
    {},
};

static bool run(const lk_invocation *call, lk_error *error)
{
    if (!call->count)
        return lk_refuse(error, "rank takes the images to order, as in '%s'", examples->line);
    lk_answer_printer printer = {.index = call->index};
    if (!lk_choose_graphics(thumbnails, &printer.graphics, error))
        return false;
    lk_progress_bar bar = lk_watch_begin();
    lk_rank_options how = {lk_alpha_given(), lk_watch_progress, &bar};
    lk_rank_report *report = lk_rank(call->index, call->operands, &how, error);
    lk_watch_end(&bar);
    if (!report)
        return false;
    lk_tell_skipped(report->skipped);
    if (!report->ranked)
        lk_remark("too few of the images show the same thing, so they stay in the order given");
    lk_print_answer(&printer, &report->results);
    lk_rank_report_free(report);
    return true;
}

const lk_command lk_rank_command = {
    .name = "rank",
    .summary = "order a set of images, the most typical first",
    .operands = "FILE...",
    .description = "Orders the files by VisualRank: an image ranks high if it shows the same thing "
                   "as others that rank high. The files need not be indexed.",
    .options = options,
    .examples = examples,
    .run = run,
};
