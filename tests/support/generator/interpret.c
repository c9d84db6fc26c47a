/* Works out what a generated shader must write, with neither a compiler nor a driver. */
#include "tests/support/generator/tree.h"
#include "tests/support/support.h"

#include <assert.h>
#include <string.h>

/* The limit leaves a float room for fractions, and for a driver that regroups sums. */
enum { MOST_STEPS = 100000, FLOAT_LIMIT = 1 << 18 };

typedef enum Flow { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } Flow;

typedef struct Machine {
    int64_t *memories[LANES];
    int64_t *memory; /* of the running invocation */
    Flow flow;
    Value returned;
    int steps;
    bool rejected;
} Machine;

static Value evaluate(Machine *machine, const Node *node);

static int64_t evaluate_scalar(Machine *machine, const Node *node)
{
    return evaluate(machine, node).at[0];
}

static int64_t fit(Machine *machine, const Type *type, uint64_t bits)
{
    int64_t value = type_wrap(type, bits);
    if (!(type->domain & (REAL | MATRIX)) || (value < FLOAT_LIMIT && value > -FLOAT_LIMIT))
        return value;
    machine->rejected = true;
    return 0;
}

/* Picks a member or swizzle out of `whole`, be that values or their addresses. */
static Value pick(Machine *machine, const Node *node, Value whole)
{
    Value part = {0};
    int64_t first = 0;
    for (int64_t i = node->args[1] ? evaluate_scalar(machine, node->args[1]) : 0; i > 0; i--)
        first += node->args[0]->type->members[i - 1]->size;
    for (int i = 0; i < node->type->size; i++)
        part.at[i] = whole.at[node->kind == NODE_SWIZZLE ? node->number >> 2 * i & 3 : first + i];
    return part;
}

static Value locate(Machine *machine, const Node *place)
{
    if (place->kind != NODE_VARIABLE)
        return pick(machine, place, locate(machine, place->args[0]));
    Value addresses = {0};
    for (int i = 0; i < place->type->size; i++)
        addresses.at[i] = place->number + i;
    return addresses;
}

static Value load(const int64_t *memory, const Node *variable)
{
    Value value = {0};
    memcpy(value.at, memory + variable->number, variable->type->size * sizeof *memory);
    return value;
}

static Value store(Machine *machine, const Type *type, Value addresses, Value value)
{
    for (int i = 0; i < type->size; i++)
        machine->memory[addresses.at[i]] = value.at[i];
    return value;
}

static Value construct(const Node *node, const Value *parts)
{
    Value whole = {0};
    int size = 0;
    for (int i = 0; i < MOST_ARGS && node->args[i]; i++)
        for (int j = 0; j < node->args[i]->type->size; j++)
            whole.at[size++] = parts[i].at[j];
    while (size < node->type->size)
        whole.at[size++] = whole.at[0];
    return whole;
}

static int64_t operate(Machine *machine, const Node *node, const Value *args, int component)
{
    const Type *type = node->args[0]->type;
    int64_t operands[MOST_ARGS] = {0};
    for (int i = 0; i < MOST_ARGS && node->args[i]; i++)
        operands[i] = args[i].at[node->args[i]->type->count ? component : 0];
    return fit(machine, node->type, operator_apply(node->number, type, operands));
}

static int64_t multiply(Machine *machine, const Node *node, const Value *args, int component)
{
    int64_t inner = node->number, rows = node->args[0]->type->size / inner, sum = 0;
    for (int k = 0; k < inner; k++)
        sum +=
            fit(machine, node->type,
                args[0].at[k * rows + component % rows] * args[1].at[component / rows * inner + k]);
    return fit(machine, node->type, sum);
}

static int64_t repack(const Node *node, const Value *source, int component)
{
    int from = node->args[0]->type->width, to = node->type->width;
    uint64_t bits = 0;
    for (int i = 0; i < node->args[0]->type->size; i++)
        bits |= (uint64_t)source->at[i] << i * from;
    return type_wrap(node->type, bits >> component * to);
}

/* The nodes that evaluate all their operands, and do nothing else. */
static Value compute(Machine *machine, const Node *node)
{
    Value args[MOST_ARGS] = {0}, result = {0};
    assert(node->args[0]);
    for (int i = 0; i < MOST_ARGS && node->args[i]; i++)
        args[i] = evaluate(machine, node->args[i]);
    if (node->kind == NODE_CONSTRUCT)
        return construct(node, args);
    for (int i = 0; i < node->type->size; i++) {
        if (node->kind == NODE_OPERATOR) {
            result.at[i] = operate(machine, node, args, i);
        } else if (node->kind == NODE_PRODUCT) {
            result.at[i] = multiply(machine, node, args, i);
        } else if (node->kind == NODE_REPACK) {
            result.at[i] = repack(node, args, i);
        } else if (node->kind == NODE_SAME) {
            result.at[i] = memcmp(&args[0], &args[1], sizeof *args) == 0;
        } else {
            int rows = node->type->members[0]->size;
            result.at[i] = args[0].at[i % rows * node->type->count + i / rows];
        }
    }
    return result;
}

