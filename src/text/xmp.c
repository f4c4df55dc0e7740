/* XMP is RDF in XML. A property is an attribute, or an element whose text, or whose items' texts,
 * are its values. Expat opens no file and no connection, and a packet with a DOCTYPE is dropped,
 * so no entity is ever declared. */
#include "text/labels.h"
#include "text/unicode.h"

#include <expat.h>

/* Expat gives a name as its namespace, a space, and its local part. */
#define RDF "http://www.w3.org/1999/02/22-rdf-syntax-ns# "
#define DC "http://purl.org/dc/elements/1.1/ "
#define ADOBE(space) "http://ns.adobe.com/" space "/1.0/ "
#define CORE "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/ "
#define EXTENSION "http://iptc.org/std/Iptc4xmpExt/2008-02-29/ "

enum {
    NO_FIELD = -1,
    DEEPEST = 64,
};

static const struct {
    const char *name;
    int field;
} properties[] = {
    {DC "title", LK_FROM_TITLE},
    {DC "description", LK_FROM_CAPTION},
    {DC "subject", LK_FROM_KEYWORD},
    {DC "creator", LK_FROM_AUTHOR},
    {ADOBE("photoshop") "Headline", LK_FROM_TITLE},
    {ADOBE("photoshop") "SupplementalCategories", LK_FROM_KEYWORD},
    {ADOBE("photoshop") "City", LK_FROM_PLACE},
    {ADOBE("photoshop") "State", LK_FROM_PLACE},
    {ADOBE("photoshop") "Country", LK_FROM_PLACE},
    {ADOBE("photoshop") "DateCreated", LK_FIELD_DATE + LK_DATE_CREATED},
    {ADOBE("xap") "CreateDate", LK_FIELD_DATE + LK_DATE_DIGITISED},
    {ADOBE("xap") "Rating", LK_FIELD_RATING},
    {ADOBE("exif") "DateTimeOriginal", LK_FIELD_DATE + LK_DATE_ORIGINAL},
    {ADOBE("exif") "UserComment", LK_FROM_COMMENT},
    {ADOBE("tiff") "ImageDescription", LK_FROM_CAPTION},
    {ADOBE("tiff") "Make", LK_FIELD_MAKE},
    {ADOBE("tiff") "Model", LK_FIELD_MODEL},
    {ADOBE("lightroom") "hierarchicalSubject", LK_FIELD_BRANCH},
    {"http://ns.adobe.com/pdf/1.3/ Keywords", LK_FIELD_KEYWORDS},
    {CORE "Location", LK_FROM_PLACE},
    {CORE "AltTextAccessibility", LK_FROM_CAPTION},
    {EXTENSION "Event", LK_FROM_KEYWORD},
    {EXTENSION "PersonInImage", LK_FROM_KEYWORD},
    /* The names of faces. */
    {"http://www.metadataworkinggroup.com/schemas/regions/ Name", LK_FROM_KEYWORD},
    {"http://ns.microsoft.com/photo/1.2/t/Region# PersonDisplayName", LK_FROM_KEYWORD},
};

typedef struct {
    XML_Parser parser;
    lk_labels *labels;
    GString *text;
    int fields[DEEPEST + 1]; /* of each open element */
    int depth;
} reading;

static int field_of(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++)
        if (g_str_equal(name, properties[i].name))
            return properties[i].field;
    return NO_FIELD;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    reading *r = context;
    for (; *attributes; attributes += 2)
        if (field_of(attributes[0]) != NO_FIELD)
            lk_labels_set(r->labels, field_of(attributes[0]), attributes[1]);
    g_string_truncate(r->text, 0);
    if (r->depth == DEEPEST) {
        XML_StopParser(r->parser, XML_FALSE);
        return;
    }
    r->fields[r->depth + 1] = g_str_has_prefix(name, RDF) ? r->fields[r->depth] : field_of(name);
    r->depth++;
}

static void on_text(void *context, const char *text, int length)
{
    reading *r = context;
    if (r->fields[r->depth] != NO_FIELD)
        g_string_append_len(r->text, text, length);
}

static void on_end(void *context, [[maybe_unused]] const char *name)
{
    reading *r = context;
    if (r->text->len)
        lk_labels_set(r->labels, r->fields[r->depth], r->text->str);
    g_string_truncate(r->text, 0);
    r->depth--;
}

static void on_doctype(void *context, [[maybe_unused]] const char *name,
                       [[maybe_unused]] const char *system, [[maybe_unused]] const char *public,
                       [[maybe_unused]] int has_subset)
{
    XML_StopParser(((reading *)context)->parser, XML_FALSE);
}

/* What was read before a flaw in the XML is kept. */
void lk_read_xmp(lk_labels *labels, lk_span packet)
{
    g_autofree char *bytes = lk_labels_load(labels, packet);
    if (!bytes)
        return;
    g_autofree char *xml = lk_decode(bytes, packet.size, nullptr);
    const char *start = strchrnul(xml, '<');
    g_autoptr(GString) text = g_string_new(nullptr);
    reading r = {XML_ParserCreateNS("UTF-8", ' '), labels, text, {NO_FIELD}, 0};
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, on_start, on_end);
    XML_SetCharacterDataHandler(r.parser, on_text);
    XML_SetStartDoctypeDeclHandler(r.parser, on_doctype);
    XML_Parse(r.parser, start, (int)strlen(start), XML_TRUE);
    XML_ParserFree(r.parser);
}
