#include "api/query.h"

#include "clues.h"
#include "output.h"

static const struct {
    const char *parameter;
    lk_clue_kind kind;
    bool is_picture;
    double weight;
} sources[] = {
    {"like", LK_CLUE_EXAMPLE, true, 1},  {"unlike", LK_CLUE_EXAMPLE, true, LK_UNLIKE_WEIGHT},
    {"text", LK_CLUE_TEXT, false, 1},    {"color", LK_CLUE_COLOR, false, 1},
    {"sketch", LK_CLUE_SKETCH, true, 1},
};

void lk_clue_list_clear(lk_clue_list *list)
{
    for (size_t n = 0; n < list->count; n++) {
        g_free(list->texts[n]);
        g_bytes_unref(list->uploads[n]);
    }
}

static bool find_picture(lk_request *request, lk_clue_list *list, size_t n, const char *id)
{
    lk_clue *clue = &list->clues[n];
    clue->text = *id == 'u' ? id : nullptr;
    if (!clue->text)
        return lk_parse_item(request, id, &clue->item);
    list->uploads[n] = lk_uploads_find(&request->server->uploads, id);
    if (!list->uploads[n])
        return lk_fail(&request->error, LK_ERROR_NOT_FOUND,
                       "the upload %s is no longer kept; add the picture again", id);
    clue->bytes = g_bytes_get_data(list->uploads[n], &clue->size);
    return true;
}

/* Reads "ID" or "ID@BOX". */
static bool read_picture(lk_request *request, lk_clue_list *list, size_t n)
{
    char *box = strchr(list->texts[n], '@');
    if (box) {
        *box++ = '\0';
        list->clues[n].box = &list->boxes[n];
    }
    if (box && !lk_read_box(box, &list->boxes[n]))
        return lk_refuse(&request->error,
                         "a box is X,Y,WIDTH,HEIGHT in pixels, as in 17@120,80,300,200, not '%s'",
                         box);
    return find_picture(request, list, n, list->texts[n]);
}

static bool add_clue(lk_request *request, lk_clue_list *list, size_t source, const char *typed)
{
    if (list->count == LK_MOST_CLUES)
        return lk_refuse(&request->error, "a search has at most %d clues", LK_MOST_CLUES);
    size_t n = list->count++;
    lk_clue *clue = &list->clues[n];
    *clue = (lk_clue){.kind = sources[source].kind, .weight = sources[source].weight};
    clue->text = list->texts[n] =
        lk_weigh_clue(sources[source].parameter, typed, clue, &request->error);
    return clue->text && (!sources[source].is_picture || read_picture(request, list, n));
}

bool lk_read_query(lk_request *request, lk_clue_list *list)
{
    for (size_t source = 0; source < G_N_ELEMENTS(sources); source++)
        for (guint n = 0; n < request->parameters->len; n++) {
            const lk_pair *pair = lk_pair_at(request, n);
            if (*pair->value && g_str_equal(pair->name, sources[source].parameter) &&
                !add_clue(request, list, source, pair->value))
                return false;
        }
    return list->count || lk_refuse(&request->error, "give a clue, as in like=17");
}

bool lk_read_subject(lk_request *request, lk_clue_list *list)
{
    return find_picture(request, list, list->count++, request->subject);
}
