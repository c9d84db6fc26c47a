#include "passes/locals.h"

#include "passes/memory.h"

static void add_place(Module *m, Locals *locals, Id pointer, Place place)
{
    if (locals->place_count == locals->place_capacity) {
        locals->place_capacity *= 2;
        locals->places = memcpy(ARENA_ARRAY(m->temp, Place, locals->place_capacity), locals->places,
                                locals->place_count * sizeof(Place));
    }
    m->scratch[pointer] = locals->place_count;
    locals->places[locals->place_count++] = place;
}

static void list_variables(Module *m, const Function *function, Locals *locals)
{
    List variables = {0};
    FOR_VARIABLES (id, m, function) {
        Id type = type_pointee(m, type_of(m, id));
        if (type && !has_trait(m, type, TRAIT_UNCOPYABLE) && variable_memory(m, id) == MEMORY_OWN)
            list_push(m->temp, &variables, id);
    }
    *locals = (Locals){.count = variables.count, .place_count = 1};
    locals->items = ARENA_ARRAY(m->temp, Local, variables.count);
    locals->place_capacity = 2 * variables.count + 1;
    locals->places = ARENA_ARRAY(m->temp, Place, locals->place_capacity);
    for (uint32_t i = 0; i < variables.count; i++) {
        Id variable = variables.items[i];
        locals->items[i] = (Local){.variable = variable,
                                   .type = type_pointee(m, type_of(m, variable)),
                                   .promotable = true};
        add_place(m, locals, variable, (Place){.local = &locals->items[i]});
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
    Id type = type_pointee(m, type_of(m, inst->args[0]));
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
    add_place(m, locals, id, place);
    return type && type == type_pointee(m, inst->type);
}

static void note_access(Module *m, Locals *locals, const Cfg *cfg, uint32_t b, Id id)
{
    const Inst *inst = inst_at(m, id);
    const Place *place = &locals->places[m->scratch[inst->args[0]]];
    Local *local = place->local;
    bool is_store = inst->op == SpvOpStore;
    Id type = is_store ? type_of(m, inst->args[1]) : inst->type;
    if (!is_plain_access(inst) || type != type_pointee(m, type_of(m, inst->args[0])))
        local->promotable = false;
    if (!cfg->blocks[b].reachable)
        return;

    bool overwrites = is_store && place->path.count == 0 && !place->lane;
    if (!local->accessed) {
        local->home = overwrites ? b : 0;
        list_push(m->temp, &locals->accessed, local - locals->items);
    } else if (local->home != b && !dominates(cfg, local->home, b)) {
        local->home = 0;
    }
    local->accessed = true;
    if (!overwrites)
        local->last_read = b;
    if (chain_starts_with(&locals->blocks, local->store_blocks, b))
        return;
    if (!overwrites && !chain_starts_with(&locals->blocks, local->read_blocks, b))
        chain_push(m->temp, &locals->blocks, &local->read_blocks, b);
    if (is_store)
        chain_push(m->temp, &locals->blocks, &local->store_blocks, b);
}

/* Whether the use of a pointer as the first operand of `id` is understood. */
static bool note_use(Module *m, Locals *locals, const Cfg *cfg, uint32_t b, Id id)
{
    SpvOp op = op_of(m, id);
    if (op == SpvOpLoad || op == SpvOpStore) {
        note_access(m, locals, cfg, b, id);
        return true;
    }
    return (is_access_chain(op) || op == SpvOpCopyObject) &&
           derive_place(m, locals, id, locals->places[m->scratch[m->insts[id].args[0]]]);
}

bool find_locals(Module *m, Function *function, Locals *locals)
{
    list_variables(m, function, locals);
    if (!locals->count)
        return false;
    const Cfg *cfg = cfg_with_dominators(m, function);
    for (uint32_t b = 0; b < cfg->count; b++) {
        FOR_RING (id, m, cfg->blocks[b].label) {
            Inst *inst = inst_at(m, id);
            uint32_t any_place = 0;
            FOR_ID_ARGS (arg, inst)
                any_place |= m->scratch[resolve_arg(m, inst, arg)];
            if (!any_place)
                continue;
            FOR_ID_ARGS (arg, inst)
                if (m->scratch[*arg] && (arg != inst->args || !note_use(m, locals, cfg, b, id)))
                    locals->places[m->scratch[*arg]].local->promotable = false;
        }
    }
    for (uint32_t i = 0; i < locals->count; i++)
        if (locals->items[i].promotable)
            return true;
    return false;
}
