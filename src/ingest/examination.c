#include "ingest/examination.h"

#include "media/preview.h"

#include <math.h>

typedef struct {
    lk_examination *e;
    lk_spool *spool;
    bool *described; /* for each ingredient: whether it has had something to say */
} session;

bool lk_survey_takes(const lk_survey *survey, unsigned kinds, lk_error *error)
{
    return survey->kinds & kinds || lk_fail(error, LK_ERROR_FOREIGN, "its kind is left out");
}

static bool may_go_on(void *context, lk_error *error)
{
    const lk_examination *e = ((session *)context)->e;
    return e->may_go_on(e->context, error);
}

/* Takes over `bytes`, which is NULL after a failure. */
static bool keep(session *s, int slot, float seconds, GBytes *bytes, lk_error *error)
{
    g_autoptr(GBytes) owned = bytes;
    s->e->fatal = !owned || !lk_spool_add(s->spool, slot, seconds, owned, error);
    return !s->e->fatal;
}

/* The ingredient, if it is to be made for this kind. */
static const lk_ingredient *due(const lk_examination *e, guint n, lk_kind kind)
{
    const lk_ingredient *it = &g_array_index(e->survey->recipe->ingredients, lk_ingredient, n);
    return e->needed[n] && it->method->kind == lk_kind_of(kind)->medium ? it : nullptr;
}

static bool take(void *context, const lk_part *part, lk_error *error)
{
    session *s = context;
    const lk_examination *e = s->e;
    bool timed = !isnan(part->seconds);
    if (!lk_survey_takes(e->survey, lk_kind_bit(part->kind), error) ||
        (timed && part->image &&
         !keep(s, LK_SLOT_FRAME, part->seconds, lk_preview_encode(part->image, error), error)))
        return false;
    lk_canvas_set_part(e->canvas, part);
    for (guint n = 0; n < e->survey->recipe->ingredients->len; n++) {
        const lk_ingredient *ingredient = due(e, n, part->kind);
        if (!ingredient)
            continue;
        GBytes *made = lk_ingredient_make(*ingredient, e->canvas, error);
        if (made && !g_bytes_get_size(made))
            g_bytes_unref(made);
        else if (!(s->described[n] = keep(s, (int)n, part->seconds, made, error)))
            return false;
    }
    return true;
}

/* One empty descriptor records that a method has seen the item and had nothing to say. */
static bool mark_silent(session *s, lk_kind kind, lk_error *error)
{
    for (guint n = 0; n < s->e->survey->recipe->ingredients->len; n++)
        if (due(s->e, n, kind) && !s->described[n] &&
            !keep(s, (int)n, NAN, g_bytes_new(nullptr, 0), error))
            return false;
    return true;
}

bool lk_examine(lk_examination *e, lk_finding *finding, lk_error *error)
{
    g_autoptr(lk_spool) spool = lk_spool_new(e->directory);
    g_autofree bool *described = g_new0(bool, e->survey->recipe->ingredients->len);
    session s = {e, spool, described};
    g_auto(lk_facts) facts = {};
    if (!lk_reader_read(e->reader, &(lk_sink){take, may_go_on, &s, e->threads}, &facts, error))
        return false;
    const lk_format_facts *format = lk_format_info(facts.format);
    if (!mark_silent(&s, format->kind, error) ||
        !(finding->preview = lk_preview_encode(facts.preview, error)))
        return false;
    finding->item.kind = format->kind;
    finding->item.format = format->name;
    finding->item.width = facts.width;
    finding->item.height = facts.height;
    finding->item.sequence = facts.sequence;
    finding->item.duration = facts.duration;
    finding->reason = g_steal_pointer(&facts.warning);
    finding->labels = g_steal_pointer(&facts.labels);
    finding->parts = g_steal_pointer(&spool);
    return true;
}
