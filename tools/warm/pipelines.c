/* Reads pipelines on several threads, and finds each stage's module in any archive of the run. */
#include "clients/lib/specialization.h"
#include "tools/common/alloc.h"
#include "tools/common/parallel.h"
#include "tools/warm/digest.h"
#include "tools/warm/run.h"

#include <stdlib.h>

enum { PIECE_PIPELINES = 32 };

/* Reading is the quick part. The rest of a pipeline's progress comes as its variants are sent. */
enum { PIPELINES_PER_STEP = 8 };

/* One stage as it was read; or with a problem, a pipeline that could not be. */
typedef struct Found {
    uint32_t pipeline;
    FozProblem *problem;
    uint64_t module;
    bool is_malformed; /* its values are, so the layer asks for nothing either */
    Variant variant;
} Found;

/* A stretch of one source's pipelines. */
typedef struct Piece {
    uint32_t source;
    uint32_t start;
    Found *found; /* from its work until its report */
    size_t found_count;
} Piece;

typedef struct Plan {
    Warm *warm;
    Piece *pieces;
    size_t count;
    size_t unread;  /* pipelines, when it began */
    Index modules;  /* of all archives */
    Index own;      /* those of the archive that the reports have got to */
    Index variants; /* digests of Warm.variants */
} Plan;

static void index_modules(Index *index, const Sources *sources, size_t source)
{
    const Contents *contents = &sources->items[source].contents;
    for (size_t place = 0; place < contents->module_count; place++)
        if (contents->modules[place].state != MODULE_DAMAGED)
            index_add(index, contents->modules[place].hash, (uint64_t)source << 32 | place);
}

static void index_all_modules(Index *index, const Sources *sources)
{
    for (size_t source = 1; source < sources->count; source++)
        index_modules(index, sources, source);
}

static bool has_found_missing_module(const Contents *contents, const Index *modules)
{
    uint64_t location = 0;
    for (size_t i = 0; i < contents->pipeline_count; i++)
        if (contents->pipelines[i].missing != 0 &&
            index_find(modules, contents->pipelines[i].missing, &location))
            return true;
    return false;
}

static void make_unread(Contents *contents)
{
    Index offsets = {0};
    size_t count = 0;
    for (size_t i = 0; i < contents->pipeline_count; i++)
        if (index_add(&offsets, contents->pipelines[i].offset, 0))
            contents->pipelines[count++] = (Pipeline){.offset = contents->pipelines[i].offset};
    contents->pipeline_count = count;
    index_free(&offsets);
}

bool warm_reopen_pipelines(Warm *warm)
{
    Index modules = {0};
    bool reopened = false;
    for (size_t i = 1; i < warm->sources.count; i++) {
        Source *source = &warm->sources.items[i];
        if (source->contents.pipeline_count == source_count_unread(source))
            continue;
        if (modules.count == 0)
            index_all_modules(&modules, &warm->sources);
        if (has_found_missing_module(&source->contents, &modules)) {
            make_unread(&source->contents);
            reopened = true;
        }
    }
    index_free(&modules);
    return reopened;
}

static Found *add_found(Piece *piece, uint32_t pipeline)
{
    piece->found = alloc_room(piece->found, piece->found_count, sizeof(Found));
    Found *found = &piece->found[piece->found_count++];
    *found = (Found){.pipeline = pipeline};
    return found;
}

/* The protocol's form of the values is the same for all stages that get the same result. */
static void read_stage(const FozStage *stage, Found *found)
{
    ProtocolOptions options = {0};
    Attempt attempt = {0};
    found->module = stage->module;
    found->is_malformed = !specialization_read(stage->specialization, &options, &attempt);
    if (!found->is_malformed)
        found->variant =
            (Variant){alloc_format("%s", stage->entry), stage->stage, query_values(&options)};
    free((void *)options.specs);
}

static void read_piece(void *context, void *tools, size_t index)
{
    Plan *plan = context;
    ArchiveReader *reader = tools;
    Piece *piece = &plan->pieces[index];
    const Source *source = &plan->warm->sources.items[piece->source];
    const Contents *contents = &source->contents;
    sender_await_turn(&plan->warm->sender);
    for (uint32_t i = piece->start; i < piece->start + PIECE_PIPELINES; i++) {
        if (i >= contents->pipeline_count || contents->pipelines[i].missing != 0)
            continue;
        FozProblem problem;
        FozPipeline pipeline;
        if (archive_reader_open(reader, source, &problem) &&
            foz_decode_pipeline(reader->decoder, reader->fd, contents->pipelines[i].offset,
                                &pipeline, &problem)) {
            for (size_t stage = 0; stage < pipeline.stage_count; stage++)
                read_stage(&pipeline.stages[stage], add_found(piece, i));
        } else {
            FozProblem *copy = add_found(piece, i)->problem = alloc_array(1, sizeof problem);
            *copy = problem;
        }
    }
}

