/* Asks for a list of variants by ticket, module by module, so that a worker prepares each once. */
#include "clients/cli/common/alloc.h"
#include "clients/cli/warm/stages.h"
#include "clients/lib/stage.h"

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

/* False if the module cannot be read any more. */
static bool ask_with_code(Warm *warm, const Variant *variant, Tools *tools, SpvcacheRequest request,
                          SpvcacheResult *result)
{
    FozProblem problem;
    FozModule module;
    int fd = source_open(variant->source, &problem);
    if (fd < 0)
        return false;
    bool read =
        foz_decode_module(crew_decoder(tools), fd, variant->module->offset, &module, &problem);
    close(fd);
    if (read) {
        request.code = module.code;
        request.size = module.size;
        spvcache_release(result);
        remote_get_many(&warm->remote, &request, result, 1);
    }
    return read;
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

/* Inflating a module can cost more than its variant, so the code is left out at first. If the
 * ticket has lapsed, the empty module that is sent in its place comes back as invalid. */
static void work(void *context, void *tools, size_t index)
{
    Plan *plan = context;
    Warm *warm = plan->warm;
    Piece *piece = &plan->pieces[index];
    const Variant *variants = plan->variants + piece->start;
    size_t count = piece->count;
    if (!crew_goes_on(warm))
        return;
    SpvcacheRequest requests[WARM_BATCH];
    SpvcacheResult results[WARM_BATCH];
    SpvcacheSpecialization specializations[WARM_BATCH];
    for (size_t i = 0; i < count; i++) {
        specializations[i] = remote_specialization(&variants[i].values);
        requests[i] = remote_request(&warm->remote, warm->options, &(Input){0}, NULL);
        requests[i].ticket = variants[i].module->ticket;
        stage_ask_for_variant(&requests[i], variants[i].entry, variants[i].stage,
                              &specializations[i]);
    }
    remote_get_many(&warm->remote, requests, results, count);
    for (size_t i = 0; i < count; i++) {
        if (results[i].status != SPVCACHE_INVALID ||
            ask_with_code(warm, &variants[i], tools, requests[i], &results[i]))
            take_reply(warm, piece, &results[i]);
        spvcache_release(&results[i]);
        free((void *)specializations[i].entries);
    }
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
