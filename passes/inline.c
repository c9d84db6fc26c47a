/*
 * inline-entry-points-exhaustive: copies called functions into their callers. Invalidates the CFG.
 *
 * A function is rebuilt as one stream: its own instructions are moved, and at a call the stream
 * goes on with copies from the callee, at any depth. So each instruction of the result is handled
 * once. The scratch table maps a callee's ids to their latest copies.
 */
#include "passes/control_flow.h"
#include "passes/inline_plan.h"
#include "passes/variables.h"

/* A function that the stream is in. The first frame is the one being rebuilt. */
typedef struct Frame {
    const Cfg *cfg;
    uint32_t block;
    Id next;            /* instruction */
    Id *last_pieces;    /* for each block: where its terminator ended up */
    uint32_t first_phi; /* in Inliner.phis */
    Id first_copy;
    Id call;
    Id result;
    uint32_t depth; /* of the call */
    bool in_continue;
} Frame;

typedef struct Inliner {
    Module *m;
    const Inlinee *plan;
    const CallGraph *graph;
    bool *still_called;
    Function *root;
    Id label; /* being filled; 0 after a terminator */
    Frame *frames;
    Frame *top;
    List phis; /* copies whose operands are not mapped yet */
} Inliner;

static inline Id mapped(const Inliner *in, Id id)
{
    Module *m = in->m;
    id = resolve(m, id);
    if (is_global(m, id))
        return id;
    if (m->scratch[id] < in->top->first_copy && op_of(m, id) != SpvOpFunctionParameter)
        module_reject(m, id, OUT_OF_REACH);
    return m->scratch[id];
}

