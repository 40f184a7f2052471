/* Ctrl-C ends the program at once, except that a library call first gets to tidy its files. */
#ifndef SAYSO_CLI_INTERRUPT_H
#define SAYSO_CLI_INTERRUPT_H

#include "sayso.h"

/* From here on, the first Ctrl-C triggers `cancel`. */
void interrupt_defer(sayso_cancel *cancel);

/* Ends the program now, by the signal, if Ctrl-C was pressed meanwhile. */
void interrupt_resume(void);

#endif
