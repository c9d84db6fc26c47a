/*
 * A private folder and a set of process groups that do not outlive this program, however it ends.
 * There is one workspace, shared by those who open it.
 */
#ifndef SPVCACHE_TOOLS_FAULT_TEST_WORKSPACE_H
#define SPVCACHE_TOOLS_FAULT_TEST_WORKSPACE_H

#include "base/child.h"

enum { WORKSPACE_SLOTS = 256 };

/* Complains and returns false if it cannot. Also installs the handlers of interrupts.h. */
bool workspace_open(void);
void workspace_close(void);

/* The slot's folder, and a new path for a module in it. Both are absolute; the caller frees them.
 */
char *workspace_folder(size_t slot);
char *workspace_new_path(size_t slot);

/* Removes all that is in that folder, and follows no link. */
void workspace_sweep(size_t slot);

/*
 * Runs `path`, from executable_find, with the words of `arguments` after its first and then `last`,
 * which may be NULL. Text with no #! is run as a shell script. `options` must give the child a
 * group or a session of its own. Returns as child_spawn does.
 */
pid_t workspace_start(size_t slot, const char *path, char *const *arguments, const char *last,
                      const ChildOptions *options);

/* Kills what is left of that group. Returns the leader's status, as waitpid() gives it. */
int workspace_end_group(size_t slot);

#endif
