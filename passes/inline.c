/*
 * inline-entry-points-exhaustive: copies called functions into their callers. Invalidates the CFG.
 *
 * A function is rebuilt as one stream of instructions, which at a call goes on in the callee, at
 * any depth. So each instruction of the result is handled once. A callee is copied, and the scratch
 * table maps its ids to their latest copies; but at its last call it is moved, like the function
 * that is being rebuilt.
 */
#include "passes/control_flow.h"
#include "passes/debug_inline.h"
#include "passes/inline_plan.h"
#include "passes/variables.h"

/* A function that the stream is in. The first frame is the one being rebuilt. */
typedef struct Frame {
    const Cfg *cfg;
    uint32_t block;
    Id next;            /* instruction */
    Id *last_pieces;    /* for each block: where its terminator ended up */
    bool *has_call;     /* for each block, if the frame moves */
    uint32_t first_phi; /* in Inliner.phis */
    Id first_copy;
    Id call;
    Id result;
    uint32_t depth; /* of the call */
    bool in_continue;
    bool moves; /* its instructions, as opposed to copying them */
    DebugCall debug;
} Frame;

typedef struct Inliner {
    Module *m;
    const Inlinee *plan;
    const CallGraph *graph;
    bool *still_called;
    uint32_t *calls_moved; /* of each function: those of its calls that cannot be met again */
    Function *root;
    Id label; /* being filled; 0 after a terminator */
    Frame *frames;
    Frame *top;
    List phis; /* whose operands are not mapped yet */
} Inliner;

static inline Id mapped(const Inliner *in, Id id)
{
    Module *m = in->m;
    id = resolve(m, id);
    if (is_global(m, id) || in->top->moves)
        return id;
    if (m->scratch[id] < in->top->first_copy && op_of(m, id) != SpvOpFunctionParameter)
        module_reject(m, id, OUT_OF_REACH);
    return m->scratch[id];
}

static bool find_copied_value(const void *context, Id id, DebugValue *value)
{
    const Inliner *in = context;
    const Module *m = in->m;
    if (is_global(m, id))
        value->id = id;
    else if (is_present(m, id) &&
             (m->scratch[id] >= in->top->first_copy || op_of(m, id) == SpvOpFunctionParameter))
        value->id = m->scratch[id];
    return value->id;
}

static void enter_block(Inliner *in, uint32_t b)
{
    Module *m = in->m;
    Frame *frame = in->top;
    Id label = frame->cfg->blocks[b].label;
    frame->block = b;
    frame->next = m->insts[label].next;
    if (frame->call && b == 0)
        return; /* it goes on in the caller's block */
    in->label = frame->moves ? label : m->scratch[label];
    if (!frame->moves || frame->has_call[b]) {
        m->insts[in->label].next = m->insts[in->label].prev = in->label;
        return;
    }
    /* The block stays in one piece, so the stream can skip to its end. */
    FOR_PHIS (phi, m, label)
        list_push(m->temp, &in->phis, phi);
    frame->next = terminator_of(m, label);
    ring_unlink(m, frame->next);
}