static void release_variant(Variant *variant)
{
    free(variant->entry);
    spec_release(&variant->values);
}

/* Takes the variant, and returns the place in Warm.variants of it or of its equal. */
static uint32_t intern_variant(Plan *plan, Variant *variant)
{
    Warm *warm = plan->warm;
    uint64_t digest = hash_bytes(digest_text(variant->stage, variant->entry), variant->values.items,
                                 variant->values.count * sizeof(SpecValue));
    uint64_t place = warm->variant_count;
    if (!index_find(&plan->variants, digest, &place)) {
        index_add(&plan->variants, digest, place);
        warm->variants = alloc_room(warm->variants, warm->variant_count, sizeof *variant);
        warm->variants[warm->variant_count++] = *variant;
        *variant = (Variant){0};
    }
    return (uint32_t)place;
}

/* Its own archive comes first, since nothing checks that one hash means one module in all. */
static void add_stage(Plan *plan, Source *source, Found *found)
{
    Reading *reading = &source->reading;
    uint64_t location = 0;
    if (!index_find(&plan->own, found->module, &location) &&
        !index_find(&plan->modules, found->module, &location)) {
        pipelines_add(
            &reading->waiting, &reading->waiting_count,
            (Pipeline){source->contents.pipelines[found->pipeline].offset, found->module});
    } else if (!found->is_malformed) {
        reading->stages = alloc_room(reading->stages, reading->stage_count, sizeof(Stage));
        reading->stages[reading->stage_count++] = (Stage){
            .module = {(uint32_t)(location >> 32), (uint32_t)location},
            .variant = intern_variant(plan, &found->variant),
            .pipeline = found->pipeline,
        };
    }
}

static void report_piece(void *context, size_t index)
{
    Plan *plan = context;
    Warm *warm = plan->warm;
    Piece *piece = &plan->pieces[index];
    Source *source = &warm->sources.items[piece->source];
    if (piece->start == 0) {
        index_free(&plan->own);
        index_modules(&plan->own, &warm->sources, piece->source);
    }
    for (size_t i = 0; i < piece->found_count; i++) {
        Found *found = &piece->found[i];
        if (found->problem) {
            reporter_problem(&warm->reporter, source, found->problem);
            source->is_incomplete |= found->problem->cause == FOZ_SYSTEM;
            source->reading.damaged++;
        } else {
            add_stage(plan, source, found);
        }
        free(found->problem);
        release_variant(&found->variant);
    }
    free(piece->found);
    reporter_note_game(&warm->reporter, source->game);
    reporter_advance_to(&warm->reporter,
                        (uint64_t)plan->unread * (index + 1) / plan->count / PIPELINES_PER_STEP);
}

void warm_read_pipelines(Warm *warm)
{
    Plan plan = {.warm = warm};
    for (uint32_t number = 1; number < warm->sources.count; number++) {
        const Source *source = &warm->sources.items[number];
        size_t unread = source_count_unread(source);
        plan.unread += unread;
        for (uint32_t start = 0; unread > 0 && start < source->contents.pipeline_count;
             start += PIECE_PIPELINES) {
            plan.pieces = alloc_room(plan.pieces, plan.count, sizeof(Piece));
            plan.pieces[plan.count++] = (Piece){.source = number, .start = start};
        }
    }
    if (plan.count == 0)
        return;
    if (warm->sources.count > 2)
        index_all_modules(&plan.modules, &warm->sources);
    parallel_run(&(ParallelWork){plan.count, warm->sender.threads, &plan, NULL,
                                 sizeof(ArchiveReader), read_piece, report_piece,
                                 archive_reader_release});
    index_free(&plan.modules);
    index_free(&plan.own);
    index_free(&plan.variants);
    free(plan.pieces);
}

void warm_release_variants(Warm *warm)
{
    for (size_t i = 0; i < warm->variant_count; i++)
        release_variant(&warm->variants[i]);
    free(warm->variants);
    warm->variants = NULL;
    warm->variant_count = 0;
}
