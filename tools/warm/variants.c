/* Asks for a list of variants, module by module, so that a worker prepares each once. */
#include "base/alloc.h"
#include "tools/warm/forms.h"
#include "tools/warm/stages.h"

#include <stdlib.h>
#include <unistd.h>

/* A batch ends early once its variants' modules add up to this, so that progress shows. */
enum { BATCH_BYTES = 4 << 20 };

typedef struct Piece {
    size_t start;
    size_t count;
    VariantCounts counts;
    size_t settled; /* variants that need not be asked for again */
    char *trouble;  /* why the daemon gave no answer, or NULL */
} Piece;

typedef struct Plan {
    Warm *warm;
    const Variant *variants;
    size_t variant_count;
    Piece *pieces;
    size_t count;
    size_t settled;
    size_t steps; /* of progress that the whole list stands for */
} Plan;

typedef struct Loaded {
    Input code;
    SpvcacheTicket ticket;
} Loaded;

/* A piece while it is worked on. Each module is in the place of its first variant. */
typedef struct Batch {
    const Variant *variants;
    size_t first_of[WARM_BATCH];
    Loaded modules[WARM_BATCH];
} Batch;

static int compare_modules(const void *left, const void *right)
{
    const Variant *a = left;
    const Variant *b = right;
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    return (a->module > b->module) - (a->module < b->module);
}

static void plan_pieces(Plan *plan)
{
    size_t batch_size = crew_batch_size(plan->warm->options);
    for (size_t next = 0; next < plan->variant_count;) {
        Piece piece = {.start = next};
        for (uint64_t bytes = 0;
             next < plan->variant_count && piece.count < batch_size && bytes < BATCH_BYTES;
             piece.count++)
            bytes += plan->variants[next++].module->in_bytes;
        plan->pieces = alloc_room(plan->pieces, plan->count, sizeof piece);
        plan->pieces[plan->count++] = piece;
    }
}

/* Empty if it cannot be read any more. */
static Input read_module(const Variant *variant, Tools *tools)
{
    FozProblem problem;
    Input code = {0};
    int fd = source_open(variant->source, &problem);
    if (fd >= 0) {
        source_read_module(crew_decoder(tools), fd, variant->module->offset, &code, &problem);
        close(fd);
    }
    return code;
}

static void take_reply(Warm *warm, Piece *piece, const SpvcacheResult *result)
{
    if (crew_accept(warm, result)) {
        piece->settled += crew_is_final(result);
        piece->counts.asked++;
        piece->counts.hits += (result->flags & SPVCACHE_HIT) != 0;
        piece->counts.invalid += result->status == SPVCACHE_INVALID;
    } else if (result->status != SPVCACHE_CACHE_FULL && !piece->trouble) {
        piece->trouble = alloc_format("%s", result->reason);
    }
}

/* Asks for each module's first variant, which brings its ticket, or for all the others. */
static void ask(Warm *warm, Piece *piece, Batch *batch, bool firsts)
{
    SpvcacheRequest requests[WARM_BATCH] = {0};
    SpvcacheResult results[WARM_BATCH];
    SpvcacheSpecialization specializations[WARM_BATCH];
    Loaded *modules[WARM_BATCH];
    size_t count = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const Variant *variant = &batch->variants[i];
        Loaded *module = &batch->modules[batch->first_of[i]];
        if ((batch->first_of[i] == i) != firsts || !module->code.bytes)
            continue;
        specializations[count] = remote_specialization(&variant->values);
        requests[count] = forms_variant_request(warm, &module->code, variant->entry, variant->stage,
                                                &specializations[count]);
        requests[count].ticket = module->ticket;
        modules[count++] = module;
    }
    remote_get_many(&warm->remote, requests, results, count);
    for (size_t i = 0; i < count; i++) {
        modules[i]->ticket = results[i].ticket;
        take_reply(warm, piece, &results[i]);
        spvcache_release(&results[i]);
        free((void *)specializations[i].entries);
    }
}

static void work(void *context, void *tools, size_t index)
{
    Plan *plan = context;
    Piece *piece = &plan->pieces[index];
    Batch batch = {.variants = plan->variants + piece->start};
    if (!crew_goes_on(plan->warm))
        return;
    for (size_t i = 0; i < piece->count; i++) {
        bool is_first = i == 0 || batch.variants[i].module != batch.variants[i - 1].module;
        batch.first_of[i] = is_first ? i : batch.first_of[i - 1];
        if (is_first)
            batch.modules[i].code = read_module(&batch.variants[i], tools);
    }
    ask(plan->warm, piece, &batch, true);
    ask(plan->warm, piece, &batch, false);
    for (size_t i = 0; i < piece->count; i++)
        free(batch.modules[i].code.bytes);
}

static size_t steps_before(const Plan *plan, size_t variant)
{
    return (size_t)((uint64_t)plan->steps * variant / plan->variant_count);
}

static void report(void *context, size_t index)
{
    Plan *plan = context;
    Piece *piece = &plan->pieces[index];
    Account *account = &plan->warm->account;
    plan->settled += piece->settled;
    if (!plan->warm->repeating)
        account_variants(account, &piece->counts);
    if (piece->trouble)
        account_trouble(account, piece->trouble);
    free(piece->trouble);
    account_note_game(account, plan->variants[piece->start].source->game);
    if (piece->counts.asked > 0)
        account_advance(account, steps_before(plan, piece->start + piece->count) -
                                     steps_before(plan, piece->start));
}

bool variants_ask(Warm *warm, Variant *variants, size_t count, size_t steps)
{
    if (count == 0) {
        account_advance(&warm->account, steps);
        return true;
    }
    qsort(variants, count, sizeof *variants, compare_modules);
    Plan plan = {.warm = warm, .variants = variants, .variant_count = count, .steps = steps};
    plan_pieces(&plan);
    crew_run(warm, plan.count, &plan, work, report);
    free(plan.pieces);
    return plan.settled == count;
}
