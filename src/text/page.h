/* What a web page says of each picture that it shows or links to. */
#pragma once

#include "base/error.h"
#include "text/passage.h"

typedef struct {
    /* Whether an address is that of a picture. Asked of links alone. */
    bool (*is_picture)(const char *address);
    /* Receives an address as the page has it, the page's base address or "", and the lk_passages
     * about it. All are borrowed. One address may come many times. */
    void (*found)(const char *address, const char *base, const GArray *passages, void *context);
    void *context;
} lk_page_visitor;

/* Fails as lk_html_parse does. */
bool lk_read_page(const char *bytes, size_t size, const lk_page_visitor *visitor, lk_error *error);
