/* A picture's paragraphs are those in the smallest element that holds both it and any. So in a list
 * of cards each picture gets its own card's text, though the last card's may stand closer in the
 * file. No paragraph is taken from beyond a heading, and each counts less for every picture and
 * paragraph in between. */
#include "text/page.h"

#include "text/outline.h"

enum {
    REACH = 48,        /* parts looked at on each side of a picture */
    FARTHEST = 2,      /* the greatest distance of a paragraph */
    MOST_BYTES = 1000, /* kept of one passage */
};

typedef struct {
    const lk_page_visitor *visitor;
    const lk_outline *outline;
    const lk_part *first, *end;
} page;

/* A run of text, as seen from a picture. */
typedef struct {
    const lk_part *part;
    unsigned depth; /* of the deepest element that holds both */
    unsigned distance;
} neighbour;

/* Of a long text, keeps the start or the end. */
static void add(GArray *passages, lk_source source, const char *text, size_t size, bool from_end,
                unsigned distance)
{
    size_t kept = MIN(size, MOST_BYTES);
    g_autofree char *part = g_utf8_make_valid(text + (from_end ? size - kept : 0), (gssize)kept);
    lk_passage *passage = lk_passages_add(passages, source, part);
    if (passage)
        passage->distance = distance;
}

static void add_text(GArray *passages, lk_source source, const char *text)
{
    add(passages, source, text, strnlen(text, MOST_BYTES), false, 0);
}

static void add_neighbour(GArray *passages, const lk_part *picture, const neighbour *n)
{
    if (n->part)
        add(passages, n->part->source, n->part->text->str, n->part->text->len,
            n->part->source == LK_FROM_PARAGRAPH && n->part < picture, n->distance);
}

static bool shows_picture(const lk_part *part)
{
    return part->element && part->element->v.element.tag == GUMBO_TAG_IMG;
}

/* Adds the runs of text on one side of a picture, as far as a heading and with it. */
static size_t look(const page *p, const lk_part *picture, int way, neighbour *out)
{
    neighbour at = {picture, G_MAXUINT, 0};
    size_t count = 0;
    for (int n = 0; n < REACH && at.part != (way < 0 ? p->first : p->end - 1); n++) {
        at.depth = MIN(at.depth, at.part[way > 0].shared_depth);
        at.part += way;
        bool own_link = picture->link && at.part->link == picture->link;
        if (at.part->text && (!own_link || at.part->source != LK_FROM_PARAGRAPH))
            out[count++] = at;
        if (at.part->text && at.part->source == LK_FROM_HEADING)
            break;
        at.distance += at.part->text ? at.part->source == LK_FROM_PARAGRAPH && !own_link
                                     : shows_picture(at.part) && !own_link;
    }
    return count;
}

/* `heading` is the last before the picture. One after it is its own if they share more, as in a
 * card, and then so is the text under that. */
static void add_surroundings(GArray *passages, const page *p, const lk_part *picture,
                             neighbour heading)
{
    neighbour near[3 * REACH];
    size_t count = look(p, picture, -1, near), before = count;
    count += look(p, picture, +1, near + count);
    neighbour last = count > before ? near[count - 1] : (neighbour){};
    if (last.part && last.part->source == LK_FROM_HEADING && !last.distance &&
        last.depth > heading.depth) {
        heading = last;
        size_t first = count;
        count += look(p, last.part, +1, near + count);
        for (size_t i = first; i < count; i++)
            near[i].depth = MIN(near[i].depth, last.depth);
    }
    add_neighbour(passages, picture, &heading);

    unsigned deepest = heading.depth;
    for (size_t i = 0; i < count; i++)
        if (near[i].part->source == LK_FROM_PARAGRAPH)
            deepest = MAX(deepest, near[i].depth);
    for (neighbour *n = near; n < near + count; n++) {
        if (n->part->source == LK_FROM_FIGURE && n->part->figure == picture->figure &&
            (picture->figure || !n->distance))
            add_neighbour(passages, picture, &(neighbour){.part = n->part});
        if (n->part->source == LK_FROM_PARAGRAPH && n->depth == deepest && n->distance <= FARTHEST)
            add_neighbour(passages, picture, n);
    }
}

