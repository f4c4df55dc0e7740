#include "command.h"
#include "groups.h"
#include "output.h"
#include "update.h"
#include "watch.h"

static struct {
    lk_dupes_options find;
    bool dismiss, restore;
} settings;

static const lk_option options[] = {
    {"similar", 0, nullptr, "also group other shots of one scene", .flag = &settings.find.similar},
    {"against", 0, "DIR", "only the files that have a copy in this folder",
     .text = &settings.find.against},
    {"spare", 0, nullptr, "list only the files that can be deleted with nothing lost",
     .flag = &settings.find.spare},
    {"dismiss", 0, nullptr, "remember that the files named are not duplicates of one another",
     .flag = &settings.dismiss},
    {"restore", 0, nullptr, "undo --dismiss for the files named", .flag = &settings.restore},
    {},
};

static const lk_example examples[] = {
    {"likeness dupes ~/Pictures", "copies, what changed in each, and which to keep"},
    {"likeness dupes /media/card --against ~/Pictures", "which of these do I already have?"},
    {"likeness dupes --spare -0 | xargs -0r gio trash", "put exact copies in the trash"},
    {"likeness dupes --dismiss a.jpg b.jpg", "never group these two again"},
    {},
};

static bool dismiss(const lk_invocation *call, lk_error *error)
{
    const char *option = settings.dismiss ? "--dismiss" : "--restore";
    if ((settings.dismiss && settings.restore) || settings.find.similar || settings.find.spare ||
        settings.find.against)
        return lk_refuse(error, "%s goes with no other option of dupes", option);
    if (call->count < 2)
        return lk_refuse(error, "%s needs two files or more, as in 'likeness dupes %s a.jpg b.jpg'",
                         option, option);
    if (!lk_dismiss(call->index, call->operands, settings.dismiss, error))
        return false;
    lk_remark("these files %s",
              settings.dismiss ? "will not be grouped again" : "may be grouped again");
    return true;
}

/* What is named is refreshed first, so that the groups are those on the disk now. */
static bool refresh(const lk_invocation *call, lk_error *error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(0, nullptr, TRUE);
    for (size_t n = 0; n < call->count; n++)
        g_ptr_array_add(paths, (char *)call->operands[n]);
    if (settings.find.against)
        g_ptr_array_add(paths, (char *)settings.find.against);
    return !paths->len || lk_index_first(call->index, (const char *const *)paths->pdata, error);
}

static lk_dupes *find(const lk_invocation *call, lk_error *error)
{
    lk_progress_bar bar = lk_watch_begin();
    lk_dupes_options wanted = settings.find;
    wanted.paths = call->operands;
    wanted.progress = lk_watch_progress;
    wanted.context = &bar;
    lk_dupes *dupes = lk_find_dupes(call->index, &wanted, error);
    lk_watch_end(&bar);
    return dupes;
}

static bool run(const lk_invocation *call, lk_error *error)
{
    if (settings.dismiss || settings.restore)
        return dismiss(call, error);
    if (settings.find.spare && settings.find.against && !call->count)
        return lk_refuse(
            error, "name the files that may go, as in 'likeness dupes NEW --against KEPT --spare'");
    lk_dupes *dupes = refresh(call, error) ? find(call, error) : nullptr;
    if (!dupes)
        return false;
    if (settings.find.spare)
        lk_print_spare(dupes);
    else
        lk_print_groups(dupes);
    lk_dupes_free(dupes);
    if (!call->count)
        lk_tell_if_unfinished(call->index);
    return true;
}

const lk_command lk_dupes_command = {
    .name = "dupes",
    .summary = "group the copies of each picture, and say which to keep",
    .operands = "[PATH...]",
    .description = "Finds copies, also resized, cropped, mirrored, turned, recoloured or captioned "
                   "ones, in each PATH or else in the whole index. A PATH is indexed or refreshed "
                   "first. No file is ever changed. A pipe gets a path a line, the one to keep "
                   "first, and an empty line after each group.",
    .options = options,
    .examples = examples,
    .run = run,
};
