/* What standard output is connected to. */
#pragma once

#define LK_PLAIN "\033[0m"
#define LK_BOLD "\033[1m"
#define LK_DIM "\033[2m"

typedef struct {
    int columns, rows;
    int cell_width, cell_height; /* in pixels */
} lk_screen;

bool lk_is_terminal(void);

/* A terminal that takes escape sequences, and one on which the user allows colour too. */
bool lk_terminal_is_capable(void);
bool lk_terminal_has_colour(void);

/* `style` where there is colour, else "". */
const char *lk_style(const char *style);

/* What the terminal does not tell is taken to be 80 by 24 cells of 8 by 16 pixels. */
lk_screen lk_terminal_size(void);

/* An environment variable, or "" when it is not set. */
const char *lk_variable(const char *name);