/* The img that stands for a source element, or else the part itself. */
static const lk_part *shown_by(const page *p, const lk_part *part)
{
    if (part->element->v.element.tag != GUMBO_TAG_SOURCE)
        return part;
    for (const lk_part *next = part; next < p->end && next < part + REACH; next++)
        if (shows_picture(next) && next->element->parent == part->element->parent)
            return next;
    return part;
}

static GArray *passages_of(const page *p, const lk_part *picture, neighbour heading)
{
    GArray *passages = lk_passages_new();
    add_text(passages, LK_FROM_ALT, lk_attribute(picture->element, "alt"));
    add_text(passages, LK_FROM_TOOLTIP, lk_attribute(picture->element, "title"));
    if (picture->link && picture->link != picture->element)
        add_text(passages, LK_FROM_TOOLTIP, lk_attribute(picture->link, "title"));
    const GString *link_text = g_hash_table_lookup(p->outline->link_texts, picture->link);
    add_text(passages, LK_FROM_LINK, link_text ? link_text->str : "");
    add_surroundings(passages, p, picture, heading);
    add_text(passages, LK_FROM_PAGE, p->outline->title->str);
    return passages;
}

static void announce(const page *p, const char *address, const GArray *passages)
{
    if (*address && g_ascii_strncasecmp(address, "data:", 5) != 0)
        p->visitor->found(address, p->outline->base ? p->outline->base : "", passages,
                          p->visitor->context);
}

/* "small.jpg 480w, large.jpg 2x" */
static void announce_set(const page *p, const char *set, const GArray *passages)
{
    while (*(set += strspn(set, ", \t\r\n"))) {
        size_t length = strcspn(set, " \t\r\n");
        bool bare = set[length - 1] == ',';
        g_autofree char *address = g_strndup(set, length - bare);
        announce(p, address, passages);
        set = bare ? set + length : strchrnul(set + length, ',');
    }
}

/* A thumbnail lends its words to the picture that it links to. */
static void visit(const page *p, const lk_part *part, neighbour heading)
{
    const char *target = lk_attribute(part->link, "href");
    bool links_picture = p->visitor->is_picture(target);
    if (part->element == part->link && !links_picture)
        return;
    g_autoptr(GArray) passages = passages_of(p, shown_by(p, part), heading);
    announce(p, links_picture ? target : "", passages);
    announce(p, lk_attribute(part->element, "src"), passages);
    announce(p, lk_attribute(part->element, "data-src"), passages);
    announce_set(p, lk_attribute(part->element, "srcset"), passages);
    announce_set(p, lk_attribute(part->element, "data-srcset"), passages);
}

bool lk_read_page(const char *bytes, size_t size, const lk_page_visitor *visitor, lk_error *error)
{
    g_autoptr(lk_html) html = lk_html_parse(bytes, size, error);
    if (!html)
        return false;
    g_auto(lk_outline) outline = lk_outline_of(html);
    if (!outline.parts->len)
        return true;
    const lk_part *parts = (const void *)outline.parts->data;
    page p = {visitor, &outline, parts, parts + outline.parts->len};
    neighbour heading = {};
    for (const lk_part *part = p.first; part < p.end; part++) {
        heading.depth = MIN(heading.depth, part->shared_depth);
        if (part->element)
            visit(&p, part, heading);
        else if (part->source == LK_FROM_HEADING)
            heading = (neighbour){part, G_MAXUINT, 0};
        else if (part->source == LK_FROM_PARAGRAPH)
            heading.distance = MIN(heading.distance + 1, FARTHEST);
    }
    return true;
}