/* Whether it points to memory that no other invocation can reach. */
static bool is_own_pointer(const Module *m, Id parameter)
{
    SpvStorageClass storage = type_storage(m, type_of(m, parameter));
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

static uint32_t qualifiers_of(const Module *m, Id parameter)
{
    uint32_t traits = m->traits[parameter] & (TRAIT_VOLATILE | TRAIT_UNSTABLE);
    if (traits != TRAIT_UNSTABLE || decoration_find(m, parameter, SpvDecorationCoherent))
        return traits;
    /* Aliased says nothing new about a physical pointer, or once the local is known. */
    bool is_physical =
        type_storage(m, type_of(m, parameter)) == SpvStorageClassPhysicalStorageBuffer;
    return is_physical || is_own_pointer(m, parameter) ? 0 : traits;
}

/* Memory qualifiers of a parameter are lost with it, so its argument must have them too. */
static bool arguments_keep_qualifiers(const Module *m, Id call)
{
    uint32_t index = 1;
    FOR_RING (parameter, m, m->insts[call].args[0]) {
        uint32_t needed = qualifiers_of(m, parameter);
        Id argument = operand(m, call, index++);
        if (needed && (needed & ~m->traits[pointer_variable(m, argument)]))
            return false;
    }
    return true;
}

/* Only a descriptor's or a buffer's pointer can be non-uniform, and a copy of any other pointer
 * could not be passed on to a call. */
static bool needs_non_uniform_copy(const Module *m, Id parameter)
{
    return has_trait(m, parameter, TRAIT_NON_UNIFORM) && !is_own_pointer(m, parameter) &&
           type_storage(m, type_of(m, parameter)) != SpvStorageClassWorkgroup;
}

static void bind_parameters(Inliner *in, Id call, bool moves)
{
    Module *m = in->m;
    uint32_t index = 1;
    FOR_RING (parameter, m, m->insts[call].args[0]) {
        Id argument = operand(m, call, index++);
        if (needs_non_uniform_copy(m, parameter)) {
            argument = inst_emit(m, call, SpvOpCopyObject, type_of(m, argument), ARGS(argument));
            decoration_add(m, argument, SpvDecorationNonUniform);
        }
        if (moves)
            inst_replace(m, parameter, argument);
        else
            m->scratch[parameter] = argument;
    }
}

static bool *find_blocks_with_calls(Module *m, const Cfg *cfg, const List *calls)
{
    bool *has_call = ARENA_ZEROED(m->temp, bool, cfg->count);
    for (uint32_t i = 0; i < calls->count; i++)
        if (is_present(m, calls->items[i]))
            has_call[block_of(m, calls->items[i])] = true;
    return has_call;
}

static void push_frame(Inliner *in, uint32_t function, Frame frame)
{
    Module *m = in->m;
    if (frame.moves)
        frame.has_call = find_blocks_with_calls(m, frame.cfg, &in->graph->nodes[function].calls);
    frame.last_pieces = ARENA_ARRAY(m->temp, Id, frame.cfg->count);
    frame.first_phi = in->phis.count;
    frame.first_copy = m->count;
    in->top = in->top ? in->top + 1 : in->frames;
    *in->top = frame;
    for (uint32_t b = 1; frame.call && b < frame.cfg->count; b++) {
        Id label = frame.cfg->blocks[b].label;
        if (frame.moves)
            block_append(m, in->root, label);
        else
            m->scratch[label] = block_create(m, in->root);
        if (has_debug_info(m) && !frame.moves)
            debug_call_copy(m, &in->top->debug, label, m->scratch[label]);
    }
    enter_block(in, 0);
}

static bool can_enter(const Inliner *in, const Frame *frame, uint32_t callee)
{
    return !(frame->in_continue && in->plan[callee].leaves_oddly) &&
           frame->depth + frame->cfg->depth + 1 < MAX_NESTING &&
           (frame->moves || in->graph->nodes[callee].size <= growth_budget(in->m)) &&
           arguments_keep_qualifiers(in->m, frame->call);
}

static void meet_call(Inliner *in, Id call)
{
    Module *m = in->m;
    uint32_t callee = callee_of(m, call);
    const Block *block = &in->top->cfg->blocks[in->top->block];
    in->calls_moved[callee] += in->top->moves;
    bool is_last = in->calls_moved[callee] == in->graph->nodes[callee].sites;
    Frame frame = {.cfg = cfg_of(m, &m->functions[callee]),
                   .call = call,
                   .depth = in->top->depth + block->depth,
                   .in_continue = in->top->in_continue || block->in_continue,
                   .moves = is_last && !in->still_called[callee]};
    if (!in->plan[callee].wanted || is_loop_header(block) || !can_enter(in, &frame, callee)) {
        in->still_called[callee] = true;
        return;
    }
    if (has_debug_info(m))
        frame.debug = debug_call_begin(m, in->root->id, call, frame.moves);
    bind_parameters(in, call, frame.moves);
    push_frame(in, callee, frame);
}

/* Instruction `id` of the top frame as the stream gets it, in no ring yet. */
static inline Id take(Inliner *in, Id id)
{
    Module *m = in->m;
    if (in->top->moves)
        return id;
    Id copy = m->scratch[id] = inst_clone(m, id);
    if (has_debug_info(m))
        debug_call_copy(m, &in->top->debug, id, copy);
    if (op_of(m, copy) != SpvOpPhi)
        FOR_ID_ARGS (arg, inst_at(m, copy))
            *arg = mapped(in, *arg);
    return copy;
}

/* A callee's variable lives in the entry block, but is initialized at each call. */
static void hoist_variable(Inliner *in, Id variable)
{
    Module *m = in->m;
    Id entry = entry_label(in->root);
    ring_link(m, entry, m->insts[entry].next, variable);
    Id initializer = variable_initializer(m, variable);
    if (initializer) {
        inst_rewrite(m, variable, SpvOpVariable, ARGS(SpvStorageClassFunction));
        inst_emit(m, in->label, SpvOpStore, 0, ARGS(variable, initializer));
    }
    if (has_debug_info(m))
        debug_events_append(m, m->insts[in->label].prev, debug_events_take(m, variable));
}

static void finish_phis(Inliner *in)
{
    Module *m = in->m;
    while (in->phis.count > in->top->first_phi) {
        Inst *phi = inst_at(m, list_pop(&in->phis));
        for (uint32_t i = 0; i < phi->count; i += 2) {
            phi->args[i] = mapped(in, phi->args[i]);
            phi->args[i + 1] = in->top->last_pieces[m->position[resolve(m, phi->args[i + 1])]];
        }
    }
}

static void finish_call(Inliner *in)
{
    Module *m = in->m;
    Id call = in->top->call;
    Id result = in->top->result;
    if (!in->label)
        in->label = block_create(m, in->root); /* it never returns, so what follows is dead */
    if (op_of(m, type_of(m, call)) == SpvOpTypeVoid) {
        inst_remove(m, call);
    } else if (result && has_trait(m, call, TRAIT_NON_UNIFORM)) {
        inst_rewrite(m, call, SpvOpCopyObject, ARGS(result));
        ring_unlink(m, call);
        ring_append(m, in->label, call);
    } else {
        inst_replace(m, call, result ? result : intern_undef(m, type_of(m, call)));
    }
    if (has_debug_info(m))
        debug_call_end(m, &in->top->debug, &(DebugMap){m, m, find_copied_value, in},
                       m->insts[in->label].prev);
}

static void end_block(Inliner *in, Id terminator)
{
    Module *m = in->m;
    Frame *frame = in->top;
    SpvOp op = op_of(m, terminator);
    if (!frame->call || !is_return(op)) {
        ring_append(m, in->label, take(in, terminator));
        frame->last_pieces[frame->block] = in->label;
        in->label = 0;
    } else if (op == SpvOpReturnValue) {
        frame->result = mapped(in, m->insts[terminator].args[0]);
    }
    if (frame->block + 1 < frame->cfg->count) {
        enter_block(in, frame->block + 1);
        return;
    }
    finish_phis(in);
    if (frame->call)
        finish_call(in);
    in->top = frame->call ? frame - 1 : NULL;
}

/* Moves the stream on to the next call, or to the end of the block. */
static void advance(Inliner *in)
{
    Module *m = in->m;
    Frame *frame = in->top;
    while (info_of(m, frame->next)->kind != KIND_TERMINATOR) {
        Id id = take(in, frame->next);
        frame->next = m->insts[frame->next].next;
        SpvOp op = op_of(m, id);
        if (op == SpvOpVariable && frame->call) {
            hoist_variable(in, id);
            continue;
        }
        ring_append(m, in->label, id);
        if (op == SpvOpPhi) {
            list_push(m->temp, &in->phis, id);
        } else if (op == SpvOpFunctionCall) {
            meet_call(in, id);
            return;
        }
    }
    end_block(in, frame->next);
}

static void rebuild(Inliner *in, Function *function)
{
    in->root = function;
    push_frame(in, function - in->m->functions,
               (Frame){.cfg = cfg_of(in->m, function), .moves = true});
    while (in->top)
        advance(in);
    remove_unreachable_blocks(in->m, function);
    localize_handles(in->m, function);
}

/* Pairs of an OpName and the function that holds its target. */
static List list_local_names(Module *m)
{
    List names = {0};
    FOR_RING (id, m, SECTION_DEBUG) {
        Id target = op_of(m, id) == SpvOpName ? m->insts[id].args[0] : 0;
        if (op_of(m, target) == SpvOpFunction) {
            list_push(m->temp, &names, id);
            list_push(m->temp, &names, target);
        }
        if (is_global(m, target))
            continue;
        list_push(m->temp, &names, id);
        list_push(m->temp, &names,
                  is_in_block(m, target) ? function_around(m, target) : m->insts[target].owner);
    }
    return names;
}

/* What was moved out of a function loses its name, as the copies have none. For size, so does
 * a function that stays, with all in it. */
static void remove_inlined(const Inliner *in, const List *names, bool for_size)
{
    Module *m = in->m;
    for (uint32_t f = 0; f < m->function_count; f++)
        if (!in->graph->nodes[f].is_root && !in->still_called[f])
            ring_remove_whole(m, m->functions[f].id);
    for (uint32_t i = 0; i < names->count; i += 2) {
        Id function = names->items[i + 1];
        if (op_of(m, function) == SpvOpNop ||
            (for_size && !in->graph->nodes[m->position[function]].is_root))
            inst_remove(m, names->items[i]);
    }
}

void inline_calls(Job *job)
{
    Module *m = job->m;
    if (m->function_count == 1)
        return;
    FOR_FUNCTIONS (function, m)
        remove_unreachable_blocks(m, function);
    CallGraph graph = call_graph_build(m);
    Inliner in = {.m = m,
                  .graph = &graph,
                  .plan = plan_inlining(job, &graph),
                  .still_called = ARENA_ZEROED(m->temp, bool, m->function_count),
                  .calls_moved = ARENA_ZEROED(m->temp, uint32_t, m->function_count),
                  .frames = ARENA_ARRAY(m->temp, Frame, graph.order.count)};
    List names = list_local_names(m);
    /* Callers first, so that a function is never copied after it has grown. */
    for (uint32_t i = graph.order.count; i-- > 0;) {
        uint32_t f = graph.order.items[i];
        if ((graph.nodes[f].is_root || in.still_called[f]) && graph.nodes[f].calls.count)
            rebuild(&in, &m->functions[f]);
    }
    remove_inlined(&in, &names, job->for_size);
    job->values = (ValueTable){0}; /* values that were in two functions may now be twins */
}
