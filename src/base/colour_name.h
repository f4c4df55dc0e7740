/* Colours as CSS writes them. */
#pragma once

#include <stdint.h>

/* Reads a name, or three or six hex digits with or without "#". Case and spaces do not matter. */
bool lk_parse_colour(const char *text, uint8_t rgb[3]);
