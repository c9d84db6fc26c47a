/* The job runs twice, since counting between the steps would spoil their times. */
#include "tools/explain/profile.h"

#include "ir/write.h"
#include "passes/trace.h"
#include "tools/common/alloc.h"
#include "tools/common/progress.h"
#include "tools/explain/opcodes.h"

#include <stdlib.h>

typedef struct Watch {
    Profile *profile;
    bool specializes;
    OpcodeCounts *counts; /* as of the last step */
    double clock;         /* likewise */
    Failure failure;
    Arena arena;
} Watch;

size_t profile_pass_names(const ProfileRow *row, const char *names[PASS_COUNT])
{
    size_t count = 0;
    const char *summary = NULL;
    for (PassSet bits = row->passes; bits; bits &= bits - 1)
        count += optimizer_pass_info(pass_set_first(bits), &names[count], &summary);
    return count;
}

static ProfileRow *find_row(Profile *profile, const char *name, PassSet passes)
{
    for (ProfileRow *row = profile->rows; row != profile->rows + profile->row_count; row++)
        if (row->passes == passes && strcmp(row->name, name) == 0)
            return row;
    profile->rows = alloc_room(profile->rows, profile->row_count, sizeof *profile->rows);
    profile->rows[profile->row_count] = (ProfileRow){.name = name, .passes = passes};
    return &profile->rows[profile->row_count++];
}

static ProfileRow *row_of_step(const Watch *watch, TraceStage stage, PassSet passes)
{
    const char *name = stage == TRACE_SPECIALIZE && watch->specializes ? "specialize" : "read";
    const char *summary = NULL;
    if (stage == TRACE_PASSES)
        optimizer_pass_info(pass_set_first(passes), &name, &summary);
    return find_row(watch->profile, name, passes);
}

static OpcodeChange *find_change(ProfileRow *row, uint32_t op)
{
    for (size_t i = 0; i < row->change_count; i++)
        if (row->changes[i].op == op)
            return &row->changes[i];
    row->changes = alloc_room(row->changes, row->change_count, sizeof *row->changes);
    row->changes[row->change_count] = (OpcodeChange){.op = op};
    return &row->changes[row->change_count++];
}

/* Puts down to `row` whatever has changed since the last count. */
static void count_changes(Watch *watch, ProfileRow *row, const void *code, size_t size)
{
    OpcodeCounts *now = opcodes_count(code, size);
    for (uint32_t op = 0; op < opcodes_limit(watch->counts, now); op++) {
        uint32_t before = opcodes_of(watch->counts, op);
        uint32_t after = opcodes_of(now, op);
        if (before > after) {
            find_change(row, op)->removed += before - after;
            row->removed += before - after;
        } else if (after > before) {
            find_change(row, op)->added += after - before;
            row->added += after - before;
        }
    }
    free(watch->counts);
    watch->counts = now;
}

/*
 * Only the writer knows which names, decorations and lines are left, so the module is written, with
 * memory that is not the job's. If that fails, the next step gets the credit.
 */
static void count_module(Watch *watch, ProfileRow *row, const Module *m)
{
    if (setjmp(watch->failure.jump))
        return;
    arena_reset(&watch->arena);
    Module view = *m;
    view.arena = &watch->arena;
    view.scratch = ARENA_ARRAY(&watch->arena, uint32_t, m->count);
    Binary binary = module_write(&view, WRITE_COMPACT_IDS);
    count_changes(watch, row, binary.words, binary.count * sizeof *binary.words);
}

static void count_step(void *context, TraceStage stage, PassSet passes, const Module *m)
{
    ProfileRow *row = row_of_step(context, stage, passes);
    row->runs = stage == TRACE_PASSES ? row->runs + 1 : 1;
    count_module(context, row, m);
}

static void time_step(void *context, TraceStage stage, PassSet passes, const Module *m)
{
    (void)m;
    Watch *watch = context;
    double seconds = progress_clock() - watch->clock;
    row_of_step(watch, stage, passes)->seconds += seconds;
    watch->profile->seconds += seconds;
    watch->clock = progress_clock();
}

static void run_watched(Watch *watch, TraceObserver *observe, const Input *input,
                        const OptimizeOptions *options)
{
    Trace trace = {.step_limit = TRACE_ALL_STEPS, .observe = observe, .context = watch};
    watch->clock = progress_clock();
    optimize_traced(watch->profile->optimizer, input->bytes, input->size, options, &trace,
                    &watch->profile->result);
}

static int compare_changes(const void *left, const void *right)
{
    const OpcodeChange *a = left;
    const OpcodeChange *b = right;
    return a->removed != b->removed ? (a->removed < b->removed ? 1 : -1) : (int)a->op - (int)b->op;
}

static void drop_rows(Profile *profile)
{
    for (size_t i = 0; i < profile->row_count; i++)
        free(profile->rows[i].changes);
    free(profile->rows);
    profile->rows = NULL;
    profile->row_count = 0;
}

Profile profile_run(const Input *input, const OptimizeOptions *options)
{
    Profile profile = {.optimizer = alloc_checked(optimizer_create())};
    Watch watch = {
        .profile = &profile,
        .specializes = options->entry || options->spec_count || (options->flags & OPTIMIZE_FREEZE),
        .counts = opcodes_count(input->bytes, input->size),
        .arena.failure = &watch.failure,
    };
    run_watched(&watch, count_step, input, options);
    arena_free(&watch.arena);
    run_watched(&watch, time_step, input, options);
    double rest = progress_clock() - watch.clock;
    profile.seconds += rest;

    if (profile.result.status == OPTIMIZE_OPTIMIZED) {
        ProfileRow *last = find_row(&profile, "write", 0);
        last->runs = 1;
        last->seconds = rest;
        count_changes(&watch, last, profile.result.code, profile.result.size);
    } else {
        drop_rows(&profile);
    }
    for (size_t i = 0; i < profile.row_count; i++)
        if (profile.rows[i].changes)
            qsort(profile.rows[i].changes, profile.rows[i].change_count, sizeof(OpcodeChange),
                  compare_changes);
    free(watch.counts);
    return profile;
}

void profile_release(Profile *profile)
{
    drop_rows(profile);
    optimizer_destroy(profile->optimizer);
}
