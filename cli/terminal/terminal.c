#include "terminal/terminal.h"

#include <glib.h>
#include <sys/ioctl.h>
#include <unistd.h>

const char *lk_variable(const char *name)
{
    const char *value = g_getenv(name);
    return value ? value : "";
}

bool lk_is_terminal(void)
{
    return isatty(STDOUT_FILENO);
}

bool lk_terminal_is_capable(void)
{
    return lk_is_terminal() && !g_str_equal(lk_variable("TERM"), "dumb");
}

bool lk_terminal_has_colour(void)
{
    return lk_terminal_is_capable() && !*lk_variable("NO_COLOR");
}

const char *lk_style(const char *style)
{
    return lk_terminal_has_colour() ? style : "";
}

lk_screen lk_terminal_size(void)
{
    lk_screen screen = {.columns = 80, .rows = 24, .cell_width = 8, .cell_height = 16};
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_col || !size.ws_row)
        return screen;
    screen.columns = size.ws_col;
    screen.rows = size.ws_row;
    if (size.ws_xpixel >= size.ws_col && size.ws_ypixel >= size.ws_row) {
        screen.cell_width = size.ws_xpixel / size.ws_col;
        screen.cell_height = size.ws_ypixel / size.ws_row;
    }
    return screen;
}
