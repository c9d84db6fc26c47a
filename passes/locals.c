#include "passes/locals.h"

#include "ir/operands.h"
#include "passes/memory.h"

static inline void add_place(Module *m, Locals *locals, Id pointer, Place place)
{
    if (locals->place_count == locals->place_capacity) {
        locals->place_capacity *= 2;
        locals->places = memcpy(ARENA_ARRAY(m->temp, Place, locals->place_capacity), locals->places,
                                locals->place_count * sizeof(Place));
    }
    m->scratch[pointer] = locals->place_count;
    locals->places[locals->place_count++] = place;
}

static void list_variables(Module *m, const Function *function, bool with_aggregates,
                           Locals *locals)
{
    uint32_t most = 0;
    FOR_VARIABLES (id, m, function)
        most++;
    *locals = (Locals){.place_count = 1, .place_capacity = 2 * most + 1};
    locals->items = ARENA_ARRAY(m->temp, Local, most);
    locals->places = ARENA_ARRAY(m->temp, Place, locals->place_capacity);
    FOR_VARIABLES (id, m, function) {
        Id type = type_pointee(m, type_of(m, id));
        if (!type || has_trait(m, type, TRAIT_UNCOPYABLE) || variable_memory(m, id) != MEMORY_OWN ||
            (!with_aggregates && type_is_aggregate(m, type)))
            continue;
        Local *local = &locals->items[locals->count++];
        *local = (Local){.variable = id, .type = type, .promotable = true, .last_store = NO_BLOCK};
        add_place(m, locals, id, (Place){.local = local, .type = type});
    }
}

/* An access chain or a copy. False unless every index is a constant within its range, bar one
 * into a vector. */
static bool derive_place(Module *m, Locals *locals, Id id, Place base)
{
    const Inst *inst = inst_at(m, id);
    uint32_t length = base.path.count + inst->count - 1;
    if (length > MAX_INDICES)
        return false;
    if (base.path.count)
        module_spend(m, base.path.count, "access chains");
    uint32_t *path = ARENA_ARRAY(m->temp, uint32_t, length);
    for (uint32_t i = 0; i < base.path.count; i++)
        path[i] = base.path.words[i];
    Id type = base.type;
    Place place = base;
    place.path.words = path;
    for (uint32_t i = 1; i < inst->count; i++) {
        uint32_t index = 0;
        if (constant_index(m, inst->args[i], &index)) {
            path[place.path.count++] = index;
        } else if (type_lanes(m, type) && !is_constant(m, inst->args[i])) {
            place.lane = inst->args[i];
            place.vector_type = type;
        } else {
            return false;
        }
        type = type_member(m, type, index);
    }
    place.type = type_pointee(m, inst->type);
    add_place(m, locals, id, place);
    return type && type == place.type;
}

/* For an access in a block that has not yet stored to the variable. */
static inline void note_block(Module *m, Locals *locals, const Cfg *cfg, uint32_t b, Local *local,
                              bool overwrites)
{
    if (local->accessed || !overwrites)
        local->outlives_block = true;
    /* Most variables never get this far, so their first store is listed only now. */
    if (local->last_store != NO_BLOCK && !local->store_blocks)
        chain_push(m->temp, &locals->blocks, &local->store_blocks, local->last_store);
    if (!local->accessed) {
        local->home = overwrites ? b : 0;
        list_push(m->temp, &locals->accessed, local - locals->items);
    } else if (!dominates(cfg, local->home, b)) {
        local->home = 0;
    }
    local->accessed = true;
    if (!overwrites && !chain_starts_with(&locals->blocks, local->read_blocks, b))
        chain_push(m->temp, &locals->blocks, &local->read_blocks, b);
}

static inline bool note_access(Module *m, Locals *locals, const Cfg *cfg, uint32_t b,
                               const Inst *inst)
{
    const Place *place = &locals->places[m->scratch[inst->args[0]]];
    Local *local = place->local;
    bool is_store = inst->op == SpvOpStore;
    bool overwrites = is_store && place->path.count == 0 && !place->lane;
    if (!cfg->blocks[b].reachable) {
        local->outlives_block = true;
    } else {
        local->last_read = overwrites ? local->last_read : b;
        if (local->last_store != b) {
            note_block(m, locals, cfg, b, local, overwrites);
            local->last_store = is_store ? b : local->last_store;
            if (is_store && local->outlives_block)
                chain_push(m->temp, &locals->blocks, &local->store_blocks, b);
        }
    }
    return is_plain_access(inst) &&
           (is_store ? type_of(m, inst->args[1]) : inst->type) == place->type;
}

static inline void rule_out(const Module *m, Locals *locals, Id pointer)
{
    if (m->scratch[pointer])
        locals->places[m->scratch[pointer]].local->promotable = false;
}

/* Only a first operand can be a use that is understood. */
static inline void rule_out_later_operands(Module *m, Locals *locals, Inst *inst)
{
    FOR_ID_ARGS (arg, inst)
        if (arg != inst->args)
            rule_out(m, locals, resolve_arg(m, inst, arg));
}

static inline void scan_access(Module *m, Locals *locals, const Cfg *cfg, uint32_t b, Id id)
{
    Inst *inst = inst_at(m, id);
    if (inst->id_end > 2)
        rule_out_later_operands(m, locals, inst);
    else if (inst->op == SpvOpStore)
        rule_out(m, locals, resolve_arg(m, inst, &inst->args[1]));
    Id pointer = resolve_arg(m, inst, inst->args);
    if (!m->scratch[pointer])
        return;
    list_push(m->temp, &locals->uses, id);
    if (!note_access(m, locals, cfg, b, inst))
        rule_out(m, locals, pointer);
}

__attribute__((noinline)) static void scan_other_use(Module *m, Locals *locals, Id id)
{
    Inst *inst = inst_at(m, id);
    rule_out_later_operands(m, locals, inst);
    Id pointer = inst->holes & 1 ? 0 : resolve_arg(m, inst, inst->args);
    if (!m->scratch[pointer])
        return;
    list_push(m->temp, &locals->uses, id);
    if ((!is_access_chain(inst->op) && inst->op != SpvOpCopyObject) ||
        !derive_place(m, locals, id, locals->places[m->scratch[pointer]]))
        rule_out(m, locals, pointer);
}

static inline void scan_instruction(Module *m, Locals *locals, const Cfg *cfg, uint32_t b, Id id)
{
    const Inst *inst = inst_at(m, id);
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore)
        scan_access(m, locals, cfg, b, id);
    else if (may_use_marked(m, inst))
        scan_other_use(m, locals, id);
    else if (inst->op == SpvOpUndef)
        list_push(m->temp, &locals->uses, id);
}

bool find_locals(Module *m, Function *function, bool with_aggregates, Locals *locals)
{
    list_variables(m, function, with_aggregates, locals);
    if (!locals->count)
        return false;
    const Cfg *cfg = cfg_with_dominators(m, function);
    locals->first_use = ARENA_ARRAY(m->temp, uint32_t, cfg->count + 1);
    for (uint32_t b = 0; b < cfg->count; b++) {
        locals->first_use[b] = locals->uses.count;
        FOR_RING (id, m, cfg->blocks[b].label)
            scan_instruction(m, locals, cfg, b, id);
    }
    locals->first_use[cfg->count] = locals->uses.count;
    for (uint32_t i = 0; i < locals->count; i++)
        if (locals->items[i].promotable)
            return true;
    return false;
}
