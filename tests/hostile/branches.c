/* Ifs, switches and phis that ask for much. */
#include "tests/hostile/hostile.h"

/* After the pointer type of SHARED and the first label, if variables are all that a shape starts
 * with. */
enum { FIRST_VARIABLE = FIRST_FREE + 2 };

static void nested_ifs(uint32_t depth)
{
    nest_ifs(depth, keep, ONE);
}

static void free_instructions(uint32_t count)
{
    Id array = array_of(UINT, count);
    Id whole = put_result(GLOBALS, SpvOpUndef, array, NO_ARGS);
    for (uint32_t i = 0; i < count; i++)
        whole = value(SpvOpCompositeInsert, array, ARGS(UNKNOWN, whole, i));
}

static void nested_selects(uint32_t count)
{
    nest_ifs(MAX_NESTING, free_instructions, count);
}

static void set_variables(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        code(SpvOpStore, ARGS(FIRST_VARIABLE + i, UNKNOWN));
}

/* Each variable needs a phi at each level. */
static void variables_in_nested_ifs(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        local(UINT);
    nest_ifs(MAX_NESTING, set_variables, count);
    for (uint32_t i = 0; i < count; i++)
        keep(value(SpvOpLoad, UINT, ARGS(FIRST_VARIABLE + i)));
}

/* One case sets every variable, so each needs a phi as wide as the switch. */
static void wide_phis(uint32_t variables)
{
    enum { CASES = 16000 };

    for (uint32_t i = 0; i < variables; i++)
        local(UINT);
    Id merge = new_ids(1 + CASES);
    switch_to(merge, merge, merge + 1, 1, CASES);
    for (uint32_t i = 0; i < CASES; i++) {
        label(merge + 1 + i);
        for (uint32_t v = 0; v < (i ? 1 : variables); v++)
            code(SpvOpStore, ARGS(FIRST_VARIABLE + v, number(i)));
        code(SpvOpBranch, ARGS(merge));
    }
    label(merge);
    for (uint32_t i = 0; i < variables; i++)
        keep(value(SpvOpLoad, UINT, ARGS(FIRST_VARIABLE + i)));
}

/* Not structured: each block of a chain also leads to a block that the entry leads to. */
static void ladder(uint32_t rungs)
{
    Id variable = local(UINT);
    Id condition = unknown_condition();
    Id end = new_ids(2 * rungs + 2);
    Id chain = end + 1;
    Id joins = chain + rungs + 1;
    switch_to(end, end, chain + rungs, 1, rungs + 1);
    for (uint32_t i = 0; i <= rungs; i++) {
        label(chain + rungs - i);
        code(SpvOpStore, ARGS(variable, ONE));
        Id next = i < rungs ? chain + rungs - i - 1 : end;
        code(SpvOpBranchConditional, ARGS(condition, next, i < rungs ? joins + i : joins));
    }
    for (uint32_t i = 0; i < rungs; i++) {
        label(joins + i);
        code(SpvOpBranch, ARGS(end));
    }
    label(end);
    keep(value(SpvOpLoad, UINT, ARGS(variable)));
}

static void phi_chain(uint32_t length)
{
    Id condition = unknown_condition();
    Id last = ONE;
    for (uint32_t i = 0; i < length; i++) {
        Id before = current_label();
        Id merge = open_if(condition);
        branch_into(merge);
        last = value(SpvOpPhi, UINT, ARGS(last, before, i ? last : ZERO, merge + 1));
    }
    keep(last);
}

static void nops(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        Id merge = open_if(unknown_condition());
        code(SpvOpNop, NO_ARGS);
        branch_into(merge);
    }
}

/* Each switch changes the variable, so each gets a phi to demote, around all of the code. */
static void phis_of_nested_switches(uint32_t length)
{
    enum { DEPTH = 1000 };
    Id variable = local(UINT);
    Id merges = new_ids(DEPTH);
    for (Id merge = merges; merge < merges + DEPTH; merge++) {
        Id inside = new_ids(1);
        code(SpvOpStore, ARGS(variable, unknown_value()));
        switch_to(merge, merge, inside, 1, 1);
        label(inside);
    }
    for (uint32_t i = 0; i < length; i++)
        keep(unknown_value());
    for (Id merge = merges + DEPTH; merge-- > merges;) {
        branch_into(merge);
        keep(value(SpvOpLoad, UINT, ARGS(variable)));
    }
}

const Shape refused_for_a_driver = SHAPE(phis_of_nested_switches, 30000, false, "nested switches");

const Shape branch_shapes[] = {
    SHAPE(variables_in_nested_ifs, 100, false, NULL),
    SHAPE(variables_in_nested_ifs, 16000, false, "placing phis"),
    SHAPE(nested_ifs, MAX_NESTING, false, NULL),
    SHAPE(nested_ifs, MAX_NESTING + 1, false, "past the limit of 1,023"),
    SHAPE(nested_selects, 40000, false, "nested ifs"),
    SHAPE(wide_phis, 2, false, NULL),
    SHAPE(wide_phis, 8000, false, "too much work"),
    SHAPE(phis_of_nested_switches, 1000, false, NULL),
    SHAPE(ladder, 16000, false, "tangled branches"),
    SHAPE(phi_chain, 10000, true, NULL),
    SHAPE(nops, 3, true, NULL),
    {0},
};
