#include "terminal/progress_bar.h"

#include "command.h"
#include "terminal/terminal.h"
#include "terminal/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#define ERASE_TO_END "\033[K"

constexpr double REDRAW_SECONDS = 0.1;
constexpr double SETTLING_SECONDS = 0.3; /* a rate over less time is noise */

enum {
    TEXT_CELLS = 56, /* kept for the stage and the figures, so that the bar's length is steady */
    LONGEST_BAR = 40,
    MINUTE = 60,
    HOUR = 60 * MINUTE,
};

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

lk_progress_bar lk_progress_bar_start(void)
{
    return (lk_progress_bar){
        .enabled = !lk_common.quiet && lk_terminal_is_capable() && isatty(STDERR_FILENO),
        .drawn_at = now(),
    };
}

static void append_time_left(GString *line, uint64_t seconds)
{
    if (seconds >= HOUR)
        g_string_append_printf(line, "  %" PRIu64 " h %d min left", seconds / HOUR,
                               (int)(seconds % HOUR / MINUTE));
    else
        g_string_append_printf(line, "  %d:%02d left", (int)(seconds / MINUTE),
                               (int)(seconds % MINUTE));
}

static void append_figures(GString *line, const lk_progress_bar *bar, const lk_progress *progress)
{
    g_string_append_printf(line, " %" PRIu64, progress->done);
    if (progress->total)
        g_string_append_printf(line, "/%" PRIu64, progress->total);
    double elapsed = bar->drawn_at - bar->stage_began;
    if (elapsed < SETTLING_SECONDS || progress->done <= bar->done_at_first)
        return;
    double rate = (double)(progress->done - bar->done_at_first) / elapsed;
    g_string_append_printf(line, "  %.*f/s", rate < 10 ? 1 : 0, rate);
    if (progress->total > progress->done)
        append_time_left(line, (uint64_t)ceil((double)(progress->total - progress->done) / rate));
}

static void draw(const lk_progress_bar *bar, const lk_progress *progress)
{
    int columns = lk_terminal_size().columns;
    int length = progress->total ? MIN(columns - TEXT_CELLS, LONGEST_BAR) : 0;
    g_autoptr(GString) line = g_string_new(progress->stage);
    if (length > 0)
        g_string_append_c(line, ' ');
    for (int n = 0; n < length; n++)
        g_string_append(line, (n + 1) * progress->total <= progress->done * length ? "█" : "░");
    append_figures(line, bar, progress);
    g_autofree char *fitted = lk_shorten(line->str, columns - 1);
    (void)fprintf(stderr, "\r%s" ERASE_TO_END, fitted);
}

void lk_progress_bar_show(lk_progress_bar *bar, const lk_progress *progress)
{
    if (!bar->enabled)
        return;
    double moment = now();
    if (!g_str_equal(bar->stage, progress->stage)) {
        g_strlcpy(bar->stage, progress->stage, sizeof bar->stage);
        bar->stage_began = moment;
        bar->done_at_first = progress->done;
    }
    if (moment - bar->drawn_at < REDRAW_SECONDS)
        return;
    bar->drawn_at = moment;
    bar->visible = true;
    draw(bar, progress);
}

void lk_progress_bar_erase(lk_progress_bar *bar)
{
    if (bar->visible)
        (void)fputs("\r" ERASE_TO_END, stderr);
    bar->visible = false;
}
