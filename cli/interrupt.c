#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int caught;

static void note_signal(int number)
{
    caught = number;
}

void lk_defer_interrupts(bool defer)
{
    struct sigaction action = {
        .sa_handler = defer ? note_signal : SIG_DFL,
        .sa_flags = SA_RESETHAND | SA_RESTART,
    };
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool lk_interrupted(void)
{
    return caught != 0;
}

void lk_pass_on_interrupt(void)
{
    if (caught)
        (void)raise(caught);
}
