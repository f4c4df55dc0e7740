/* Showing duplicates: as JSON, as tables on a terminal, or as plain names. */
#pragma once

#include "json.h"
#include "likeness.h"

/* Adds the group's members to an object that is open. */
void lk_json_group(lk_json *json, const lk_copy_group *group);

/* Both end with a summary on standard error. */
void lk_print_groups(const lk_dupes *dupes);
void lk_print_spare(const lk_dupes *dupes);
