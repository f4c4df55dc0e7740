/* Gumbo takes quadratic time over elements that are never closed, and frees its tree by recursion.
 * So it allocates from a list of ours, which can cut it short, and is freed in a loop. */
#include "text/html.h"

#include "text/unicode.h"

#include <setjmp.h>
#include <time.h>

enum {
    MOST_BYTES = 1 << 30,
    MOST_SECONDS = 5,
    DECLARATION_REACH = 4096,
};

typedef struct block {
    alignas(max_align_t) struct block *before, *after;
    size_t size;
} block;

struct lk_html {
    char *text;
    GumboOutput *output;
    block ring;
    size_t bytes, allocations;
    double deadline;
    jmp_buf escape;
};

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *allocate(void *context, size_t size)
{
    lk_html *html = context;
    html->bytes += sizeof(block) + size;
    if (html->bytes > MOST_BYTES ||
        (++html->allocations % 4096 == 0 && thread_seconds() > html->deadline))
        longjmp(html->escape, 1);
    block *b = g_malloc(sizeof *b + size);
    *b = (block){&html->ring, html->ring.after, size};
    b->before->after = b->after->before = b;
    return b + 1;
}

static void release(void *context, void *memory)
{
    if (!memory)
        return;
    block *b = (block *)memory - 1;
    b->before->after = b->after;
    b->after->before = b->before;
    ((lk_html *)context)->bytes -= sizeof *b + b->size;
    g_free(b);
}

/* The name after the first "charset=", or NULL. Browsers read Latin-1 as Windows-1252, which is
 * the default anyway, and know that a declaration which reads as ASCII is not in UTF-16. */
static char *declared_charset(const char *bytes, size_t size)
{
    g_autofree char *head =
        g_ascii_strup(bytes, (gssize)strnlen(bytes, MIN(size, DECLARATION_REACH)));
    const char *name = strstr(head, "CHARSET");
    if (!name)
        return nullptr;
    name += strlen("CHARSET");
    name += strspn(name, " =\"'");
    size_t length = strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "-_");
    bool idle = !length || g_str_has_prefix(name, "UTF") ||
                (length == strlen("ISO-8859-1") && g_str_has_prefix(name, "ISO-8859-1"));
    return idle ? nullptr : g_strndup(name, length);
}

static bool run_gumbo(lk_html *html)
{
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = release;
    options.userdata = html;
    options.max_errors = 0;
    if (setjmp(html->escape))
        return false;
    html->output = gumbo_parse_with_options(&options, html->text, strlen(html->text));
    return true;
}

lk_html *lk_html_parse(const char *bytes, size_t size, lk_error *error)
{
    g_autofree char *charset = declared_charset(bytes, size);
    g_autoptr(lk_html) html = g_new0(lk_html, 1);
    html->text = lk_decode(bytes, size, charset);
    html->ring.before = html->ring.after = &html->ring;
    html->deadline = thread_seconds() + MOST_SECONDS;
    if (run_gumbo(html))
        return g_steal_pointer(&html);
    lk_set_error(error, LK_ERROR_LIMIT, "parsing it takes more than %d seconds or 1 GB",
                 MOST_SECONDS);
    return nullptr;
}

void lk_html_free(lk_html *html)
{
    for (block *b = html->ring.after, *next; b != &html->ring; b = next) {
        next = b->after;
        g_free(b);
    }
    g_free(html->text);
    g_free(html);
}

const GumboNode *lk_html_root(const lk_html *html)
{
    return html->output->root;
}