static void enter_block(Inliner *in, uint32_t b)
{
    Module *m = in->m;
    Frame *frame = in->top;
    Id label = frame->cfg->blocks[b].label;
    frame->block = b;
    frame->next = m->insts[label].next;
    if (frame == in->frames) {
        m->insts[label].next = m->insts[label].prev = label;
        in->label = label;
    } else if (b > 0) {
        in->label = m->scratch[label];
    }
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

static void bind_parameters(Inliner *in, Id call)
{
    Module *m = in->m;
    uint32_t index = 1;
    FOR_RING (parameter, m, m->insts[call].args[0]) {
        Id argument = operand(m, call, index++);
        if (needs_non_uniform_copy(m, parameter)) {
            argument = inst_emit(m, call, SpvOpCopyObject, type_of(m, argument), ARGS(argument));
            decoration_add(m, argument, SpvDecorationNonUniform);
        }
        m->scratch[parameter] = argument;
    }
}

static void push_frame(Inliner *in, Frame frame)
{
    Module *m = in->m;
    frame.last_pieces = ARENA_ARRAY(m->temp, Id, frame.cfg->count);
    frame.first_phi = in->phis.count;
    frame.first_copy = m->count;
    in->top = in->top ? in->top + 1 : in->frames;
    *in->top = frame;
    for (uint32_t b = 1; frame.call && b < frame.cfg->count; b++)
        m->scratch[frame.cfg->blocks[b].label] = block_create(m, in->root);
    enter_block(in, 0);
}

static bool can_enter(const Inliner *in, const Frame *frame, uint32_t callee)
{
    return !(frame->in_continue && in->plan[callee].leaves_oddly) &&
           frame->depth + frame->cfg->depth + 1 < MAX_NESTING &&
           in->graph->nodes[callee].size <= growth_budget(in->m) &&
           arguments_keep_qualifiers(in->m, frame->call);
}

static void meet_call(Inliner *in, Id call)
{
    Module *m = in->m;
    uint32_t callee = callee_of(m, call);
    const Block *block = &in->top->cfg->blocks[in->top->block];
    Frame frame = {.cfg = cfg_of(m, &m->functions[callee]),
                   .call = call,
                   .depth = in->top->depth + block->depth,
                   .in_continue = in->top->in_continue || block->in_continue};
    if (!in->plan[callee].wanted || is_loop_header(block) || !can_enter(in, &frame, callee)) {
        in->still_called[callee] = true;
        return;
    }
    bind_parameters(in, call);
    push_frame(in, frame);
}

/* A callee's variable lives in the entry block, but is initialized at each call. */
static void copy_variable(Inliner *in, Id original)
{
    Module *m = in->m;
    Id variable = m->scratch[original] = inst_clone(m, original);
    Id initializer = variable_initializer(m, variable);
    variable_hoist(m, in->root, variable);
    if (initializer) {
        inst_rewrite(m, variable, SpvOpVariable, ARGS(SpvStorageClassFunction));
        inst_emit(m, in->label, SpvOpStore, 0, ARGS(variable, mapped(in, initializer)));
    }
}

/* Gives the copy, or 0 if the stream gets none. */
static Id copy_instruction(Inliner *in, Id original)
{
    Module *m = in->m;
    SpvOp op = op_of(m, original);
    if (op == SpvOpReturnValue)
        in->top->result = mapped(in, m->insts[original].args[0]);
    if (op == SpvOpVariable)
        copy_variable(in, original);
    if (is_return(op) || op == SpvOpVariable)
        return 0;
    Id copy = m->scratch[original] = inst_clone(m, original);
    if (op != SpvOpPhi)
        FOR_ID_ARGS (arg, inst_at(m, copy))
            *arg = mapped(in, *arg);
    return copy;
}

static void finish_phis(Inliner *in)
{
    Module *m = in->m;
    while (in->phis.count > in->top->first_phi) {
        Inst *phi = inst_at(m, list_pop(&in->phis));
        for (uint32_t i = 0; i < phi->count; i += 2) {
            if (in->top->call)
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
}

/* Moves the stream on by one instruction, block or frame. */
static void advance(Inliner *in)
{
    Module *m = in->m;
    Frame *frame = in->top;
    Id id = frame->next;
    if (op_of(m, id) != SpvOpLabel) {
        frame->next = m->insts[id].next;
        id = frame->call ? copy_instruction(in, id) : id;
        if (!id)
            return;
        ring_append(m, in->label, id);
        if (op_of(m, id) == SpvOpPhi) {
            list_push(m->temp, &in->phis, id);
        } else if (op_of(m, id) == SpvOpFunctionCall) {
            meet_call(in, id);
        } else if (info_of(m, id)->kind == KIND_TERMINATOR) {
            frame->last_pieces[frame->block] = in->label;
            in->label = 0;
        }
    } else if (frame->block + 1 < frame->cfg->count) {
        enter_block(in, frame->block + 1);
    } else {
        finish_phis(in);
        if (frame->call)
            finish_call(in);
        in->top = frame->call ? frame - 1 : NULL;
    }
}

static void rebuild(Inliner *in, Function *function)
{
    in->root = function;
    push_frame(in, (Frame){.cfg = cfg_of(in->m, function)});
    while (in->top)
        advance(in);
    remove_unreachable_blocks(in->m, function);
    localize_handles(in->m, function);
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
                  .plan = plan_inlining(m, &graph, job->for_driver),
                  .still_called = ARENA_ZEROED(m->temp, bool, m->function_count),
                  .frames = ARENA_ARRAY(m->temp, Frame, graph.order.count)};
    /* Callers first, so that a function is never copied after it has grown. */
    for (uint32_t i = graph.order.count; i-- > 0;) {
        uint32_t f = graph.order.items[i];
        if ((graph.nodes[f].is_root || in.still_called[f]) && graph.nodes[f].calls.count)
            rebuild(&in, &m->functions[f]);
    }
    for (uint32_t f = 0; f < m->function_count; f++)
        if (!graph.nodes[f].is_root && !in.still_called[f])
            ring_remove_whole(m, m->functions[f].id);
}
