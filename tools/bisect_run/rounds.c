/* All that a round changes is in its environment and in one temporary folder. */
#include "tools/bisect_run/rounds.h"

#include "base/alloc.h"
#include "base/output.h"
#include "base/path.h"
#include "clients/lib/spvcache.h"
#include "tools/common/variables.h"
#include "tools/run/layered.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OPTIMIZED = 1 << SPVCACHE_OPTIMIZED,
    MAYBE_OPTIMIZED = OPTIMIZED | 1 << SPVCACHE_PENDING | 1 << SPVCACHE_TIMED_OUT,
};

bool rounds_begin(Rounds *rounds, char *const *program, const Options *options)
{
    *rounds = (Rounds){
        .program = program,
        .timeout_ms = options->timeout_ms,
        .asks = options->ask || (!options->by_status && isatty(STDIN_FILENO)),
    };
    /* A shader that missed its deadline in one round would meet it in the next. */
    setenv("SPVCACHE_TIMEOUT_MS", "60000", 0);
    unsetenv("SPVCACHE_ONLY");
    layered_prepare();
    if (!watch_begin(&rounds->watch))
        return false;
    if (!journal_file_begin(&rounds->journal))
        return text_complain("cannot search without a temporary folder; set TMPDIR to another");
    rounds->list = path_join(rounds->journal.folder, "only");
    rounds->dump = path_join(rounds->journal.folder, "dump");
    rounds->log = path_join(rounds->journal.folder, "log");
    return true;
}

void rounds_end(Rounds *rounds)
{
    DIR *dump = opendir(rounds->dump);
    if (dump) {
        for (const struct dirent *entry; (entry = readdir(dump));)
            unlinkat(dirfd(dump), entry->d_name, 0);
        closedir(dump);
    }
    char *const paths[] = {rounds->list, rounds->dump, rounds->log};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        remove(paths[i]);
        free(paths[i]);
    }
    free(journal_file_end(&rounds->journal).records);
    free(rounds->seen.items);
    free(rounds->suspects.items);
    watch_end(&rounds->watch);
}

/* NULL chooses all. A list also keeps the layer from taking originals that the driver has. */
static bool choose(const Rounds *rounds, const Shaders *chosen)
{
    setenv("SPVCACHE_ONLY", rounds->list, 1);
    if (!chosen)
        return output_save(rounds->list, "*\n", strlen("*\n"));
    char *text = alloc_array(chosen->count + 1, sizeof(Shader));
    char *end = text;
    for (size_t i = 0; i < chosen->count; i++)
        end += sprintf(end, "%s\n", chosen->items[i].hash);
    bool saved = output_save(rounds->list, text, (size_t)(end - text));
    free(text);
    return saved;
}

/* A round without the fault says nothing about a shader that the program never got from us. */
static void warn_of_unused(const Journal *journal, const Shaders *chosen)
{
    Shaders used = shaders_in_journal(journal, OPTIMIZED);
    size_t unused = 0;
    for (size_t i = 0; i < chosen->count; i++)
        unused += !shaders_has(&used, &chosen->items[i]);
    if (unused > 0)
        text_complain("note: %zu of the chosen shaders did not appear or stayed unchanged", unused);
    free(used.items);
}

static void take_journal(Rounds *rounds, const Shaders *chosen, Verdict verdict)
{
    Journal journal = journal_file_take(&rounds->journal);
    Shaders seen = shaders_in_journal(&journal, ~0U);
    /* Of a newcomer that was left out, nobody knows whether it would be optimized. */
    Shaders suspects = chosen ? (Shaders){0} : shaders_in_journal(&journal, MAYBE_OPTIMIZED);
    for (size_t i = 0; chosen && i < seen.count; i++)
        if (!shaders_has(&rounds->seen, &seen.items[i]))
            shaders_append(&suspects, &seen.items[i], 1);
    shaders_merge(&rounds->seen, &seen);
    shaders_merge(&rounds->suspects, &suspects);
    if (chosen && verdict == VERDICT_ABSENT)
        warn_of_unused(&journal, chosen);
    free(suspects.items);
    free(seen.items);
    free(journal.records);
}

static Verdict judge(Rounds *rounds, const Shaders *chosen, Ending ending)
{
    /* On a terminal, Ctrl-C is how one leaves a program that has shown enough. */
    if (rounds->asks && isatty(STDIN_FILENO) && rounds->watch.interruption == SIGINT)
        rounds->watch.interruption = 0;
    if (rounds->watch.interruption != 0)
        return VERDICT_NONE;
    text_complain("the program %s", subject_describe(ending).text);
    if (rounds->asks)
        return verdict_ask(&rounds->watch);
    if (!chosen) {
        rounds->endings.faulty = ending;
        return VERDICT_SHOWS;
    }
    if (chosen->count > 0)
        return verdict_of_ending(&rounds->endings, ending);
    rounds->endings.sound = ending;
    return verdict_endings_differ(&rounds->endings) ? VERDICT_ABSENT : VERDICT_SHOWS;
}

/* NULL chooses all. */
static Verdict run_once(Rounds *rounds, const Shaders *chosen)
{
    rounds->count++;
    if (chosen && chosen->count > 0)
        text_complain("round %u: %zu of %zu shaders optimized", rounds->count, chosen->count,
                      rounds->seen.count);
    else
        text_complain("round %u: %s optimized", rounds->count,
                      chosen ? "no shader" : "all shaders");
    pid_t pid = subject_start(rounds->program, &rounds->watch);
    if (pid < 0)
        return VERDICT_NONE;
    Verdict verdict = judge(rounds, chosen, subject_await(pid, rounds->timeout_ms, &rounds->watch));
    /* Only now: a launcher may have left the game running while the user looked. */
    subject_finish(pid);
    take_journal(rounds, chosen, verdict);
    return verdict;
}

Verdict rounds_try(Rounds *rounds, const Shaders *chosen)
{
    Verdict verdict = choose(rounds, chosen) ? VERDICT_AGAIN : VERDICT_NONE;
    while (verdict == VERDICT_AGAIN)
        verdict = run_once(rounds, chosen);
    return verdict;
}

Verdict rounds_try_all(Rounds *rounds)
{
    return rounds_try(rounds, NULL);
}

Verdict rounds_try_none(Rounds *rounds)
{
    return rounds_try(rounds, &(Shaders){0});
}

/* Returns the value before, for the caller to free. An empty one counts as unset in the layer. */
static char *exchange_variable(const char *name, const char *value)
{
    char *before = alloc_format("%s", variables_get(name, ""));
    setenv(name, value, 1);
    return before;
}

Verdict rounds_try_and_record(Rounds *rounds, const Shaders *chosen)
{
    char *dump = exchange_variable("SPVCACHE_DUMP", rounds->dump);
    char *log = exchange_variable("SPVCACHE_LOG", rounds->log);
    Verdict verdict = rounds_try(rounds, chosen);
    setenv("SPVCACHE_DUMP", dump, 1);
    setenv("SPVCACHE_LOG", log, 1);
    free(dump);
    free(log);
    return verdict;
}
