/*
 * A private folder and a set of process groups that do not outlive this program, however it ends.
 * There is one workspace, and it is opened once.
 */
#ifndef SPVCACHE_TOOLS_FAULT_TEST_WORKSPACE_H
#define SPVCACHE_TOOLS_FAULT_TEST_WORKSPACE_H

#include "base/child.h"

enum { WORKSPACE_SLOTS = 256 };

/* Complains and returns false if it cannot. Also installs the handlers of interrupts.h. */
bool workspace_open(void);
void workspace_close(void); /* does nothing if it is not open */

/* The slot's folder, as an absolute path. The caller frees it. */
char *workspace_folder(size_t slot);

/* Removes all that is in that folder, and follows no link. */
void workspace_sweep(size_t slot);

typedef struct Program {
    const char *refusal;    /* starts the message if it does not start: "cannot start the test" */
    char *const *arguments; /* from the command's name on, ending in NULL */
    char *path;             /* from executable_find; the owner frees it */
} Program;

/* Sets the path. Complains and returns false if there is no such program. */
bool workspace_find(Program *program);

/*
 * `last` follows the arguments, unless it is NULL. Text with no #! is run as a shell script.
 * `options` must give the child a group or a session of its own. Complains and returns -1.
 */
pid_t workspace_start(size_t slot, const Program *program, const char *last,
                      const ChildOptions *options);

/* Kills what is left of that group. Returns the leader's status, as waitpid() gives it. */
int workspace_end_group(size_t slot);

#endif
