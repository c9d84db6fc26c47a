/* Puts a whole shader together: its types, globals, functions and main. */
#include "tests/support/generator/generator.h"

#include <string.h>

/* Lavapipe's compile time grows with these, and is most of what a shader costs. */
enum { FUNCTION_FUEL = 30, MAIN_FUEL = 160, FUEL_PER_STATEMENT = 15, NESTING = 4 };
enum { LANES_SPEC_ID = 20 };

static const char header[] =
    "#version 450\n"
    "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
    "#extension GL_EXT_control_flow_attributes : require\n"
    "#define lane gl_GlobalInvocationID.x\n"
    "layout(binding = 0) uniform Inputs { uvec4 given; ivec4 table[2]; };\n"
    "layout(binding = 1) buffer Results { uvec4 results[]; };\n";

typedef struct Draft {
    Generator g;
    RandomShader shader;
    const Node *setup; /* gives the globals their first values */
    const Node *row;   /* the invocation's element of a second shared array, of any type */
} Draft;

static void emit(Draft *draft, const char *text)
{
    draft->shader.source = test_format("%s%s", draft->shader.source, text);
}

static void add_type(Generator *g, const Type *type)
{
    g->types[g->type_count++] = type;
}

static void add_array(Generator *g)
{
    const Type *element = random_type(g);
    int count = 2 + rng_below(g->rng, 3);
    if (count * element->size <= MOST_SCALARS)
        add_type(g, type_array(element, count));
}

static void add_struct(Draft *draft)
{
    Generator *g = &draft->g;
    Type *type = test_alloc(sizeof *type);
    *type = (Type){.name = test_format("S%d", g->names++), .domain = STRUCT};
    const char *members = "";
    for (int wanted = 2 + rng_below(g->rng, 3); type->count < wanted; type->count++) {
        const Type *member = random_type(g);
        if (type->size + member->size > MOST_SCALARS)
            break;
        type->members[type->count] = member;
        type->size += member->size;
        members = test_format("%s %s m%d;", members, member->name, type->count);
    }
    emit(draft, test_format("struct %s {%s };\n", type->name, members));
    add_type(g, type);
}

static void add_types(Draft *draft)
{
    Generator *g = &draft->g;
    add_type(g, type_vector(BOOL, 1));
    add_type(g, type_vector(INT, 1));
    add_type(g, type_vector(UINT, 1));
    for (int i = 0; i < 2; i++) {
        Scalar scalar = rng_one_in(g->rng, 5) ? FLOAT : rng_below(g->rng, SCALAR_COUNT);
        int size = 2 + rng_below(g->rng, 3);
        add_type(g, type_vector(scalar, 1));
        add_type(g, type_vector(scalar, size));
        if (scalar >= FLOAT && rng_one_in(g->rng, 2))
            add_type(g, type_matrix(scalar, 2 + rng_below(g->rng, 2), size));
    }
    for (int i = rng_below(g->rng, 4); i > 0; i--) {
        if (rng_one_in(g->rng, 2))
            add_array(g);
        else
            add_struct(draft);
    }
}

static Node *add_global(Draft *draft, const char *name, const Node *value, bool writable)
{
    Node *variable = variable_make(&draft->g, value->type, name);
    draft->setup = node_then(draft->setup, node_assign(variable, value));
    variable_show(&draft->g, variable, writable);
    return variable;
}

static void add_inputs(Draft *draft)
{
    Generator *g = &draft->g;
    const Type *table = type_array(type_vector(INT, 4), 2);
    const Node *vector = random_literal(g, type_vector(UINT, 4));
    const Node *array = random_literal(g, table);
    g->program.inputs = add_global(draft, "given", vector, false)->number;
    add_global(draft, "table", array, false);
    if (rng_one_in(g->rng, 5))
        add_type(g, table);
    g->program.lane = variable_make(g, type_vector(UINT, 1), "lane");
    g->program.results = variable_make(g, type_vector(UINT, 4), "results[lane]");
    if (rng_one_in(g->rng, 8))
        variable_show(g, g->program.results, true);
}

