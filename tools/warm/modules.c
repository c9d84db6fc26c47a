/* Reads and sends the pieces of the plan on several threads, and reports the modules in order. */
#include "tools/common/alloc.h"
#include "tools/common/parallel.h"
#include "tools/warm/digest.h"
#include "tools/warm/plan.h"

#include <stdlib.h>

/* Once the cache is full, about so many pieces are still read, to learn how much room they need. */
enum { SAMPLED_PIECES = 256 };

/* What became of an item that needed its module's code. */
typedef struct Answer {
    bool has_problem;
    FozProblem problem;
    Task task; /* only its outcome outlasts the work */
    uint8_t forms;
    size_t first_query;
    size_t module_queries; /* those of the variants follow them */
    size_t query_count;
    bool has_outcome;
    bool is_module_done;
    bool are_variants_done;
    VariantCounts variants;
    Demand demand;
    uint64_t digest; /* of a file that the full cache has refused, or 0 */
} Answer;

typedef struct Sending {
    Plan plan;
    size_t steps_before; /* of the progress */
    Index refused_files; /* their digests, since folders often hold one module many times */
} Sending;

/* After a loss all is asked for again, when a pipe would be empty, or would never open. */
static const Job *keep_if_pipe(Job *job, const Module *module)
{
    if (module->hash == 0 && !job->error && !job->kept.bytes)
        job->error = input_read(job->input, &job->kept);
    return job;
}

/* False, with the answer given, if there is nothing to send. */
static bool load(const Warm *warm, Location location, ArchiveReader *reader, Answer *answer)
{
    const Source *source = &warm->sources.items[location.source];
    const Module *module = sources_module(&warm->sources, location);
    Task *task = &answer->task;
    task->settings = &warm->settings->optimizer;
    FozModule decoded;
    char *error = NULL;
    if (!source->path) {
        const Job *job = keep_if_pipe(&source->jobs.jobs[location.place], module);
        error = task_load(task->settings, job, task);
    } else if (archive_reader_open(reader, source, &answer->problem) &&
               foz_decode_module(reader->decoder, reader->fd, module->offset, &decoded,
                                 &answer->problem)) {
        task->input = input_copy(decoded.code, decoded.size);
        error = spec_resolve(&task->settings->spec, &task->input, &task->values);
    } else {
        answer->has_problem = true;
        return false;
    }
    task->outcome =
        (Outcome){.status = error ? OPTIMIZE_INVALID : OPTIMIZE_UNCHANGED, .reason = error};
    return !error;
}

static void add_queries(const Warm *warm, const Item *item, Answer *answer, Queries *queries)
{
    const Task *task = &answer->task;
    bool is_archived = warm->sources.items[item->module.source].path != NULL;
    answer->forms = forms_choose(task->settings, &task->input, is_archived);
    answer->first_query = queries->count;
    if (item->action == ACTION_SEND)
        forms_add_module(queries, task, answer->forms);
    answer->module_queries = queries->count - answer->first_query;
    for (size_t i = 0; (answer->forms & FORM_VARIANTS) && i < item->stage_count; i++)
        if (i == 0 || item->stages[i].variant != item->stages[i - 1].variant)
            forms_add_variant(queries, task, &warm->variants[item->stages[i].variant]);
    answer->query_count = queries->count - answer->first_query;
}

/* Of a module's two forms the first is reported, unless the other is not done. A hit needs both. */
static void take_module_results(Answer *answer, const Query *queries)
{
    const Query *reported = queries;
    if (answer->module_queries > 1 && !query_is_done(&queries[1]))
        reported++;
    answer->is_module_done = query_is_done(queries) && query_is_done(reported);
    answer->has_outcome = reported->result.status != SPVCACHE_CACHE_FULL;
    if (answer->has_outcome) {
        answer->task.reply = reported->result;
        remote_take_reply(&answer->task);
        for (size_t i = 0; i < answer->module_queries; i++)
            answer->task.outcome.hit &= (queries[i].result.flags & SPVCACHE_HIT) != 0;
    }
}

static void take_results(const Item *item, Answer *answer, const Query *queries)
{
    if (answer->module_queries > 0)
        take_module_results(answer, queries);
    for (size_t i = answer->module_queries; i < answer->query_count; i++) {
        const Query *query = &queries[i];
        answer->are_variants_done &= query_is_done(query);
        answer->variants.asked += query->is_answered;
        answer->variants.hits += (query->result.flags & SPVCACHE_HIT) != 0;
        answer->variants.invalid += query->result.status == SPVCACHE_INVALID;
    }
    answer->demand = demand_of(queries, answer->query_count);
    if (item->action != ACTION_SEND)
        answer->demand.originals = 0;
    if (item->module.source == 0 && answer->demand.unanswered > 0)
        answer->digest = hash_bytes(0, answer->task.input.bytes, answer->task.input.size);
}

static void finish_answer(const Item *item, Answer *answer, const Queries *queries)
{
    Task *task = &answer->task;
    answer->has_outcome = answer->is_module_done = answer->are_variants_done = !answer->has_problem;
    if (answer->query_count > 0)
        take_results(item, answer, &queries->items[answer->first_query]);
    task->outcome = task_outcome(task);
    task_unload(task);
    optimizer_destroy(task->optimizer);
}

