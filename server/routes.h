/* A route is a handler, a line in routes.c and an operation in openapi.json. */
#pragma once

#include "request.h"

/* Makes the request's reply, or fills its error and returns false. */
typedef bool lk_handler(lk_request *request);

struct lk_route {
    const char *method, *path;
    lk_handler *handle;
    lk_lane_name lane;
    const char *parameters; /* the names that it takes, between spaces; NULL for any */
    bool takes_body;
};

/* Sets the request's route and subject, and checks the names of its parameters. */
bool lk_route_find(lk_request *request, const char *method);

/* page.c */
lk_handler lk_on_page, lk_on_openapi;
/* api/ */
lk_handler lk_on_info;
lk_handler lk_on_indexing, lk_on_refresh;
lk_handler lk_on_photos, lk_on_names, lk_on_categories;
lk_handler lk_on_search, lk_on_matches;
lk_handler lk_on_upload, lk_on_thumbnail, lk_on_regions, lk_on_picture, lk_on_file;
lk_handler lk_on_stream;
lk_handler lk_on_item, lk_on_tag, lk_on_untag;
lk_handler lk_on_dupes, lk_on_dismiss, lk_on_restore;
