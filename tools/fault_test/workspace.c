/*
 * The cleaning is left to a second process, which starts on it when a pipe from this one closes.
 * So it is done even after SIGKILL or a crash, and a signal handler only has to close and wait.
 */
#include "tools/fault_test/workspace.h"

#include "base/file.h"
#include "tools/common/alloc.h"
#include "tools/common/executable.h"
#include "tools/common/interrupts.h"
#include "tools/common/path.h"
#include "tools/common/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16, REMOVAL_ATTEMPTS = 8 };

typedef struct Groups {
    volatile pid_t leaders[WORKSPACE_SLOTS]; /* not above 0 in a free slot */
} Groups;

static struct {
    char *folder;
    Groups *groups; /* shared with the cleaner */
    pid_t cleaner;
    int parent_pipe;
} workspace;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)place;
    if (kind == FTW_DP || kind == FTW_DNR)
        chmod(path, status->st_mode | S_IRWXU); /* if it is locked, for the next attempt */
    remove(path);
    return 0;
}

/* Several attempts, since a process that was just killed may still add a file. */
static void remove_tree(const char *path)
{
    for (int i = 0; i < REMOVAL_ATTEMPTS && remove(path) != 0 && errno != ENOENT; i++)
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Frees the slot while the leader's id cannot yet belong to another process. */
static pid_t kill_group(size_t slot)
{
    pid_t leader = workspace.groups->leaders[slot];
    if (leader > 0) {
        kill(-leader, SIGKILL);
        kill(leader, SIGKILL); /* it may have left its own group */
    }
    workspace.groups->leaders[slot] = 0;
    return leader;
}

int workspace_end_group(size_t slot)
{
    pid_t leader = kill_group(slot);
    return leader > 0 ? child_wait(leader) : 0;
}

bool workspace_find(Program *program)
{
    const char *problem = NULL;
    program->path = executable_find(program->arguments[0], &problem);
    return program->path ||
           text_complain("%s '%s': %s", program->refusal, program->arguments[0], problem);
}

pid_t workspace_start(size_t slot, const Program *program, const char *last,
                      const ChildOptions *options)
{
    size_t count = 0;
    while (program->arguments[count])
        count++;
    char **line = alloc_array(count + 3, sizeof *line);
    memcpy(line + 1, program->arguments, count * sizeof *line);
    line[0] = "/bin/sh";
    line[1] = program->path;
    line[count + 1] = (char *)last;

    interrupts_hold();
    pid_t pid = child_spawn(line + 1, options);
    int error = errno;
    if (pid < 0 && error == ENOEXEC && executable_is_text(program->path))
        pid = child_spawn(line, options);
    workspace.groups->leaders[slot] = pid;
    interrupts_allow();
    free(line);
    if (pid < 0) {
        char *why = executable_explain(program->path, error);
        text_complain("%s '%s': %s", program->refusal, program->arguments[0], why);
        free(why);
    }
    return pid;
}

static _Noreturn void clean_when_closed(int parent_pipe)
{
    char byte = 0;
    while (read(parent_pipe, &byte, 1) > 0) /* every signal is blocked */
        continue;
    for (size_t slot = 0; slot < WORKSPACE_SLOTS; slot++)
        kill_group(slot);
    remove_tree(workspace.folder);
    _exit(0);
}

static bool start_cleaner(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    /* Its own session keeps it out of reach of a SIGKILL for the whole job. */
    pid_t cleaner = child_fork(
        &(ChildOptions){.new_session = true, .outlives_parent = true, .keeps_signals = true});
    if (cleaner == 0) {
        close(ends[1]);
        clean_when_closed(ends[0]);
    }
    close(ends[0]);
    if (cleaner < 0)
        close(ends[1]);
    workspace.parent_pipe = ends[1];
    workspace.cleaner = cleaner;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return cleaner > 0;
}

/* Safe in a signal handler. */
static void clean(void)
{
    if (workspace.cleaner <= 0)
        return;
    for (size_t slot = 0; slot < WORKSPACE_SLOTS; slot++)
        workspace_end_group(slot);
    close(workspace.parent_pipe);
    child_wait(workspace.cleaner);
    workspace.cleaner = 0;
}

static bool make_folder(void)
{
    const char *wanted = getenv("TMPDIR");
    char *parent = path_canonical(wanted && *wanted != '\0' ? wanted : "/tmp");
    workspace.folder = path_join(parent, "spvcache-XXXXXX");
    bool made = mkdtemp(workspace.folder) ||
                text_complain("cannot make a temporary folder in %s: %s", parent, strerror(errno));
    free(parent);
    return made;
}

bool workspace_open(void)
{
    void *shared =
        mmap(NULL, sizeof(Groups), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    workspace.groups = alloc_checked(shared == MAP_FAILED ? NULL : shared);
    interrupts_install();
    interrupts_at_end(clean);
    interrupts_hold();
    if (make_folder() && !start_cleaner()) {
        text_complain("cannot start a process: %s", strerror(errno));
        rmdir(workspace.folder);
    }
    interrupts_allow();
    return workspace.cleaner > 0;
}

void workspace_close(void)
{
    interrupts_hold();
    clean();
    interrupts_allow();
    free(workspace.folder);
}

char *workspace_folder(size_t slot)
{
    char *folder = alloc_format("%s/%zu", workspace.folder, slot);
    file_make_folders(folder, S_IRWXU); /* a failure shows when a file is made */
    return folder;
}

/* The folder itself stays: on a disk mounted with `discard`, rmdir takes longer than a quick test.
 */
void workspace_sweep(size_t slot)
{
    char *folder = workspace_folder(slot);
    struct stat status;
    bool is_intact = lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
                     (status.st_mode & S_IRWXU) == S_IRWXU;
    DIR *entries = is_intact ? opendir(folder) : NULL;
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        char *path = path_join(folder, entry->d_name);
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_tree(path);
        free(path);
    }
    if (entries)
        closedir(entries);
    else
        remove_tree(folder);
    free(folder);
}
