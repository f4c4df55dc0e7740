/* Each row of thumbnails is sent as one picture, because terminals disagree on where a picture
 * leaves the cursor and so cannot be trusted to put several side by side. */
#include "terminal/thumbnails.h"

#include "output.h"
#include "terminal/terminal.h"
#include "terminal/text.h"

/* In cells. */
enum {
    TILE_COLUMNS = 24,
    TILE_ROWS = 8,
    PITCH = TILE_COLUMNS + 2,
    STRIP_ROWS = TILE_ROWS + 2, /* with an empty line above and the captions below */
    OTHER_ROWS = 2,             /* the table's heading and the shell's next prompt */
};

typedef struct {
    const lk_graphics *graphics;
    lk_index *index;
    const lk_hit *hits;
    int cell_width, cell_height;
} gallery;

/* Pictures stand on the bottom edge, next to their captions. */
static void paste(lk_canvas *canvas, const lk_image *image, int left)
{
    const uint8_t *from = image->pixels;
    for (int y = canvas->height - image->height; y < canvas->height; y++)
        for (int x = left; x < left + image->width; x++, from += 3)
            canvas->pixels[y * canvas->width + x] =
                (lk_canvas_pixel){from[0], from[1], from[2], UINT8_MAX};
}

static void append_pictures(GString *out, const gallery *view, int first, int count)
{
    lk_canvas canvas = {.columns = (count - 1) * PITCH + TILE_COLUMNS, .rows = TILE_ROWS};
    canvas.width = canvas.columns * view->cell_width;
    canvas.height = canvas.rows * view->cell_height;
    canvas.pixels = g_new0(lk_canvas_pixel, (size_t)canvas.width * canvas.height);
    for (int n = 0; n < count; n++) {
        const lk_hit *hit = &view->hits[first + n];
        lk_image *image = lk_preview_at(view->index, hit->item, hit->seconds,
                                        TILE_COLUMNS * view->cell_width, canvas.height, nullptr);
        if (image)
            paste(&canvas, image, n * PITCH * view->cell_width);
        lk_image_free(image);
    }
    view->graphics->encode(out, &canvas);
    g_free(canvas.pixels);
}

static void append_captions(GString *out, const gallery *view, int first, int count)
{
    int owed = 0;
    for (int n = first; n < first + count; n++) {
        g_autofree char *file = g_path_get_basename(view->hits[n].name);
        g_autofree char *escaped = lk_escape(file);
        g_autofree char *whole = g_strdup_printf("%d %s", n + 1, escaped);
        g_autofree char *caption = lk_shorten(whole, TILE_COLUMNS);
        g_string_append_printf(out, "%*s%s", owed, "", caption);
        owed = PITCH - (int)lk_cell_count(caption);
    }
}

void lk_print_thumbnails(const lk_graphics *graphics, lk_index *index, const lk_results *results)
{
    lk_screen screen = lk_terminal_size();
    gallery view = {
        .graphics = graphics,
        .index = index,
        .hits = results->hits,
        .cell_width = graphics->cell_width ? graphics->cell_width : screen.cell_width,
        .cell_height = graphics->cell_height ? graphics->cell_height : screen.cell_height,
    };
    int hits = (int)results->count, across = screen.columns / PITCH;
    int strips = MAX((screen.rows - OTHER_ROWS - hits) / STRIP_ROWS, 1);
    int shown = MIN(hits, strips * across);
    for (int first = 0; first < shown; first += across) {
        g_autoptr(GString) out = g_string_new("\n");
        int count = MIN(across, shown - first);
        append_pictures(out, &view, first, count);
        g_string_append_c(out, '\n');
        append_captions(out, &view, first, count);
        lk_write(g_string_append_c(out, '\n'));
    }
}
