/* Running independent tasks on several threads. */
#pragma once

#include <stddef.h>

/* Does one task. `worker` is below the thread count, and no two running tasks share it, so it can
 * pick scratch space. Returning false stops further tasks from starting. */
typedef bool (*lk_task_fn)(size_t task, unsigned worker, void *context);

/* Starts tasks 0 to count - 1 in order, on up to `threads` threads of which the caller's is one,
 * and waits for them. False if any task was. */
bool lk_parallel(unsigned threads, size_t count, lk_task_fn run, void *context);
