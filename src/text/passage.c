/* As in BM25F, a word's weight is its source's, divided by the length of its passage relative to
 * the usual one:
 *
 *     weight / (1 - b + b * length / usual) / (1 + distance)
 *
 * The usual length is a constant, so that a picture's words weigh the same in any collection. */
#include "text/passage.h"

#include "text/unicode.h"

constexpr double LENGTH_EFFECT = 0.25; /* b */
#define USUAL_LENGTH 20

static const struct {
    const char *name;
    double weight;
} sources[LK_SOURCES] = {
    [LK_FROM_TITLE] = {"title", 2},           [LK_FROM_CAPTION] = {"caption", 1.4},
    [LK_FROM_KEYWORD] = {"keyword", 1.4},     [LK_FROM_COMMENT] = {"comment", 1},
    [LK_FROM_AUTHOR] = {"author", 0.5},       [LK_FROM_PLACE] = {"place", 1},
    [LK_FROM_NOTE] = {"note", 1.4},           [LK_FROM_NAME] = {"file name", 1.4},
    [LK_FROM_FOLDER] = {"folder", 0.7},       [LK_FROM_TAG] = {"tag", 1.4},
    [LK_FROM_ALT] = {"alt text", 1},          [LK_FROM_TOOLTIP] = {"tooltip", 1},
    [LK_FROM_FIGURE] = {"figure caption", 1}, [LK_FROM_LINK] = {"link text", 1},
    [LK_FROM_HEADING] = {"heading", 0.84},    [LK_FROM_PARAGRAPH] = {"paragraph", 0.84},
    [LK_FROM_PAGE] = {"page title", 0.2},     [LK_FROM_ADDRESS] = {"address", 0.2},
    [LK_FROM_ALBUM] = {"album", 1},
};

static void clear_passage(void *data)
{
    lk_passage *passage = data;
    g_free(passage->text);
    g_free(passage->origin);
}

GArray *lk_passages_new(void)
{
    GArray *passages = g_array_new(FALSE, FALSE, sizeof(lk_passage));
    g_array_set_clear_func(passages, clear_passage);
    return passages;
}

lk_passage *lk_passages_add(GArray *passages, lk_source source, const char *text)
{
    g_autofree char *copy = lk_squeeze(g_strdup(text));
    if (!*copy || source >= LK_SOURCES)
        return nullptr;
    lk_passage passage = {.source = source, .voices = 1, .text = g_steal_pointer(&copy)};
    g_array_append_val(passages, passage);
    return lk_passage_at(passages, passages->len - 1);
}

const char *lk_source_name(lk_source source)
{
    return sources[source].name;
}

double lk_passage_weight(const lk_passage *passage, size_t length)
{
    double relative_length = (double)length / USUAL_LENGTH;
    return sources[passage->source].weight / (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_length) /
           (1.0 + passage->distance);
}
