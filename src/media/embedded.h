/* Finding the EXIF, IPTC and XMP blocks in an image file. Of a file that is not in memory, only
 * these and the headers on the way to them are read. */
#pragma once

#include "media/format.h"
#include "text/labels.h"

/* Adds what the file has to `labels`. A broken file gives what can be found. */
void lk_read_embedded(lk_labels *labels, lk_format format, lk_span file);

/* The parts of that which have files of their own. */
void lk_read_embedded_png(lk_labels *labels, lk_span file);
void lk_read_embedded_boxes(lk_labels *labels, lk_span file); /* HEIC, AVIF, JPEG XL and CR3 */