static void specialize(RandomShader *shader, int id, const Node *literal)
{
    uint64_t bits = (uint64_t)literal->number;
    if (literal->type->scalar == FLOAT) {
        float single = (float)literal->number;
        memcpy(&bits, &single, sizeof single);
    } else if (literal->type->scalar == DOUBLE) {
        double wide = (double)literal->number;
        memcpy(&bits, &wide, sizeof wide);
    }
    int width = literal->type->width;
    shader->spec[shader->spec_count++] =
        (SpecValue){id, width / 8, bits & UINT64_MAX >> (64 - width)};
}

/* What glslang turns into an OpSpecConstantOp. */
static const Node *random_spec_operation(Generator *g, const Node *left)
{
    Operation operation;
    do
        operation = rng_below(g->rng, NOT_EQUAL + 1);
    while (!(operators[operation].domains & left->type->domain) ||
           (operation == REMAINDER && (left->type->domain & SIGNED)));
    if (operation >= DIVIDE && operation <= SHIFT_RIGHT)
        return node_with_literal(operation, left, 1 + rng_below(g->rng, 7));
    const Node *right = operators[operation].arity > 1 ? random_literal(g, left->type) : NULL;
    return node_operator(operation, NODES(left, right));
}

static void add_spec_constant(Draft *draft, int id)
{
    Generator *g = &draft->g;
    const Type *type = type_vector(random_scalar(g, PLAIN), 1);
    const Node *fallback = random_literal(g, type), *value = fallback;
    if (!rng_one_in(g->rng, 3)) {
        value = random_literal(g, type);
        specialize(&draft->shader, id, value);
    }
    Node *constant = add_global(draft, NULL, value, false);
    constant->constant = true;
    emit(draft, test_format("layout(constant_id = %d) const %s", id,
                            statement_declare(constant, fallback)->text));
    while (!(type->domain & REAL) && rng_one_in(g->rng, 2)) {
        value = random_spec_operation(g, constant);
        constant = add_global(draft, NULL, value, false);
        constant->constant = true;
        emit(draft, test_format("const %s", statement_declare(constant, value)->text));
    }
}

/*
 * Debian 12's lavapipe loses values when the invocations of a workgroup leave a loop at different
 * times. So either each has a workgroup to itself, or their differences reach nothing but the hash.
 */
static void add_workgroup(Draft *draft)
{
    Generator *g = &draft->g;
    draft->shader.groups = rng_one_in(g->rng, 4) ? 1 : LANES;
    if (draft->shader.groups == LANES) {
        emit(draft, "layout(local_size_x = 1) in;\n");
        variable_show(g, g->program.lane, false);
        return;
    }
    if (rng_one_in(g->rng, 2)) {
        emit(draft, test_format("layout(local_size_x_id = %d) in;\n"
                                "layout(constant_id = %d) const uint lanes = 1;\n",
                                LANES_SPEC_ID, LANES_SPEC_ID));
        specialize(&draft->shader, LANES_SPEC_ID, node_literal(type_vector(UINT, 1), LANES));
    } else {
        emit(draft,
             test_format("const uint lanes = %d;\nlayout(local_size_x = lanes) in;\n", LANES));
    }
    g->tile = variable_make(g, type_vector(UINT, 1), "tile[lane]");
    emit(draft, "shared uint tile[lanes];\n");
    draft->row = variable_make(g, g->types[g->type_count - 1], "rows[lane]");
    emit(draft, node_reworded(draft->row, "shared $T rows[lanes];\n")->text);
    variable_show(g, draft->row, true);
}

static void add_globals(Draft *draft)
{
    Generator *g = &draft->g;
    add_inputs(draft);
    for (int id = rng_below(g->rng, 4); id > 0; id--)
        add_spec_constant(draft, id);
    add_workgroup(draft);
    for (int i = rng_below(g->rng, 3); i > 0; i--) {
        const Node *value = random_literal(g, random_type(g));
        emit(draft, statement_declare(add_global(draft, NULL, value, true), value)->text);
    }
    g->hash = variable_make(g, type_vector(UINT, 1), "hash");
    emit(draft, "uint hash = 0u;\n");
    g->global_count = g->variable_count;
}

static void begin_function(Generator *g, const Function *function, int fuel)
{
    g->function = function;
    g->variable_count = g->global_count;
    g->prologue = "";
    g->fuel = fuel;
    g->may_return = function != NULL;
}

