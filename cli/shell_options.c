#include "shell_options.h"

#include "output.h"

#include <math.h>

lk_shell_settings lk_shell_given = {NAN, NAN, NAN};

static const double *if_given(const double *setting)
{
    return isnan(*setting) ? NULL : setting;
}

bool lk_take_shell_options(lk_search_options *search, lk_error *error)
{
    search->c_same = if_given(&lk_shell_given.c_same);
    search->c_diff = if_given(&lk_shell_given.c_diff);
    search->reach = if_given(&lk_shell_given.reach);
    return !(search->c_same || search->c_diff || search->reach) ||
           (search->route && strcasestr(search->route, "shell")) ||
           lk_refuse(error, "--c-same, --c-diff and --reach need --via shell");
}
