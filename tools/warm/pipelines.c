/*
 * Goes through the pipelines in rounds. A round reads some, asks for those of their variants that
 * the run has not met yet, and only then counts them as done.
 */
#include "base/alloc.h"
#include "tools/warm/stages.h"

#include <stdlib.h>
#include <unistd.h>

enum { ROUND_PIPELINES = 8192, PIECE_PIPELINES = 32 };

/* One pipeline in a round. */
typedef struct Reading {
    Source *source;
    Pipeline *pipeline;
    EntryState state;    /* that it gets if the round succeeds */
    FozProblem *problem; /* or NULL */
    Variant *variants;
    size_t variant_count;
    uint64_t *missing;
    size_t missing_count;
} Reading;

typedef struct Round {
    Warm *warm;
    Reading *readings;
    size_t count;
    Variant *variants;
    size_t variant_count;
    FozIndex seen; /* the keys of the variants of this round and of the earlier ones */
} Round;

static void read_stage(const Warm *warm, const FozStage *stage, Reading *reading)
{
    const Source *source = reading->source;
    const Module *module = stages_find_module(warm, &source, stage->module);
    Variant variant;
    if (!module) {
        reading->missing = alloc_room(reading->missing, reading->missing_count, sizeof(uint64_t));
        reading->missing[reading->missing_count++] = stage->module;
        if (reading->state == ENTRY_DONE)
            reading->state = ENTRY_WAITING;
    } else if (module->state != ENTRY_DONE) {
        reading->state = ENTRY_TO_DO;
    } else if ((module->forms & FORM_VARIANTS) &&
               stages_make_variant(stage, source, module, &variant)) {
        reading->variants = alloc_room(reading->variants, reading->variant_count, sizeof variant);
        reading->variants[reading->variant_count++] = variant;
    }
}

static size_t piece_end(const Round *round, size_t index)
{
    size_t end = (index + 1) * PIECE_PIPELINES;
    return end < round->count ? end : round->count;
}

static void read_piece(void *context, void *tools, size_t index)
{
    Round *round = context;
    const Source *opened = NULL;
    int fd = -1;
    FozProblem problem = {0};
    for (size_t i = index * PIECE_PIPELINES; i < piece_end(round, index); i++) {
        Reading *reading = &round->readings[i];
        if (reading->source != opened) {
            if (fd >= 0)
                close(fd);
            opened = reading->source;
            fd = source_open(opened, &problem);
        }
        FozPipeline pipeline;
        if (fd >= 0 && foz_decode_pipeline(crew_decoder(tools), fd, reading->pipeline->offset,
                                           &pipeline, &problem)) {
            reading->state = ENTRY_DONE;
            for (size_t stage = 0; stage < pipeline.stage_count; stage++)
                read_stage(round->warm, &pipeline.stages[stage], reading);
        } else {
            reading->state = problem.cause == FOZ_SYSTEM ? ENTRY_TO_DO : ENTRY_DAMAGED;
            reading->problem = alloc_array(1, sizeof problem);
            *reading->problem = problem;
        }
    }
    if (fd >= 0)
        close(fd);
}

static void gather_piece(void *context, size_t index)
{
    Round *round = context;
    for (size_t i = index * PIECE_PIPELINES; i < piece_end(round, index); i++) {
        Reading *reading = &round->readings[i];
        account_note_game(&round->warm->account, reading->source->game);
        if (reading->problem)
            account_problem(&round->warm->account, reading->source, reading->problem);
        for (size_t number = 0; number < reading->variant_count; number++) {
            Variant *variant = &reading->variants[number];
            if (!index_add(&round->seen, variant->key, 0)) {
                variant_release(variant);
                continue;
            }
            round->variants = alloc_room(round->variants, round->variant_count, sizeof *variant);
            round->variants[round->variant_count++] = *variant;
        }
        free(reading->problem);
        free(reading->variants);
    }
}

static void write_down(Warm *warm, const Reading *reading)
{
    Contents *contents = &reading->source->contents;
    reading->pipeline->state = reading->state;
    for (size_t i = 0; reading->state == ENTRY_WAITING && i < reading->missing_count; i++) {
        contents->missing =
            alloc_room(contents->missing, contents->missing_count, sizeof(uint64_t));
        contents->missing[contents->missing_count++] = reading->missing[i];
    }
    ledger_note(warm, reading->source);
}

static void run_round(Round *round)
{
    Warm *warm = round->warm;
    size_t pieces = (round->count + PIECE_PIPELINES - 1) / PIECE_PIPELINES;
    crew_run(warm, pieces, round, read_piece, gather_piece);
    bool settled = variants_ask(warm, round->variants, round->variant_count, round->count);
    /* Later pipelines must not rely on variants that may be missing. */
    if (!settled)
        foz_index_free(&round->seen);
    for (size_t i = 0; i < round->count; i++) {
        if (settled)
            write_down(warm, &round->readings[i]);
        free(round->readings[i].missing);
    }
    for (size_t i = 0; i < round->variant_count; i++)
        variant_release(&round->variants[i]);
    free(round->variants);
    round->variants = NULL;
    round->variant_count = 0;
    round->count = 0;
}

static bool has_found_missing_module(const Warm *warm, const Source *source)
{
    for (size_t i = 0; i < source->contents.missing_count; i++) {
        const Source *holder = source;
        if (stages_find_module(warm, &holder, source->contents.missing[i]))
            return true;
    }
    return false;
}

static bool has_open_pipelines(const Sources *sources)
{
    for (size_t number = 1; number < sources->count; number++) {
        const Contents *contents = &sources->items[number].contents;
        for (size_t i = 0; i < contents->pipeline_count; i++)
            if (contents->pipelines[i].state == ENTRY_TO_DO || contents->missing_count > 0)
                return true;
    }
    return false;
}

void warm_pipelines(Warm *warm)
{
    if (!crew_goes_on(warm) || !has_open_pipelines(&warm->sources))
        return;
    stages_index_modules(warm);
    Round round = {.warm = warm, .readings = alloc_array(ROUND_PIPELINES, sizeof(Reading))};
    for (size_t number = 1; number < warm->sources.count; number++) {
        Source *source = &warm->sources.items[number];
        Contents *contents = &source->contents;
        if (has_found_missing_module(warm, source)) {
            account_add_work(&warm->account, source_count(source, ENTRY_WAITING));
            source_change_state(source, ENTRY_WAITING, ENTRY_TO_DO);
        }
        for (size_t i = 0; i < contents->pipeline_count && crew_goes_on(warm); i++) {
            if (contents->pipelines[i].state == ENTRY_TO_DO)
                round.readings[round.count++] =
                    (Reading){.source = source, .pipeline = &contents->pipelines[i]};
            if (round.count == ROUND_PIPELINES)
                run_round(&round);
        }
    }
    run_round(&round);
    foz_index_free(&round.seen);
    free(round.readings);
}
