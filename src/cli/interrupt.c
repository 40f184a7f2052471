#include "interrupt.h"

#include <signal.h>

static sayso_cancel *_Atomic deferred_to;
static volatile sig_atomic_t interrupted;
static struct sigaction usual;

static void on_interrupt(int number) {
    (void)number;
    interrupted = 1;
    sayso_cancel_trigger(deferred_to);
}

void interrupt_defer(sayso_cancel *cancel) {
    deferred_to = cancel;
    sigaction(SIGINT, NULL, &usual);
    if (usual.sa_handler != SIG_IGN) /* as it is in a script's background job */
        sigaction(
            SIGINT,
            &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND | SA_RESTART},
            NULL);
}

void interrupt_resume(void) {
    sigaction(SIGINT, &usual, NULL);
    if (interrupted)
        raise(SIGINT);
}
