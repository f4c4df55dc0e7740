/* The landmarks of a view's items, derived from their previews on any thread. The latest are kept,
 * so that the queries of a batch share them. */
#pragma once

#include "metric/landmarks.h"
#include "search/example.h"

typedef struct lk_gallery lk_gallery;

/* Borrows `view`. */
lk_gallery *lk_gallery_new(lk_view *view);
void lk_gallery_free(lk_gallery *gallery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lk_gallery, lk_gallery_free)

/* Of the preview that lk_item_preview gives. An item that is no picture has no keypoints and an
 * empty frame. A damaged preview shows in lk_view_ok. */
lk_landmarks *lk_gallery_item(lk_gallery *gallery, int64_t item, float seconds);

/* The landmarks that a working image would have if it were indexed. */
lk_landmarks *lk_gallery_guest(lk_gallery *gallery, const lk_image *image, lk_box frame);

/* Fails if the example is no picture. */
lk_landmarks *lk_gallery_example(lk_gallery *gallery, const lk_example_file *example,
                                 lk_error *error);
