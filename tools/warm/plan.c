/* A source's items are its own modules in their order, then those that it needs of other archives.
 */
#include "tools/warm/plan.h"

#include "tools/common/alloc.h"

#include <stdlib.h>

/* These keep items and pieces small, so that the work spreads over the threads and progress shows.
 */
enum { ITEM_VARIANTS = 32, PIECE_BYTES = 256 << 10 };

typedef struct Planner {
    Plan plan;
    uint64_t piece_bytes; /* of the last piece */
    uint64_t work;
} Planner;

static uint64_t location_key(Location location)
{
    return (uint64_t)location.source << 32 | location.place;
}

static int compare_stages(const void *left, const void *right)
{
    const Stage *a = left;
    const Stage *b = right;
    if (location_key(a->module) != location_key(b->module))
        return location_key(a->module) < location_key(b->module) ? -1 : 1;
    return (a->variant > b->variant) - (a->variant < b->variant);
}

static Piece *add_piece(Planner *planner, Source *source)
{
    Plan *plan = &planner->plan;
    plan->pieces = alloc_room(plan->pieces, plan->piece_count, sizeof(Piece));
    Piece *piece = &plan->pieces[plan->piece_count++];
    *piece = (Piece){source, plan->item_count, plan->item_count, .work_until = planner->work};
    planner->piece_bytes = 0;
    return piece;
}

static void add_item(Planner *planner, Item item, size_t variants)
{
    Plan *plan = &planner->plan;
    Piece *piece = &plan->pieces[plan->piece_count - 1];
    if (piece->loads == plan->warm->sender.batch_size || planner->piece_bytes >= PIECE_BYTES)
        piece = add_piece(planner, piece->source);
    plan->items = alloc_room(plan->items, plan->item_count, sizeof item);
    plan->items[plan->item_count++] = item;
    piece->end++;
    if (!item_needs_code(&item))
        return;
    uint64_t work = variants > 1 ? variants : 1;
    piece->loads++;
    piece->work_until = planner->work += work;
    planner->piece_bytes += work * sources_module(&plan->warm->sources, item.module)->entry_size;
}

/* Adds the items for one module. Its stages, if any, start at `*next`, which moves past them. */
static void add_module(Planner *planner, const Reading *reading, size_t *next, Item item)
{
    const Module *module = sources_module(&planner->plan.warm->sources, item.module);
    bool may_have_variants = module->state == MODULE_TO_DO ||
                             (module->state == MODULE_DONE && (module->forms & FORM_VARIANTS));
    size_t variants = 0;
    for (; *next < reading->stage_count; ++*next) {
        const Stage *stage = &reading->stages[*next];
        if (location_key(stage->module) != location_key(item.module))
            break;
        if (!may_have_variants)
            continue;
        bool is_new = variants == 0 || stage->variant != stage[-1].variant;
        if (is_new && variants == ITEM_VARIANTS) {
            add_item(planner, item, variants);
            item = (Item){.module = item.module};
            variants = 0;
        }
        if (item.stage_count++ == 0)
            item.stages = stage;
        variants += is_new;
    }
    if (item.action != ACTION_NONE || variants > 0)
        add_item(planner, item, variants);
}

/* Marks keep no text, so a module whose remark is to be shown is asked for again. */
static Action choose_action(const Warm *warm, const Source *source, const Module *module)
{
    if (module->state == MODULE_TO_DO)
        return ACTION_SEND;
    if (module->state == MODULE_DAMAGED || warm->reporter.is_repeating)
        return ACTION_NONE;
    bool shows_remarks = !source->path || warm->settings->json;
    return module->has_remark && shows_remarks ? ACTION_SEND : ACTION_RECALL;
}

static void add_source(Planner *planner, uint32_t number)
{
    Warm *warm = planner->plan.warm;
    Source *source = &warm->sources.items[number];
    const Reading *reading = &source->reading;
    if (reading->stage_count > 0)
        qsort(reading->stages, reading->stage_count, sizeof(Stage), compare_stages);
    add_piece(planner, source);

    size_t own_start = 0;
    while (own_start < reading->stage_count && reading->stages[own_start].module.source < number)
        own_start++;
    size_t own_end = own_start;
    for (uint32_t place = 0; place < source->contents.module_count; place++) {
        Action action = choose_action(warm, source, &source->contents.modules[place]);
        add_module(planner, reading, &own_end, (Item){{number, place}, .action = action});
    }
    for (size_t next = 0; next < own_start;)
        add_module(planner, reading, &next, (Item){.module = reading->stages[next].module});
    for (size_t next = own_end; next < reading->stage_count;)
        add_module(planner, reading, &next, (Item){.module = reading->stages[next].module});
}

Plan plan_make(Warm *warm)
{
    Planner planner = {.plan.warm = warm};
    for (uint32_t number = 0; number < warm->sources.count; number++)
        add_source(&planner, number);
    return planner.plan;
}
