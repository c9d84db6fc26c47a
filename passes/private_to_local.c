/* private-to-local: a Private variable that only the bodies of entry points use becomes a local of
 * each. Any other function may run twice and would forget the value. Keeps the CFG. */
#include "ir/operands.h"
#include "passes/variables.h"

/* In the scratch table, a pointer into a Private variable has the number of its record, from 1. */
typedef struct Private {
    Id variable;
    Id function; /* the latest that uses it */
    Id local;    /* what it has become there */
    bool stays;
    bool has_several_users; /* among the functions */
} Private;

typedef struct Localizer {
    Module *m;
    Private *privates;
    List chains;
} Localizer;

/* Indexed like Module.functions. */
static const bool *find_entry_points(Module *m)
{
    bool *is_entry = ARENA_ZEROED(m->temp, bool, m->function_count);
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint)
            is_entry[m->position[operand(m, id, 1)]] = true;
    return is_entry;
}

static void retype(Module *m, Id pointer)
{
    Inst *inst = inst_at(m, pointer);
    inst->type = intern_pointer_type(m, SpvStorageClassFunction, type_pointee(m, inst->type));
}

static inline Private *private_of(const Localizer *l, Id pointer)
{
    return &l->privates[l->m->scratch[pointer]];
}

/* Only a first operand can be a use that is understood. */
static inline void note_uses(Localizer *l, Id id, Id function, bool is_entry)
{
    Module *m = l->m;
    Inst *inst = inst_at(m, id);
    FOR_ID_ARGS (arg, inst) {
        if (!m->scratch[resolve_arg(m, inst, arg)])
            continue;
        Private *candidate = private_of(l, *arg);
        bool is_chain = is_access_chain(inst->op) && type_pointee(m, inst->type);
        bool is_access = (inst->op == SpvOpLoad || inst->op == SpvOpStore) && is_plain_access(inst);
        if (arg != inst->args || !is_entry || !(is_chain || is_access))
            candidate->stays = true;
        if (candidate->function != function) {
            candidate->has_several_users = candidate->function;
            candidate->function = function;
        }
        if (is_chain) {
            m->scratch[id] = m->scratch[*arg];
            list_push(m->temp, &l->chains, id);
        }
    }
}

static void find_uses(Localizer *l)
{
    Module *m = l->m;
    const bool *is_entry = find_entry_points(m);
    FOR_FUNCTIONS (function, m) {
        const Cfg *cfg = cfg_of(m, function);
        for (uint32_t b = 0; b < cfg->count; b++)
            FOR_RING (id, m, cfg->blocks[b].label)
                if (may_use_marked(m, inst_at(m, id)))
                    note_uses(l, id, function->id, is_entry[function - m->functions]);
    }
}

/* Each entry point has its own instance of a variable. The last keeps the name. */
static void give_own_instances(const Localizer *l, const Function *function)
{
    Module *m = l->m;
    for (uint32_t b = 0; b < function->cfg->count; b++) {
        FOR_RING (id, m, function->cfg->blocks[b].label) {
            Inst *inst = inst_at(m, id);
            Private *candidate = private_of(l, arg_is_id(inst, 0) ? inst->args[0] : 0);
            if (candidate->stays || candidate->variable != inst->args[0] ||
                candidate->function == function->id)
                continue;
            if (function_around(m, candidate->local) != function->id) {
                candidate->local = inst_clone(m, candidate->variable);
                variable_hoist(m, function, candidate->local);
            }
            inst->args[0] = candidate->local;
        }
    }
}

/* Through another global, any function can get at a variable. */
static List list_private_variables(Module *m)
{
    List variables = {0};
    FOR_RING (id, m, SECTION_GLOBALS) {
        if (variables.count)
            FOR_ID_ARGS (arg, inst_at(m, id))
                m->scratch[resolve(m, *arg)] = 0;
        if (op_of(m, id) == SpvOpVariable && variable_storage(m, id) == SpvStorageClassPrivate &&
            type_pointee(m, type_of(m, id))) {
            list_push(m->temp, &variables, id);
            m->scratch[id] = variables.count;
        }
    }
    return variables;
}

/* True if other functions need instances of it too. */
static bool make_local(const Job *job, Private *candidate)
{
    Module *m = job->m;
    candidate->stays |= !candidate->function || (job->for_driver && candidate->has_several_users);
    if (candidate->stays)
        return false;
    m->insts[candidate->variable].args[0] = SpvStorageClassFunction;
    retype(m, candidate->variable);
    variable_hoist(m, function_of(m, candidate->function), candidate->variable);
    return candidate->has_several_users;
}

void private_to_local(Job *job)
{
    Module *m = job->m;
    List variables = list_private_variables(m);
    if (!variables.count)
        return;
    Localizer l = {m, ARENA_ZEROED(m->temp, Private, variables.count + 1), {0}};
    l.privates[0].stays = true; /* stands for all other ids */
    find_uses(&l);
    bool needs_instances = false;
    for (uint32_t i = 0; i < variables.count; i++) {
        l.privates[i + 1].variable = variables.items[i];
        needs_instances |= make_local(job, &l.privates[i + 1]);
    }
    for (uint32_t i = 0; i < l.chains.count; i++)
        if (!private_of(&l, l.chains.items[i])->stays)
            retype(m, l.chains.items[i]);
    if (needs_instances)
        FOR_FUNCTIONS (function, m)
            give_own_instances(&l, function);
    interface_drop_non_globals(m);
}
