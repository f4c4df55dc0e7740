#include "base/choice.h"

#include "base/error.h"

const void *lk_choose(lk_choices choices, const char *noun, const char *name, lk_error *error)
{
    g_autoptr(GString) valid = g_string_new(nullptr);
    for (size_t n = 0; choices(n); n++) {
        if (g_ascii_strcasecmp(choices(n)->name, name) == 0)
            return choices(n);
        g_string_append_printf(valid, "%s%s", n ? ", " : "", choices(n)->name);
    }
    lk_set_error(error, LK_ERROR_USAGE, "there is no %s '%s'; choose from %s", noun, name,
                 valid->str);
    return nullptr;
}
