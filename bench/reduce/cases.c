/* Chooses each case's shader and opcodes by rules that know nothing of either reducer. */
#include "bench/reduce/cases.h"

#include "bench/reduce/generated.h"
#include "bench/reduce/opcodes.h"
#include "bench/support/bench.h"

#include <stdlib.h>

enum { RANDOM_SEEDS = 32 };

static const char *const fault_names[] = {"opcode", "loop", "swap", "broken"};

/* A pool is a package, "packaged" for all of them, "random" or "large". */
static const struct {
    const char *pool;
    Fault fault;
    bool from_median; /* by size; else from the smallest */
} rules[] = {
    {"gamescope", FAULT_OPCODE, true},
    {"mangohud", FAULT_OPCODE, true},
    {"mesa-vulkan-drivers", FAULT_OPCODE, true},
    {"vkbasalt", FAULT_OPCODE, true},
    {"vulkan-tools", FAULT_OPCODE, true},
    {"random", FAULT_OPCODE, true},
    {"large", FAULT_OPCODE, false},
    {"gamescope", FAULT_LOOP, true},
    {"mesa-vulkan-drivers", FAULT_LOOP, true},
    {"vkbasalt", FAULT_LOOP, true},
    {"random", FAULT_LOOP, true},
    {"large", FAULT_LOOP, false},
    {"packaged", FAULT_SWAP, false},
    {"random", FAULT_SWAP, false},
    {"packaged", FAULT_BROKEN, false},
    {"random", FAULT_BROKEN, false},
};

bool case_at(int index, Case *chosen)
{
    if (index >= TEST_COUNT(rules))
        return false;
    Fault fault = rules[index].fault;
    *chosen = (Case){.name = test_format("%s-%s", fault_names[fault], rules[index].pool),
                     .fault = fault,
                     .arguments = {fault_names[fault]}};
    return true;
}

static InputSet random_shaders(void)
{
    static Input inputs[RANDOM_SEEDS];
    for (int seed = 0; seed < RANDOM_SEEDS && !inputs[seed].path; seed++)
        inputs[seed] = (Input){test_format("seed %d", seed), generated_shader(seed)};
    return (InputSet){"random", inputs, RANDOM_SEEDS};
}

static InputSet read_pool(const char *pool, const char *large, const char *packaged)
{
    if (strcmp(pool, "random") == 0)
        return random_shaders();
    if (strcmp(pool, "large") == 0)
        return input_set_read(large);
    bool whole = strcmp(pool, "packaged") == 0;
    return input_set_read(whole ? packaged : test_format("%s/%s", packaged, pool));
}

static int compare_sizes(const void *left, const void *right)
{
    const Input *a = left, *b = right;
    if (a->code.size != b->code.size)
        return a->code.size < b->code.size ? -1 : 1;
    return strcmp(a->path, b->path);
}

/* Among image, conversion, arithmetic, logic and bit opcodes. The lowest wins a tie; 0 is none. */
static uint32_t rarest_opcode(Span span, uint32_t other_than)
{
    uint32_t rarest = 0;
    size_t fewest = SIZE_MAX;
    for (uint32_t opcode = SpvOpImageSampleImplicitLod; opcode <= SpvOpBitCount; opcode++) {
        size_t count = span_count(span, opcode);
        if (opcode != other_than && count > 0 && count < fewest) {
            rarest = opcode;
            fewest = count;
        }
    }
    return rarest;
}

static void choose_arguments(Case *chosen, Span module)
{
    if (chosen->fault == FAULT_BROKEN) {
        chosen->arguments[1] = built_path("spvcache");
        chosen->arguments[2] = built_path("tests/broken/spvcache");
        return;
    }
    uint32_t first = 0, second = 0;
    if (chosen->fault == FAULT_OPCODE) {
        first = rarest_opcode(module, 0);
    } else if (chosen->fault == FAULT_SWAP) {
        bool floats = span_count(module, SpvOpFMul) > 0;
        first = floats ? SpvOpFMul : SpvOpIMul;
        second = floats ? SpvOpFAdd : SpvOpIAdd;
    } else {
        for (Span loop; second == 0 && span_next_loop(&module, &loop);) {
            first = rarest_opcode(loop, 0);
            second = rarest_opcode(loop, first);
        }
    }
    chosen->arguments[1] = test_format("%u", first);
    chosen->arguments[2] = test_format("%u", second);
}

void case_prepare(int index, const char *large, const char *packaged, Case *chosen)
{
    chosen->folder = built_path(test_format("bench/reduced/%s", chosen->name));
    chosen->input = test_format("%s/input.spv", chosen->folder);
    test_run_ok(TEST_ARGS("mkdir", "-p", chosen->folder));
    InputSet pool = read_pool(rules[index].pool, large, packaged);
    qsort(pool.inputs, pool.count, sizeof *pool.inputs, compare_sizes);
    size_t start = rules[index].from_median ? pool.count / 2 : 0;
    for (size_t i = 0; i < pool.count; i++) {
        Input input = pool.inputs[(start + i) % pool.count];
        if (!peer_accepts(input.code))
            continue;
        chosen->origin = input.path;
        choose_arguments(chosen, span_of_module(input.code.data, input.code.size));
        test_write_file(chosen->input, input.code.data, input.code.size);
        if (case_shows_fault(chosen, chosen->input))
            return;
    }
    bench_fail("%s: no shader shows the fault", chosen->name);
}
