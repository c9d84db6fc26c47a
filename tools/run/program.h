/*
 * Runs another program as if the user had: with this process's environment, descriptors, signal
 * mask and dispositions. `arguments` ends in NULL, and the first is looked up on PATH. A program
 * that cannot be run gets a message and a shell's exit status: 127 if not found, else 126.
 */
#ifndef SPVCACHE_TOOLS_RUN_PROGRAM_H
#define SPVCACHE_TOOLS_RUN_PROGRAM_H

/* Replaces this process. */
_Noreturn void program_become(char *const *arguments);

/* Runs it as a child and passes signals on. Returns its status, as waitpid() gives it. */
int program_run(char *const *arguments);

/* Ends this process the way that `status` says the program ended. */
_Noreturn void program_exit_like(int status);

#endif
