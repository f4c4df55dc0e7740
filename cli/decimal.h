#pragma once

#include <glib.h>

/* Appends a finite number with enough digits to read back as the same double. */
void lk_append_decimal(GString *text, double value);
