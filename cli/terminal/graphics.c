/* A terminal is recognised by the variables it sets. Asking it would mean waiting for an answer
 * that may never come, and swallowing what the user has typed ahead. */
#include "terminal/graphics.h"

#include "output.h"
#include "terminal/terminal.h"

static const lk_graphics *const kinds[] = {
    &lk_kitty_graphics,
    &lk_iterm_graphics,
    &lk_sixel_graphics,
    &lk_block_graphics,
};

/* The first whose variable starts with its prefix wins. A multiplexer inherits the variables of the
 * terminal around it but does not pass pictures on, so those come first. */
static const struct {
    const char *variable, *prefix;
    const lk_graphics *graphics;
} signs[] = {
    {"TMUX", "/", nullptr},
    {"TERM", "tmux", nullptr},
    {"TERM", "screen", nullptr},
    {"ZELLIJ", "0", nullptr},
    {"TERM", "xterm-kitty", &lk_kitty_graphics},
    {"TERM", "xterm-ghostty", &lk_kitty_graphics},
    {"TERM", "foot", &lk_sixel_graphics},
    {"TERM", "mlterm", &lk_sixel_graphics},
    {"TERM", "contour", &lk_sixel_graphics},
    {"TERM_PROGRAM", "iTerm.app", &lk_iterm_graphics},
    {"TERM_PROGRAM", "WezTerm", &lk_iterm_graphics},
    {"TERM_PROGRAM", "mintty", &lk_iterm_graphics},
    {"LC_TERMINAL", "iTerm2", &lk_iterm_graphics},
};

static const lk_graphics *native_graphics(void)
{
    for (size_t n = 0; n < G_N_ELEMENTS(signs); n++)
        if (g_str_has_prefix(lk_variable(signs[n].variable), signs[n].prefix))
            return signs[n].graphics;
    return nullptr;
}

static const lk_graphics *detect(void)
{
    if (!lk_terminal_has_colour())
        return nullptr;
    const lk_graphics *native = native_graphics();
    const char *depth = lk_variable("COLORTERM");
    if (!native && (g_str_equal(depth, "truecolor") || g_str_equal(depth, "24bit")))
        return &lk_block_graphics;
    return native;
}

bool lk_choose_graphics(const char *name, const lk_graphics **graphics, lk_error *error)
{
    bool automatic = g_str_equal(name, "auto");
    *graphics = automatic ? detect() : nullptr;
    if (automatic || g_str_equal(name, "none"))
        return true;
    g_autoptr(GString) valid = g_string_new("auto");
    for (size_t n = 0; n < G_N_ELEMENTS(kinds); n++) {
        if (g_str_equal(kinds[n]->name, name))
            *graphics = kinds[n];
        g_string_append_printf(valid, ", %s", kinds[n]->name);
    }
    return *graphics ||
           lk_refuse(error, "there are no '%s' thumbnails; choose from %s, none", name, valid->str);
}
