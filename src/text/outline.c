#include "text/outline.h"

/* What an element passes on to those inside it. */
typedef struct {
    const GumboNode *node, *link, *figure;
    lk_source source;
    unsigned next_child;
} frame;

typedef struct {
    lk_outline outline;
    GArray *stack;
    GString *run;        /* the text that more may be added to, or NULL */
    unsigned shallowest; /* the least depth since the last part */
} walk;

const char *lk_attribute(const GumboNode *element, const char *name)
{
    const GumboAttribute *attribute =
        element ? gumbo_get_attribute(&element->v.element.attributes, name) : nullptr;
    return attribute ? attribute->value : "";
}

static bool is_among(GumboTag tag, const GumboTag *tags)
{
    while (*tags != GUMBO_TAG_LAST && *tags != tag)
        tags++;
    return *tags == tag;
}

static bool is_inline(GumboTag tag)
{
    static const GumboTag tags[] = {
        GUMBO_TAG_A,    GUMBO_TAG_ABBR, GUMBO_TAG_B,     GUMBO_TAG_BIG,  GUMBO_TAG_BR,
        GUMBO_TAG_CITE, GUMBO_TAG_CODE, GUMBO_TAG_EM,    GUMBO_TAG_FONT, GUMBO_TAG_I,
        GUMBO_TAG_MARK, GUMBO_TAG_Q,    GUMBO_TAG_SMALL, GUMBO_TAG_SPAN, GUMBO_TAG_STRONG,
        GUMBO_TAG_SUB,  GUMBO_TAG_SUP,  GUMBO_TAG_TIME,  GUMBO_TAG_U,    GUMBO_TAG_WBR,
        GUMBO_TAG_LAST,
    };
    return is_among(tag, tags);
}

/* Whether the text inside is no part of what the page says. */
static bool is_mute(GumboTag tag)
{
    static const GumboTag tags[] = {
        GUMBO_TAG_BUTTON, GUMBO_TAG_IFRAME, GUMBO_TAG_NAV,      GUMBO_TAG_SCRIPT, GUMBO_TAG_SELECT,
        GUMBO_TAG_STYLE,  GUMBO_TAG_SVG,    GUMBO_TAG_TEXTAREA, GUMBO_TAG_LAST,
    };
    return is_among(tag, tags);
}

static void add_part(walk *w, const frame *in, lk_part part)
{
    part.source = in->source;
    part.link = in->link;
    part.figure = in->figure;
    part.shared_depth = w->shallowest;
    g_array_append_val(w->outline.parts, part);
    w->shallowest = w->stack->len;
}

static void add_text(walk *w, const frame *in, const char *text, bool blank)
{
    if (in->source == LK_SOURCES)
        return;
    if (in->source == LK_FROM_PAGE) {
        g_string_append(w->outline.title, text);
        return;
    }
    if (in->link)
        g_string_append(g_hash_table_lookup(w->outline.link_texts, in->link), text);
    if (!w->run && !blank) {
        w->run = g_string_new(nullptr);
        add_part(w, in, (lk_part){.text = w->run});
    }
    if (w->run) {
        g_string_append(w->run, text);
        w->shallowest = w->stack->len;
    }
}

static lk_source source_within(GumboTag tag, lk_source outside)
{
    if (outside == LK_SOURCES || is_mute(tag))
        return LK_SOURCES;
    if (tag == GUMBO_TAG_FIGCAPTION || outside == LK_FROM_FIGURE)
        return LK_FROM_FIGURE;
    if (tag >= GUMBO_TAG_H1 && tag <= GUMBO_TAG_H6)
        return LK_FROM_HEADING;
    return tag == GUMBO_TAG_TITLE ? LK_FROM_PAGE : outside;
}

static void enter(walk *w, frame in, const GumboNode *node)
{
    GumboTag tag = node->v.element.tag;
    if (!is_inline(tag) || tag == GUMBO_TAG_BR)
        add_text(w, &in, " ", true);
    if (!is_inline(tag))
        w->run = nullptr;
    if (tag == GUMBO_TAG_A) {
        in.link = node;
        g_hash_table_insert(w->outline.link_texts, (void *)node, g_string_new(nullptr));
    }
    if (tag == GUMBO_TAG_BASE && !w->outline.base)
        w->outline.base = lk_attribute(node, "href");
    if (tag == GUMBO_TAG_IMG || tag == GUMBO_TAG_SOURCE || tag == GUMBO_TAG_A)
        add_part(w, &in, (lk_part){.element = node});

    frame inside = {node, in.link, tag == GUMBO_TAG_FIGURE ? node : in.figure,
                    source_within(tag, in.source), 0};
    g_array_append_val(w->stack, inside);
}

static void step(walk *w)
{
    frame *top = &g_array_index(w->stack, frame, w->stack->len - 1);
    const GumboElement *element = &top->node->v.element;
    if (top->next_child == element->children.length) {
        w->run = is_inline(element->tag) ? w->run : nullptr;
        g_array_set_size(w->stack, w->stack->len - 1);
        w->shallowest = MIN(w->shallowest, w->stack->len);
        return;
    }
    const GumboNode *child = element->children.data[top->next_child++];
    if (child->type == GUMBO_NODE_ELEMENT)
        enter(w, *top, child);
    else if (child->type == GUMBO_NODE_TEXT || child->type == GUMBO_NODE_WHITESPACE)
        add_text(w, top, child->v.text.text, child->type == GUMBO_NODE_WHITESPACE);
}

static void free_text(void *text)
{
    if (text)
        g_string_free(text, TRUE);
}

static void clear_part(void *part)
{
    free_text(((lk_part *)part)->text);
}

lk_outline lk_outline_of(const lk_html *html)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(frame));
    walk w = {.outline = {g_array_new(FALSE, FALSE, sizeof(lk_part)), g_string_new(nullptr),
                          g_hash_table_new_full(nullptr, nullptr, nullptr, free_text), nullptr},
              .stack = stack};
    g_array_set_clear_func(w.outline.parts, clear_part);
    enter(&w, (frame){.source = LK_FROM_PARAGRAPH}, lk_html_root(html));
    while (stack->len)
        step(&w);
    return w.outline;
}

void lk_outline_clear(lk_outline *outline)
{
    g_array_unref(outline->parts);
    g_string_free(outline->title, TRUE);
    g_hash_table_unref(outline->link_texts);
}
