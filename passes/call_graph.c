#include "passes/call_graph.h"

/* An instruction's record takes as much memory as this many operands. */
enum { OPERANDS_PER_UNIT = 8 };

static bool can_pass(const Module *m, Id type, Id parameter_type)
{
    return type == parameter_type ||
           (m->mistypes_pointers && type_is_pointer(m, type) && type_is_pointer(m, parameter_type));
}

static void check_call(const Module *m, Id call)
{
    const Inst *inst = inst_at(m, call);
    Id callee = inst->args[0];
    bool fits = op_of(m, callee) == SpvOpFunction && type_of(m, callee) == inst->type;
    uint32_t count = 1;
    if (fits) {
        FOR_RING (parameter, m, callee) {
            Id argument = count < inst->count ? operand(m, call, count) : 0;
            fits &= can_pass(m, type_of(m, argument), type_of(m, parameter)) &&
                    op_of(m, argument) != SpvOpFunction;
            count++;
        }
    }
    if (!fits || count != inst->count)
        module_reject(m, call, "a call does not fit its function");
}

static void add_root(Module *m, CallGraph *graph, Id function)
{
    CallNode *node = &graph->nodes[m->position[function]];
    if (!node->is_root)
        list_push(m->temp, &graph->roots, m->position[function]);
    node->is_root = true;
}

static void add_function_operands(Module *m, CallGraph *graph, Id id)
{
    FOR_ID_ARGS (arg, inst_at(m, id))
        if (op_of(m, *arg) == SpvOpFunction)
            add_root(m, graph, *arg);
}

static void list_calls(Module *m, CallGraph *graph, uint32_t index)
{
    const Function *function = &m->functions[index];
    CallNode *node = &graph->nodes[index];
    node->reached = true;
    for (uint32_t i = 0; i < function->labels.count; i++) {
        Id label = function->labels.items[i];
        if (op_of(m, label) != SpvOpLabel)
            continue;
        node->size++;
        FOR_RING (id, m, label) {
            node->size += 1 + m->insts[id].count / OPERANDS_PER_UNIT;
            if (op_of(m, id) == SpvOpFunctionCall) {
                check_call(m, id);
                list_push(m->temp, &node->calls, id);
            } else if (info_of(m, id)->flags & OP_TAKES_FUNCTION) {
                add_function_operands(m, graph, id);
            }
        }
    }
}

/* Depth first, with a stack of our own: a chain of calls can be as long as the module. */
static void explore(Module *m, CallGraph *graph, uint32_t root, uint32_t *followed)
{
    const uint32_t finished = UINT32_MAX;
    List stack = {0};
    list_calls(m, graph, root);
    list_push(m->temp, &stack, root);
    while (stack.count) {
        uint32_t caller = stack.items[stack.count - 1];
        if (followed[caller] == graph->nodes[caller].calls.count) {
            followed[caller] = finished;
            list_push(m->temp, &graph->order, list_pop(&stack));
            continue;
        }
        Id call = graph->nodes[caller].calls.items[followed[caller]++];
        uint32_t callee = callee_of(m, call);
        graph->nodes[callee].sites++;
        if (!graph->nodes[callee].reached) {
            list_calls(m, graph, callee);
            list_push(m->temp, &stack, callee);
        } else if (followed[callee] != finished) {
            failure_raise(m->arena->failure, REASON_INSTRUCTION,
                          "a function calls itself, which is not supported");
        }
    }
}

CallGraph call_graph_build(Module *m)
{
    CallGraph graph = {.nodes = ARENA_ZEROED(m->temp, CallNode, m->function_count)};
    uint32_t *followed = ARENA_ZEROED(m->temp, uint32_t, m->function_count);
    FOR_RING (id, m, SECTION_ENTRIES)
        if (op_of(m, id) == SpvOpEntryPoint)
            add_root(m, &graph, operand(m, id, 1));
    for (uint32_t i = 0; i < graph.roots.count; i++)
        if (!graph.nodes[graph.roots.items[i]].reached)
            explore(m, &graph, graph.roots.items[i], followed);
    return graph;
}
