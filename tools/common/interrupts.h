/* Puts off Ctrl-C and its like while a temporary file exists, so that none is left behind. */
#ifndef SPVCACHE_TOOLS_COMMON_INTERRUPTS_H
#define SPVCACHE_TOOLS_COMMON_INTERRUPTS_H

/* Call once, before any thread starts. */
void interrupts_install(void);

/* A signal that comes between these two ends the program once no thread is between them. */
void interrupts_hold(void);
void interrupts_allow(void);

/* `action` then runs first, perhaps in a signal handler. There is room for four. */
void interrupts_at_end(void (*action)(void));

#endif
