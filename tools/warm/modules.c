/* Asks for each module as a whole, in batches, and reports the modules in their order. */
#include "base/alloc.h"
#include "tools/warm/digest.h"
#include "tools/warm/forms.h"

#include <stdlib.h>
#include <unistd.h>

/* A batch ends early at this size, so that large modules spread over the threads. */
enum { BATCH_BYTES = 256 << 10 };

typedef enum AnswerKind {
    ANSWER_NONE, /* the run ended first */
    ANSWER_OUTCOME,
    ANSWER_PROBLEM,
} AnswerKind;

typedef struct Answer {
    AnswerKind kind;
    size_t place;  /* of the module in its source */
    Module module; /* as it is to be remembered */
    Outcome outcome;
    FozProblem problem;
} Answer;

/* A stretch of one source's modules: a batch to ask for, and between those any that are done. */
typedef struct Piece {
    Source *source;
    size_t start;
    size_t end;
    size_t answer_count;
    Answer *answers; /* from its work until its report */
} Piece;

typedef struct Plan {
    Warm *warm;
    Piece *pieces;
    size_t count;
} Plan;

/* Marks keep no text, so a module whose remark is to be shown is asked for again. */
static bool must_ask(const Warm *warm, const Source *source, const Module *module)
{
    if (module->state == ENTRY_TO_DO)
        return true;
    bool shows_remarks = !warm->repeating && (!source->path || warm->options->json);
    return module->state == ENTRY_DONE && module->has_remark && shows_remarks;
}

static void plan_source(Plan *plan, Source *source)
{
    size_t batch_size = crew_batch_size(plan->warm->options);
    const Contents *contents = &source->contents;
    for (size_t place = 0; place < contents->module_count;) {
        Piece piece = {.source = source, .start = place};
        for (uint64_t bytes = 0; place < contents->module_count &&
                                 piece.answer_count < batch_size && bytes < BATCH_BYTES;
             place++) {
            if (must_ask(plan->warm, source, &contents->modules[place])) {
                piece.answer_count++;
                bytes += contents->modules[place].entry_size;
            }
        }
        piece.end = place;
        plan->pieces = alloc_room(plan->pieces, plan->count, sizeof piece);
        plan->pieces[plan->count++] = piece;
    }
}

/* After a loss all is asked for again, when a pipe would be empty, or would never open. */
static const Job *keep_if_pipe(Job *job, const Module *module)
{
    if (module->hash == 0 && !job->error && !job->kept.bytes)
        job->error = input_read(job->input, &job->kept);
    return job;
}

/* False, with the answer given, if there is nothing to send. */
static bool load(const Warm *warm, const Source *source, int fd, Tools *tools, Task *task,
                 Answer *answer)
{
    char *error = NULL;
    *task = (Task){.settings = &warm->options->optimizer, .optimizer = task->optimizer};
    if (!source->path) {
        const Job *job = keep_if_pipe(&source->jobs.jobs[answer->place], &answer->module);
        error = batch_load(&warm->options->optimizer, job, task);
    } else if (source_read_module(crew_decoder(tools), fd, answer->module.offset, &task->input,
                                  &answer->problem)) {
        error = spec_resolve(&warm->options->optimizer.spec, &task->input, &task->values);
    } else {
        answer->kind = ANSWER_PROBLEM;
        return false;
    }
    Module *module = &answer->module;
    module->status = error ? OPTIMIZE_INVALID : OPTIMIZE_UNCHANGED;
    module->forms = error ? 0 : forms_choose(warm->options, source, &task->input);
    if (module->forms & FORM_VARIANTS)
        module->digest = digest_bytes(0, task->input.bytes, task->input.size);
    if (!error && module_is_sent(module))
        return true;
    answer->kind = ANSWER_OUTCOME;
    answer->outcome =
        (Outcome){.status = module->status, .reason = error, .in_bytes = task->input.size};
    module->state = ENTRY_DONE;
    batch_unload(task);
    return false;
}

static void take_reply(Warm *warm, Task *task, Answer *answer)
{
    bool answered = crew_accept(warm, &task->reply);
    if (task->reply.status == SPVCACHE_CACHE_FULL)
        return;
    remote_take_reply(task);
    answer->outcome = batch_outcome(task);
    answer->kind = ANSWER_OUTCOME;
    answer->module.state = answered && crew_is_final(&task->reply) ? ENTRY_DONE : ENTRY_TO_DO;
    if (answer->outcome.status == OPTIMIZE_INVALID || (task->reply.flags & SPVCACHE_DENIED))
        answer->module.forms = FORM_WHOLE; /* its other forms would fare no better */
}

/* For modules with both forms. The first is the one reported, unless this one was not stored. */
static void ask_for_layer_too(Warm *warm, Task *tasks, Answer *const *answers, size_t count)
{
    SpvcacheRequest requests[WARM_BATCH] = {0};
    SpvcacheResult results[WARM_BATCH];
    size_t places[WARM_BATCH];
    size_t asked = 0;
    for (size_t i = 0; i < count; i++) {
        const Module *module = &answers[i]->module;
        if (module->forms != (FORM_WHOLE | FORM_FOR_LAYER) || !crew_is_final(&tasks[i].reply) ||
            tasks[i].reply.status == SPVCACHE_INVALID)
            continue;
        requests[asked] = forms_layer_request(warm, &tasks[i].input);
        requests[asked].ticket = tasks[i].reply.ticket;
        places[asked++] = i;
    }
    remote_get_many(&warm->remote, requests, results, asked);
    for (size_t i = 0; i < asked; i++) {
        SpvcacheResult *first = &tasks[places[i]].reply;
        if (crew_accept(warm, &results[i]) && crew_is_final(&results[i])) {
            spvcache_release(&results[i]);
        } else {
            spvcache_release(first);
            *first = results[i];
        }
    }
}

