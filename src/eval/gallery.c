#include "eval/gallery.h"

#include "base/select.h"
#include "eval/html.h"
#include "media/preview.h"
#include "media/reader.h"

#include <math.h>

enum {
    SHOWN = 4, /* of the best, and of the worst */
    THUMBNAIL_SIDE = 144,
};

/* The picture of a query from outside the collection, or NULL. */
static lk_image *read_thumbnail(const lk_clue *clue)
{
    if (!clue->text || (clue->kind != LK_CLUE_EXAMPLE && clue->kind != LK_CLUE_SKETCH))
        return nullptr;
    g_autoptr(lk_reader) reader = lk_reader_new();
    lk_content content;
    lk_picture picture;
    if (!lk_reader_load(reader, clue->text, &content, nullptr) ||
        !lk_reader_decode(reader, &picture, nullptr))
        return nullptr;
    g_autoptr(GBytes) jpeg = lk_preview_encode(picture.image, nullptr);
    return jpeg ? lk_preview_decode(g_bytes_get_data(jpeg, nullptr), g_bytes_get_size(jpeg),
                                    THUMBNAIL_SIDE, THUMBNAIL_SIDE, nullptr)
                : nullptr;
}

static lk_image *stored_thumbnail(const lk_study *study, uint32_t entry)
{
    return lk_preview(study->index, study->roster->items[entry], THUMBNAIL_SIDE, THUMBNAIL_SIDE,
                      nullptr);
}

/* `thumbnail` may be NULL. */
static void append_figure(GString *page, const char *role, const lk_image *thumbnail,
                          const char *name, const char *mark)
{
    g_autoptr(GBytes) jpeg = thumbnail ? lk_preview_encode(thumbnail, nullptr) : nullptr;
    g_autofree char *base = g_path_get_basename(name);
    g_autofree char *caption = g_strconcat(mark, " ", base, nullptr);
    g_string_append_printf(page, "<figure class=\"%s\" title=\"", role);
    lk_html_text(page, name);
    g_string_append(page, "\">");
    if (jpeg)
        lk_html_image(page, "image/jpeg", g_bytes_get_data(jpeg, nullptr), g_bytes_get_size(jpeg),
                      base);
    lk_html_element(page, "figcaption", caption);
    g_string_append(page, "</figure>");
}

static void append_strip(GString *page, const lk_study *study, const lk_record *record, size_t n)
{
    const lk_question *question = study->truth->questions->pdata[n];
    const lk_glimpse *glimpse = &record->glimpses[n];
    g_autoptr(lk_image) query = question->entry != LK_NO_ENTRY
                                    ? stored_thumbnail(study, question->entry)
                                    : read_thumbnail(&g_array_index(question->clues, lk_clue, 0));
    char score[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(score, sizeof score, "%.3f", record->average_precisions[n]);
    g_autofree char *mark = g_strconcat("AP ", score, ":", nullptr);
    g_string_append(page, "<div class=\"strip\">");
    append_figure(page, "query", query, question->name, mark);
    for (size_t i = 0; i < glimpse->count; i++) {
        g_autoptr(lk_image) result = stored_thumbnail(study, glimpse->entries[i]);
        append_figure(page, glimpse->relevant[i] ? "right" : "wrong", result,
                      study->roster->names[glimpse->entries[i]], glimpse->relevant[i] ? "✓" : "✗");
    }
    g_string_append(page, "</div>\n");
}

/* The questions whose average precision, times `sign`, is least. */
static void append_extremes(GString *page, const lk_study *study, const lk_record *record,
                            float sign, const char *title)
{
    size_t count = study->truth->questions->len;
    g_autofree float *values = g_new(float, count);
    for (size_t n = 0; n < count; n++)
        values[n] = sign * (float)record->average_precisions[n];
    lk_pick picks[SHOWN];
    size_t shown = lk_select_least(values, count, MIN(SHOWN, (count + 1) / 2), INFINITY, picks);
    lk_html_element(page, "h3", title);
    for (size_t n = 0; n < shown; n++)
        append_strip(page, study, record, picks[n].row);
}

void lk_append_gallery(GString *page, const lk_study *study, const lk_record *record)
{
    append_extremes(page, study, record, -1, "Best queries");
    append_extremes(page, study, record, 1, "Worst queries");
}
