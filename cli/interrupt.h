/* Ctrl-C during work that is worth stopping cleanly. */
#pragma once

/* While deferred, the first SIGINT or SIGTERM only sets lk_interrupted. A second one kills. */
void lk_defer_interrupts(bool defer);
bool lk_interrupted(void);

/* Dies of the deferred signal, if there was one, so that a shell loop around us stops too. */
void lk_pass_on_interrupt(void);
