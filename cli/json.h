/* Writes one line of JSON as it goes, with no tree in between: a batch can hold a million hits.
 *
 * `key` is a plain ASCII member name, or NULL for an element of an array. */
#pragma once

#include "likeness.h"

#include <glib.h>
#include <stdint.h>

typedef GString lk_json;

/* Opens the line's object. lk_json_finish closes, prints and frees it. */
lk_json *lk_json_start(void);
void lk_json_finish(lk_json *json);

/* `bracket` is one of { [ and one of } ] respectively. */
void lk_json_open(lk_json *json, const char *key, char bracket);
void lk_json_close(lk_json *json, char bracket);

/* Opens an object whose key is any text. */
void lk_json_open_named(lk_json *json, const char *name);

void lk_json_bool(lk_json *json, const char *key, bool value);
void lk_json_count(lk_json *json, const char *key, uint64_t value);
void lk_json_integer(lk_json *json, const char *key, int64_t value);

/* Reads back as the same double. What is not finite becomes null. */
void lk_json_number(lk_json *json, const char *key, double value);

/* Bytes that are not UTF-8 become U+FFFD. lk_json_name then adds the exact ones as KEY_base64. */
void lk_json_text(lk_json *json, const char *key, const char *text);
void lk_json_name(lk_json *json, const char *key, const char *name);

/* An array of objects with a name and a reason. */
void lk_json_notes(lk_json *json, const char *key, const lk_notes *list);