static Value call(Machine *machine, const Node *node)
{
    const Function *callee = node->callee;
    Value values[MOST_ARGS], addresses[MOST_ARGS];
    int count = callee->count;
    for (int i = 0; i < count; i++) {
        values[i] = evaluate(machine, node->args[i]);
        addresses[i] = callee->directions[i] == IN ? (Value){0} : locate(machine, node->args[i]);
    }
    for (int i = 0; i < count; i++)
        store(machine, node->args[i]->type, locate(machine, callee->parameters[i]), values[i]);
    evaluate(machine, callee->body);
    machine->flow = FLOW_ON;
    for (int i = 0; i < count; i++)
        if (callee->directions[i] != IN)
            store(machine, node->args[i]->type, addresses[i],
                  load(machine->memory, callee->parameters[i]));
    return machine->returned;
}

static void run_loop(Machine *machine, const Node *loop)
{
    const Node *before = loop->args[0], *after = loop->args[3];
    while (!machine->rejected && (!before || evaluate_scalar(machine, before))) {
        evaluate(machine, loop->args[1]);
        if (machine->flow == FLOW_BREAK || machine->flow == FLOW_RETURN)
            return;
        machine->flow = FLOW_ON;
        evaluate(machine, loop->args[2]);
        if (after && !evaluate_scalar(machine, after))
            return;
    }
}

static void run_switch(Machine *machine, const Node *node)
{
    int64_t selector = evaluate_scalar(machine, node->args[0]);
    const Node *chosen = NULL;
    for (const Node *option = node->args[1]; option; option = option->args[1])
        if (option->number == selector || (option->number == DEFAULT_LABEL && !chosen))
            chosen = option;
    evaluate(machine, chosen);
}

static Value run_statement(Machine *machine, const Node *node)
{
    Value last = {0};
    if (node->kind == NODE_SEQUENCE || node->kind == NODE_CASE) {
        for (int i = 0; i < MOST_ARGS && machine->flow == FLOW_ON; i++)
            last = node->args[i] ? evaluate(machine, node->args[i]) : last;
    } else if (node->kind == NODE_LOOP || node->kind == NODE_SWITCH) {
        (node->kind == NODE_LOOP ? run_loop : run_switch)(machine, node);
        machine->flow = machine->flow == FLOW_BREAK ? FLOW_ON : machine->flow;
    } else if (node->kind == NODE_RETURN) {
        machine->returned = evaluate(machine, node->args[0]);
        machine->flow = FLOW_RETURN;
    } else {
        machine->flow = node->kind == NODE_BREAK ? FLOW_BREAK : FLOW_CONTINUE;
    }
    return last;
}

static Value evaluate(Machine *machine, const Node *node)
{
    if (!node)
        return (Value){0};
    machine->rejected |= ++machine->steps > MOST_STEPS;
    switch (node->kind) {
    case NODE_LITERAL:
        return (Value){{node->number}};
    case NODE_VARIABLE:
        return load(machine->memory, node);
    case NODE_NEIGHBOUR:
        return load(machine->memories[evaluate_scalar(machine, node->args[1])], node->args[0]);
    case NODE_MEMBER:
    case NODE_SWIZZLE:
        return pick(machine, node, evaluate(machine, node->args[0]));
    case NODE_CHOICE:
        return evaluate(machine, node->args[evaluate_scalar(machine, node->args[0]) ? 1 : 2]);
    case NODE_CALL:
        return call(machine, node);
    case NODE_ASSIGN: {
        Value value = evaluate(machine, node->args[1]);
        return store(machine, node->type, locate(machine, node->args[0]), value);
    }
    default:
        return node->kind < NODE_SEQUENCE ? compute(machine, node) : run_statement(machine, node);
    }
}

bool interpret(const Program *program, RandomShader *shader)
{
    Machine machine = {0};
    for (int lane = 0; lane < LANES; lane++) {
        machine.memories[lane] = test_alloc(program->memory_size * sizeof(int64_t));
        machine.memories[lane][program->lane->number] = lane;
    }
    for (int phase = 0; phase < program->phase_count; phase++) {
        for (int lane = 0; lane < LANES; lane++) {
            machine.memory = machine.memories[lane];
            machine.flow = FLOW_ON;
            evaluate(&machine, program->phases[phase]);
        }
    }
    for (int i = 0; i < INPUT_WORDS; i++)
        shader->inputs[i] = (uint32_t)machine.memories[0][program->inputs + i];
    int share = RESULT_WORDS / LANES;
    for (int i = 0; i < RESULT_WORDS; i++)
        shader->expected[i] =
            (uint32_t)load(machine.memories[i / share], program->results).at[i % share];
    return !machine.rejected;
}
