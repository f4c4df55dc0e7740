#include "groups.h"

#include "command.h"
#include "output.h"
#include "terminal/columns.h"
#include "terminal/terminal.h"
#include "terminal/text.h"

static void add_file(lk_json *json, const lk_copy *file)
{
    lk_json_open(json, nullptr, '{');
    lk_json_name(json, "name", file->name);
    lk_json_integer(json, "item", file->item);
    lk_json_text(json, "relation", file->relation);
    if (file->via)
        lk_json_name(json, "via", file->via);
    lk_json_count(json, "width", file->width);
    lk_json_count(json, "height", file->height);
    lk_json_count(json, "bytes", file->size);
    if (file->offline)
        lk_json_bool(json, "offline", true);
    lk_json_close(json, '}');
}

void lk_json_group(lk_json *json, const lk_copy_group *group)
{
    lk_json_name(json, "keep", group->files->name);
    lk_json_text(json, "why", group->why);
    lk_json_count(json, "waste", group->waste);
    lk_json_open(json, "files", '[');
    for (size_t n = 0; n < group->count; n++)
        add_file(json, &group->files[n]);
    lk_json_close(json, ']');
}

static void print_json(const lk_copy_group *group)
{
    lk_json *json = lk_json_start();
    lk_json_group(json, group);
    lk_json_finish(json);
}

static void print_table(const lk_copy_group *group)
{
    g_autoptr(lk_columns) table = lk_columns_new("lrrl");
    for (const lk_copy *file = group->files; file < group->files + group->count; file++) {
        g_autofree char *size = g_format_size(file->size);
        g_autofree char *other = file->via ? g_path_get_basename(file->via) : nullptr;
        lk_columns_add(table, "%s%s%s%s", file->relation, other ? " (" : "", other ? other : "",
                       other ? ")" : "");
        lk_columns_add(table, "%dx%d", file->width, file->height);
        lk_columns_add(table, "%s", size);
        lk_columns_add(table, "%s%s", file->name, file->offline ? " (offline)" : "");
    }
    lk_columns_print(table);
    lk_print("%sKeep the first: %s.%s\n\n", lk_style(LK_DIM), group->why, lk_style(LK_PLAIN));
}

static void print_name(const char *name)
{
    g_autofree char *shown = lk_is_terminal() && !lk_common.null ? lk_escape(name) : nullptr;
    lk_print("%s%c", shown ? shown : name, lk_common.null ? '\0' : '\n');
}

/* Read as lines, a name with a newline in it would be two other files' names. */
static bool can_be_listed(const char *name)
{
    if (lk_common.json || lk_common.null || lk_is_terminal() || !strchr(name, '\n'))
        return true;
    lk_complain("left out %s, whose name has a newline; use -0", name);
    return false;
}

static void print_names(const lk_copy_group *group)
{
    for (size_t n = 0; n < group->count; n++)
        if (can_be_listed(group->files[n].name))
            print_name(group->files[n].name);
    print_name("");
}

static void tell_of_gaps(const lk_dupes *dupes)
{
    if (dupes->stale)
        lk_complain("left out %zu file%s gone or changed since indexing; run 'likeness index'",
                    dupes->stale, lk_plural(dupes->stale));
    if (dupes->undescribed)
        lk_complain("%zu image%s had no keypoints, so only exact copies of them were found; run "
                    "'likeness index'",
                    dupes->undescribed, lk_plural(dupes->undescribed));
}

void lk_print_groups(const lk_dupes *dupes)
{
    for (size_t n = 0; n < dupes->count && !lk_output_lost(); n++)
        if (lk_common.json)
            print_json(&dupes->groups[n]);
        else if (lk_is_terminal() && !lk_common.null)
            print_table(&dupes->groups[n]);
        else
            print_names(&dupes->groups[n]);
    tell_of_gaps(dupes);
    g_autofree char *waste = g_format_size(dupes->waste);
    if (dupes->count)
        lk_remark("%zu group%s among %zu files; the copies take %s", dupes->count,
                  lk_plural(dupes->count), dupes->files, waste);
    else
        lk_remark("no duplicates among %zu file%s", dupes->files, lk_plural(dupes->files));
}

static void print_one_spare(const lk_copy *file, const char *keeper)
{
    if (!lk_common.json) {
        print_name(file->name);
        return;
    }
    lk_json *json = lk_json_start();
    lk_json_name(json, "name", file->name);
    lk_json_name(json, "keep", file->via ? file->via : keeper);
    lk_json_count(json, "bytes", file->size);
    lk_json_finish(json);
}

void lk_print_spare(const lk_dupes *dupes)
{
    size_t count = 0;
    uint64_t bytes = 0;
    for (const lk_copy_group *group = dupes->groups; group < dupes->groups + dupes->count; group++)
        for (const lk_copy *file = group->files; file < group->files + group->count; file++)
            if (file->spare && can_be_listed(file->name)) {
                print_one_spare(file, group->files->name);
                count++;
                bytes += file->size;
            }
    tell_of_gaps(dupes);
    g_autofree char *size = g_format_size(bytes);
    lk_remark("%zu spare file%s, %s", count, lk_plural(count), size);
}
