/*
 * A list tells the layer which shaders to optimize, and its dump tells us which it met. Both are in
 * the workspace, which also ends the program if this process is interrupted.
 */
#include "tools/bisect_run/rounds.h"

#include "tools/common/alloc.h"
#include "tools/common/output.h"
#include "tools/common/path.h"
#include "tools/common/text.h"
#include "tools/run/container.h"
#include "tools/run/environment.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { SLOT_PROGRAM, SLOT_DUMP, SLOT_KEPT_DUMP };
enum { GRACE_MS = 2000, LEAST_FREE_BYTES = 4 << 20 };

static char *shared_folder(size_t slot)
{
    char *folder = workspace_folder(slot);
    container_share(folder);
    return folder;
}

bool rounds_begin(Rounds *rounds)
{
    if (!workspace_find(&rounds->program) || !workspace_open())
        return false;
    char *folder = shared_folder(SLOT_PROGRAM);
    rounds->list_path = path_join(folder, "only");
    rounds->kept_dump = workspace_folder(SLOT_KEPT_DUMP);
    free(folder);
    setenv("SPVCACHE_ONLY", rounds->list_path, 1);
    unsetenv("SPVCACHE_DUMP");
    /* A shader that missed its deadline in one round would meet it in the next. */
    setenv("SPVCACHE_TIMEOUT_MS", "60000", 0);
    Settings settings;
    settings_load(&settings, NULL);
    environment_prepare(&settings, &(ActiveLaunch){0});
    return true;
}

void rounds_end(Rounds *rounds)
{
    workspace_close();
    free(rounds->program.path);
    free(rounds->list_path);
    free(rounds->kept_dump);
    free(rounds->seen.items);
    free(rounds->suspects.items);
}

/* Even for all shaders: a list also keeps the layer from taking originals that the driver has. */
static bool write_list(const Rounds *rounds, const Shaders *chosen)
{
    if (!chosen)
        return output_save(rounds->list_path, "*", 1);
    char *text = alloc_array(chosen->count + 1, sizeof(Shader));
    char *end = text;
    for (size_t i = 0; i < chosen->count; i++)
        end += sprintf(end, "%s\n", chosen->items[i].hash);
    bool saved = output_save(rounds->list_path, text, (size_t)(end - text));
    free(text);
    return saved;
}

/* STATUS_STOPPED after the time, unless that is 0, or after a SIGINT among the blocked `signals`.
 */
static int await_end(pid_t pid, const sigset_t *signals, unsigned timeout_ms)
{
    Attempt run = attempt_begin(timeout_ms);
    int status = 0;
    while (!child_has_ended(pid, &status)) {
        int left_ms = attempt_remaining_ms(&run);
        struct timespec left = {left_ms / 1000, left_ms % 1000 * 1000000L};
        if ((timeout_ms > 0 && left_ms == 0) ||
            sigtimedwait(signals, NULL, timeout_ms > 0 ? &left : NULL) == SIGINT)
            return STATUS_STOPPED;
    }
    return status;
}

/* Leaves what the program has started running, since a launcher may end before its game. */
static bool run_program(const Rounds *rounds, int *status)
{
    sigset_t signals;
    sigset_t before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    /* On a terminal, Ctrl-C is how one leaves a program that has shown enough. */
    if (rounds->asks && isatty(STDIN_FILENO))
        sigaddset(&signals, SIGINT);
    sigprocmask(SIG_BLOCK, &signals, &before);
    /* Our input is for the answers, and our output for the report. */
    const ChildOptions options = {
        .input = CHILD_NO_FILE, .output = STDERR_FILENO, .new_session = true};
    pid_t pid = workspace_start(SLOT_PROGRAM, &rounds->program, NULL, &options);
    if (pid > 0 && (*status = await_end(pid, &signals, rounds->timeout_ms)) == STATUS_STOPPED) {
        kill(-pid, SIGTERM);
        await_end(pid, &signals, GRACE_MS);
        kill(-pid, SIGKILL);
    }
    while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return pid > 0;
}

