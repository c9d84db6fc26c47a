/*
 * A private folder and a set of process groups that do not outlive this program, however it ends.
 * There is one workspace, shared by those who open it.
 */
#ifndef SPVCACHE_TOOLS_FAULT_TEST_WORKSPACE_H
#define SPVCACHE_TOOLS_FAULT_TEST_WORKSPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { WORKSPACE_SLOTS = 256 };

/* Complains and returns false if it cannot. Also installs the handlers of interrupts.h. */
bool workspace_open(void);
void workspace_close(void);

/* A new absolute path for a module, alone in that slot's folder. The caller frees it. */
char *workspace_new_path(size_t slot);

/* Removes all that is in that folder, and follows no link. */
void workspace_sweep(size_t slot);

/* Notes a child that leads a process group. Hold interrupts from its start until this returns. */
void workspace_adopt(size_t slot, pid_t leader);

/* Kills what is left of that group. Returns the leader's status, as waitpid() gives it. */
int workspace_end_group(size_t slot);

#endif
