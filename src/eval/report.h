#pragma once

#include "eval/study.h"

/* Writes the study's `report`: one page of HTML that needs no other file and runs no script. */
bool lk_write_report(lk_study *study, lk_error *error);