static Verdict decide(Rounds *rounds, const Shaders *chosen, int status)
{
    text_complain("the program %s", verdict_describe_status(status).text);
    if (rounds->asks)
        return verdict_ask();
    if (!chosen) {
        rounds->faulty_status = status;
        return VERDICT_SHOWS;
    }
    if (chosen->count > 0)
        return verdict_of_status(status, rounds->faulty_status, rounds->sound_status);
    rounds->sound_status = status;
    return status == rounds->faulty_status ? VERDICT_SHOWS : VERDICT_ABSENT;
}

/* A round without the fault says nothing about a shader that the program never got from us. */
static void warn_of_unused(const Shaders *chosen, const Shaders *optimized)
{
    size_t unused = 0;
    for (size_t i = 0; i < chosen->count; i++)
        unused += !shaders_has(optimized, &chosen->items[i]);
    if (unused > 0)
        text_complain("note: %zu of the chosen shaders did not appear or stayed unchanged", unused);
}

static void read_dump(Rounds *rounds, const char *dump, const Shaders *chosen, Verdict verdict)
{
    Shaders seen = shaders_in_dump(dump, DUMP_MODULE);
    Shaders optimized = shaders_in_dump(dump, DUMP_RESULT);
    /* Of a new shader that was left out, nobody knows whether it would be optimized. */
    Shaders untried = {0};
    for (size_t i = 0; chosen && i < seen.count; i++)
        if (!shaders_has(&rounds->seen, &seen.items[i]))
            shaders_append(&untried, &seen.items[i], 1);
    shaders_merge(&rounds->suspects, chosen ? &untried : &optimized);
    shaders_merge(&rounds->seen, &seen);
    if (chosen && verdict == VERDICT_ABSENT)
        warn_of_unused(chosen, &optimized);
    free(untried.items);
    free(optimized.items);
    free(seen.items);
}

/* The layer cannot tell us that it failed to write, and a missing shader would mislead the search.
 */
static bool had_room(const char *dump)
{
    struct statvfs disk;
    return statvfs(dump, &disk) != 0 || disk.f_blocks == 0 ||
           disk.f_bavail * disk.f_frsize >= LEAST_FREE_BYTES ||
           text_complain("the disk of %s is too full for the shaders; set TMPDIR to another", dump);
}

static Verdict run_round(Rounds *rounds, const Shaders *chosen, size_t dump_slot)
{
    rounds->count++;
    if (chosen && chosen->count > 0)
        text_complain("round %u: %zu of %zu shaders optimized", rounds->count, chosen->count,
                      rounds->seen.count);
    else
        text_complain("round %u: %s optimized", rounds->count,
                      chosen ? "no shader" : "all shaders");
    workspace_sweep(dump_slot);
    char *dump = shared_folder(dump_slot);
    setenv("SPVCACHE_DUMP", dump, 1);
    int status = 0;
    bool ran = run_program(rounds, &status) && had_room(dump);
    Verdict verdict = ran ? decide(rounds, chosen, status) : VERDICT_NONE;
    workspace_end_group(SLOT_PROGRAM);
    read_dump(rounds, dump, chosen, verdict);
    free(dump);
    return verdict;
}

static Verdict get_verdict(Rounds *rounds, const Shaders *chosen, size_t dump_slot)
{
    Verdict verdict = write_list(rounds, chosen) ? VERDICT_AGAIN : VERDICT_NONE;
    while (verdict == VERDICT_AGAIN)
        verdict = run_round(rounds, chosen, dump_slot);
    return verdict;
}

Verdict rounds_try(Rounds *rounds, const Shaders *chosen)
{
    return get_verdict(rounds, chosen, SLOT_DUMP);
}

Verdict rounds_confirm(Rounds *rounds, const Shaders *chosen)
{
    workspace_sweep(SLOT_DUMP); /* so that the disk holds only one dump */
    return get_verdict(rounds, chosen, SLOT_KEPT_DUMP);
}