static void ask(Warm *warm, const Piece *piece, int fd, Tools *tools)
{
    SpvcacheRequest requests[WARM_BATCH] = {0};
    SpvcacheResult results[WARM_BATCH];
    SpvcacheSpecialization specializations[WARM_BATCH];
    Answer *sent[WARM_BATCH];
    size_t count = 0;
    for (Answer *answer = piece->answers; answer < piece->answers + piece->answer_count; answer++) {
        Task *task = &tools->tasks[count];
        if (!load(warm, piece->source, fd, tools, task, answer))
            continue;
        specializations[count] = remote_specialization(&task->values);
        requests[count] = answer->module.forms & FORM_WHOLE
                              ? remote_request(&warm->remote, &warm->options->optimizer,
                                               &task->input, &specializations[count])
                              : forms_layer_request(warm, &task->input);
        sent[count++] = answer;
    }
    remote_get_many(&warm->remote, requests, results, count);
    for (size_t i = 0; i < count; i++)
        tools->tasks[i].reply = results[i];
    ask_for_layer_too(warm, tools->tasks, sent, count);
    for (size_t i = 0; i < count; i++) {
        take_reply(warm, &tools->tasks[i], sent[i]);
        batch_unload(&tools->tasks[i]);
        free((void *)specializations[i].entries);
    }
}

static void work(void *context, void *tools, size_t index)
{
    Plan *plan = context;
    Warm *warm = plan->warm;
    Piece *piece = &plan->pieces[index];
    const Source *source = piece->source;
    /* Each file gets its line even with no daemon, as it does from `get`. */
    if (piece->answer_count == 0 || (source->path ? !crew_goes_on(warm) : warm->full))
        return;
    Answer *answer = piece->answers = alloc_array(piece->answer_count, sizeof *piece->answers);
    for (size_t place = piece->start; place < piece->end; place++)
        if (must_ask(warm, source, &source->contents.modules[place]))
            *answer++ = (Answer){.place = place, .module = source->contents.modules[place]};

    int fd = source->path ? source_open(source, &piece->answers->problem) : -1;
    if (source->path && fd < 0)
        piece->answers->kind = ANSWER_PROBLEM;
    else
        ask(warm, piece, fd, tools);
    if (fd >= 0)
        close(fd);
}

static void write_down(Warm *warm, Source *source, Answer *answer)
{
    Module *module = &source->contents.modules[answer->place];
    const Outcome *outcome = &answer->outcome;
    if (answer->kind == ANSWER_PROBLEM) {
        account_problem(&warm->account, source, &answer->problem);
        module->state = answer->problem.cause == FOZ_SYSTEM ? ENTRY_TO_DO : ENTRY_DAMAGED;
    } else if (answer->kind == ANSWER_OUTCOME) {
        *module = answer->module;
        module->status = (uint8_t)outcome->status;
        module->seconds = outcome->seconds;
        module->in_bytes = (uint32_t)outcome->in_bytes;
        module->out_bytes = (uint32_t)outcome->out_bytes;
        module->has_remark = outcome->reason || outcome->warning || outcome->fallback;
        if (!warm->repeating && !module_is_sent(module))
            account_unasked_module(&warm->account, source, answer->place);
        else if (!warm->repeating)
            account_module(&warm->account, source, answer->place, outcome);
        else if (outcome->unserved)
            account_trouble(&warm->account, outcome->reason);
    }
    free(outcome->reason);
    free(outcome->warning);
}

static void report(void *context, size_t index)
{
    Plan *plan = context;
    Warm *warm = plan->warm;
    Piece *piece = &plan->pieces[index];
    Source *source = piece->source;
    size_t answered = 0;
    size_t fresh = 0;
    for (size_t place = piece->start; place < piece->end; place++) {
        const Module *module = &source->contents.modules[place];
        if (!must_ask(warm, source, module)) {
            if (module->state == ENTRY_DONE && !warm->repeating)
                account_unasked_module(&warm->account, source, place);
        } else if (piece->answers) {
            fresh += module->state == ENTRY_TO_DO && piece->answers[answered].kind != ANSWER_NONE;
            write_down(warm, source, &piece->answers[answered++]);
        }
    }
    free(piece->answers);
    if (fresh > 0) {
        account_note_game(&warm->account, source->game);
        account_advance(&warm->account, fresh);
        ledger_note(warm, source);
    }
}

void warm_modules(Warm *warm)
{
    Plan plan = {.warm = warm};
    for (size_t i = 0; i < warm->sources.count; i++)
        plan_source(&plan, &warm->sources.items[i]);
    crew_run(warm, plan.count, &plan, work, report);
    free(plan.pieces);
}