/* How many pieces this one stands for: 0 if it is left out, and more than 1 if it is a sample. */
static size_t weigh_piece(const Plan *plan, size_t index)
{
    const Sender *sender = &plan->warm->sender;
    /* Each file gets its line even with no daemon, as it does from `get`. */
    if (!plan->pieces[index].source->path || !sender_has_stopped(sender))
        return 1;
    size_t stride = plan->piece_count / SAMPLED_PIECES + 1;
    return !sender->failure && index % stride == 0 ? stride : 0;
}

static void send_piece(void *context, void *reader, size_t index)
{
    Plan *plan = &((Sending *)context)->plan;
    Warm *warm = plan->warm;
    Piece *piece = &plan->pieces[index];
    piece->weight = weigh_piece(plan, index);
    if (piece->loads == 0 || piece->weight == 0)
        return;
    sender_await_turn(&warm->sender);
    const Item *end = &plan->items[piece->end];
    Queries queries = {0};
    Answer *answer = piece->answers = alloc_array(piece->loads, sizeof(Answer));
    for (const Item *item = &plan->items[piece->start]; item < end; item++) {
        if (item_needs_code(item) && load(warm, item->module, reader, answer))
            add_queries(warm, item, answer, &queries);
        answer += item_needs_code(item);
    }
    sender_send(&warm->sender, &queries);
    answer = piece->answers;
    for (const Item *item = &plan->items[piece->start]; item < end; item++)
        if (item_needs_code(item))
            finish_answer(item, answer++, &queries);
    free(queries.items);
}

static void note_problem(Warm *warm, Location location, const FozProblem *problem)
{
    Source *source = &warm->sources.items[location.source];
    Module *module = sources_module(&warm->sources, location);
    if (module->state != MODULE_DAMAGED)
        reporter_problem(&warm->reporter, source, problem);
    if (problem->cause != FOZ_SYSTEM) {
        module->state = MODULE_DAMAGED;
        source->marked = 0;
    }
}

/* Other threads may be reading its hash and offset. */
static void note_outcome(Warm *warm, Location location, const Answer *answer)
{
    Source *source = &warm->sources.items[location.source];
    Module *module = sources_module(&warm->sources, location);
    const Outcome *outcome = &answer->task.outcome;
    if (module->state == MODULE_TO_DO)
        source->marked = 0;
    module->state = answer->is_module_done ? MODULE_DONE : MODULE_TO_DO;
    module->status = (uint8_t)outcome->status;
    module->forms = answer->forms;
    module->seconds = outcome->seconds;
    module->in_bytes = (uint32_t)outcome->in_bytes;
    module->out_bytes = (uint32_t)outcome->out_bytes;
    module->has_remark = outcome->reason || outcome->warning || outcome->fallback;
    reporter_module(&warm->reporter, source, location.place, outcome);
}

static void note_answer(Sending *sending, const Piece *piece, const Item *item, Answer *answer)
{
    Warm *warm = sending->plan.warm;
    if (answer->has_problem) {
        note_problem(warm, item->module, &answer->problem);
        piece->source->is_incomplete |= answer->problem.cause == FOZ_SYSTEM;
    } else {
        piece->source->is_incomplete |= !answer->is_module_done || !answer->are_variants_done;
    }
    if (item->action == ACTION_SEND && answer->has_outcome)
        note_outcome(warm, item->module, answer);
    reporter_variants(&warm->reporter, &answer->variants);
    if (answer->digest == 0 || index_add(&sending->refused_files, answer->digest, 0))
        demand_add(&warm->demand, answer->demand, piece->weight);
    free(answer->task.outcome.reason);
    free(answer->task.outcome.warning);
}

static void note_progress(const Sending *sending, const Piece *piece)
{
    const Plan *plan = &sending->plan;
    Reporter *reporter = &plan->warm->reporter;
    uint64_t steps = reporter->progress.total - sending->steps_before;
    uint64_t work = plan->pieces[plan->piece_count - 1].work_until;
    if (piece->loads > 0)
        reporter_note_game(reporter, piece->source->game);
    if (work > 0)
        steps = steps * piece->work_until / work;
    reporter_advance_to(reporter, sending->steps_before + (size_t)steps);
}

static void report_piece(void *context, size_t index)
{
    Sending *sending = context;
    const Plan *plan = &sending->plan;
    Warm *warm = plan->warm;
    Piece *piece = &plan->pieces[index];
    Answer *answer = piece->answers;
    for (size_t i = piece->start; i < piece->end; i++) {
        const Item *item = &plan->items[i];
        if (item->action == ACTION_RECALL)
            reporter_module(&warm->reporter, piece->source, item->module.place, NULL);
        if (item_needs_code(item) && answer)
            note_answer(sending, piece, item, answer++);
    }
    piece->source->is_incomplete |= piece->weight == 0;
    free(piece->answers);
    if (index + 1 == plan->piece_count || piece[1].source != piece->source)
        source_finish_reading(&warm->sources, piece->source);
    if (sender_has_stopped(&warm->sender))
        return;
    note_progress(sending, piece);
    if (progress_clock() >= warm->next_marking)
        marks_save(warm);
}

void warm_send_modules(Warm *warm)
{
    Sending sending = {.plan = plan_make(warm), .steps_before = warm->reporter.progress.done};
    parallel_run(&(ParallelWork){sending.plan.piece_count, warm->sender.threads, &sending, NULL,
                                 sizeof(ArchiveReader), send_piece, report_piece,
                                 archive_reader_release});
    index_free(&sending.refused_files);
    free(sending.plan.items);
    free(sending.plan.pieces);
}