static void add_function(Draft *draft)
{
    static const char *const formats[] = {
        [IN] = "$T $0", [INOUT] = "inout $T $0", [OUT] = "out $T $0"};
    Generator *g = &draft->g;
    Function *function = test_alloc(sizeof *function);
    int fuel = rng_one_in(g->rng, 3) ? 3 * FUNCTION_FUEL : FUNCTION_FUEL;
    begin_function(g, function, fuel);
    function->name = test_format("f%d", g->function_count);
    function->pure = rng_one_in(g->rng, 3);
    function->result = function->pure || !rng_one_in(g->rng, 4) ? random_type(g) : NULL;
    function->count = rng_below(g->rng, MOST_ARGS);
    const Node *declarations[MOST_ARGS] = {0}, *body = NULL;
    for (int i = 0; i < function->count; i++) {
        const Node *parameter = function->parameters[i] = variable_make(g, random_type(g), NULL);
        Direction direction = function->pure ? IN : rng_below(g->rng, 5) % 3;
        function->directions[i] = direction;
        declarations[i] = node_reworded(parameter, formats[direction]);
        if (direction == OUT)
            body = node_then(body,
                             statement_assign(parameter, random_expression(g, parameter->type, 1)));
        variable_show(g, parameter, true);
    }
    body = node_then(body, random_statements(g, fuel / FUEL_PER_STATEMENT, NESTING));
    function->body = node_then(body, statement_return(g));
    function->cost = fuel - g->fuel;
    emit(draft,
         test_format("%s %s(%s) {\n%s%s}\n", function->result ? function->result->name : "void",
                     function->name, node_list(declarations), g->prologue, function->body->text));
    g->functions[g->function_count++] = function;
}

static void add_phase(Generator *g, const Node *phase)
{
    g->program.phases[g->program.phase_count++] = phase;
}

/* Elsewhere an invocation touches only its own element of the shared array. */
static const Node *read_neighbour(Generator *g)
{
    const Node *other = node_with_literal(XOR, g->program.lane, rng_below(g->rng, LANES));
    const Node *value = node_make(NODE_NEIGHBOUR, g->tile->type, "tile[$1]", NODES(g->tile, other));
    return node_reworded(statement_observe(g, value), "barrier();\n$0barrier();\n");
}

static void add_main(Draft *draft)
{
    Generator *g = &draft->g;
    begin_function(g, NULL, MAIN_FUEL);
    add_phase(g, draft->setup);
    const Node *code = g->tile ? statement_assign(g->tile, g->program.lane) : NULL;
    if (draft->row)
        code = node_then(code, statement_assign(draft->row, random_literal(g, draft->row->type)));
    for (int i = 0; i < 2; i++)
        code = node_then(code, random_declaration(g));
    for (int i = g->tile ? 1 + rng_below(g->rng, 2) : 0; i > 0; i--) {
        code = node_then(code, random_statements(g, 1, NESTING));
        add_phase(g, node_then(code, random_shared_access(g)));
        add_phase(g, read_neighbour(g));
        code = NULL;
    }
    if (g->function_count > 0 && rng_one_in(g->rng, 2))
        code = node_then(code, random_call_statement(g));
    g->may_return = true; /* no barrier follows */
    code = node_then(code, random_statements(g, MAIN_FUEL, NESTING));
    code = node_then(code, statements_observe(g, 0));
    add_phase(g, node_then(code, statement_return(g)));
    emit(draft, test_format("void main() {\n%s", g->prologue));
    for (int i = 1; i < g->program.phase_count; i++)
        emit(draft, g->program.phases[i]->text);
    emit(draft, "}\n");
}

RandomShader shader_generate(Rng *rng)
{
    for (;;) {
        Draft draft = {.g.rng = rng, .shader.source = header};
        draft.g.literal_odds = rng_one_in(rng, 4) ? 2 : 6;
        add_types(&draft);
        add_globals(&draft);
        for (int i = rng_below(rng, MOST_FUNCTIONS + 1); i > 0; i--)
            add_function(&draft);
        add_main(&draft);
        if (interpret(&draft.g.program, &draft.shader))
            return draft.shader;
    }
}
