/* Keeping an index's learned methods in step with their models. */
#pragma once

#include "base/progress.h"
#include "feature/method.h"
#include "store/index.h"

/* Finds, fetches and opens the models that the options name, before the index is touched. The
 * array is for lk_learning_settle. */
GPtrArray *lk_learning_offers(const lk_update_options *options, lk_error *error);

/* Gives each model that is offered its method, and starts a method afresh if its model's files have
 * changed. Runs inside a transaction. */
bool lk_learning_settle(const lk_index *index, lk_db *db, GPtrArray *offers, lk_error *error);
