/* Types, constants, values and decorations that ask for much. */
#include "ir/intern.h"
#include "tests/hostile/hostile.h"

static void id_bound(uint32_t bound)
{
    new_ids(bound - 1 - new_ids(0));
    keep(unknown_value());
}

/* The ids lie so far apart that each has a page of the reader's table to itself. */
static void scattered_ids(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        keep(unknown_value());
        new_ids(MAX_ID_BOUND / count - 2);
    }
}

static void set_and_read(Id variable, Id whole_type, Id whole, Args path)
{
    code(SpvOpStore, ARGS(variable, whole));
    Id chain = value(SpvOpAccessChain, LOCAL_UINT, repeat(ARGS(variable), ARGS(ONE), path.count));
    code(SpvOpStore, ARGS(chain, unknown_value()));
    Id changed = value(SpvOpLoad, whole_type, ARGS(variable));
    keep(value(SpvOpCompositeExtract, UINT, repeat(ARGS(changed), path, 1)));
}

static void huge_array(uint32_t length, SpvOp filling)
{
    Id array = array_of(array_of(UINT, length), length);
    Id whole = put_result(GLOBALS, filling, array, NO_ARGS);
    set_and_read(local(array), array, whole, ARGS(length - 1, length - 1));
    whole = value(SpvOpCompositeInsert, array, ARGS(ONE, whole, 5, 5));
    keep(value(SpvOpCompositeExtract, UINT, ARGS(whole, 5, 6)));
}

static void null_array(uint32_t length)
{
    huge_array(length, SpvOpConstantNull);
}

static void undefined_array(uint32_t length)
{
    huge_array(length, SpvOpUndef);
}

static void doubling_constants(uint32_t depth)
{
    Id pair = UINT;
    Id whole = UNKNOWN;
    for (uint32_t i = 0; i < depth; i++) {
        pair = type(SpvOpTypeStruct, ARGS(pair, pair));
        whole = put_result(GLOBALS, SpvOpSpecConstantComposite, pair, ARGS(whole, whole));
    }
    set_and_read(local(pair), pair, whole, repeat(NO_ARGS, ARGS(0), depth));
}

/* One access chain for each level of the type, after loads of the whole. */
static void descend(uint32_t depth, uint32_t loads)
{
    Id first = new_ids(0);
    Id level = UINT;
    for (uint32_t i = 0; i < depth; i++) {
        level = type(SpvOpTypeArray, ARGS(level, ONE));
        pointer_to(level);
    }
    Id pointer = local(level);
    for (uint32_t i = 0; i < loads; i++)
        value(SpvOpLoad, level, ARGS(pointer));
    for (; level > first; level -= 2)
        pointer = value(SpvOpAccessChain, level - 1, ARGS(pointer, ZERO));
    pointer = value(SpvOpAccessChain, LOCAL_UINT, ARGS(pointer, ZERO));
    code(SpvOpStore, ARGS(pointer, ONE));
    keep(value(SpvOpLoad, UINT, ARGS(pointer)));
}

static void chain_of_access_chains(uint32_t depth)
{
    descend(depth, 0);
}

static void loads_of_a_deep_array(uint32_t loads)
{
    descend(25000, loads);
}

static void chain_of_copies(uint32_t length)
{
    Id pointer = local(UINT);
    Id copy = unknown_value();
    for (uint32_t i = 0; i < length; i++) {
        pointer = value(SpvOpCopyObject, LOCAL_UINT, ARGS(pointer));
        copy = value(SpvOpCopyObject, UINT, ARGS(copy));
    }
    code(SpvOpStore, ARGS(pointer, copy));
    keep(value(SpvOpLoad, UINT, ARGS(pointer)));
}

/* Each extract has to look through all the inserts after its own. */
static void chain_of_inserts(uint32_t length)
{
    Id array = array_of(UINT, length);
    Id whole = put_result(GLOBALS, SpvOpConstantNull, array, NO_ARGS);
    Id member = unknown_value();
    for (uint32_t i = 0; i < length; i++)
        whole = value(SpvOpCompositeInsert, array, ARGS(member, whole, i));
    for (uint32_t i = 0; i < length; i++)
        keep(value(SpvOpCompositeExtract, UINT, ARGS(whole, i)));
}

/* Not valid: once its phi is folded the insert is its own base, and extracts go round and round. */
static void circle_of_long_paths(uint32_t length)
{
    Id before = current_label();
    Id insert = new_ids(1);
    branch_into(new_ids(1));
    Id base = value(SpvOpPhi, UINT, ARGS(insert, before));
    code(SpvOpCompositeInsert, repeat(ARGS(UINT, insert, ONE, base), ARGS(0), length));
    Args common = repeat(ARGS(insert), ARGS(0), length - 1);
    value(SpvOpCompositeExtract, UINT, repeat(common, ARGS(1), 1));
}

static void chain_of_specialization(uint32_t length)
{
    Id sum = UNKNOWN;
    for (uint32_t i = 0; i < length; i++)
        sum = put_result(GLOBALS, SpvOpSpecConstantOp, UINT, ARGS(SpvOpIAdd, sum, UNKNOWN));
    keep(sum);
}

/* Each insert makes eight new constants of 256 members. */
static void inserts_into_constants(uint32_t count)
{
    Id array = UINT;
    for (int i = 0; i < 8; i++)
        array = array_of(array, 256);
    Id whole = put_result(GLOBALS, SpvOpConstantNull, array, NO_ARGS);
    for (uint32_t i = 0; i < count; i++)
        put_result(GLOBALS, SpvOpSpecConstantOp, array,
                   ARGS(SpvOpCompositeInsert, number(i), whole, 0, 0, 0, 0, 0, 0, 0, 0));
}

static Id group_of(uint32_t decorations, Args decoration)
{
    Id group = new_ids(1);
    Args args = repeat(ARGS(group), decoration, 1);
    for (uint32_t i = 0; i < decorations; i++)
        put(NOTES, decoration.count > 2 ? SpvOpDecorateString : SpvOpDecorate, args);
    put(NOTES, SpvOpDecorationGroup, ARGS(group));
    return group;
}

static void multiplying_groups(uint32_t count)
{
    Id group = group_of(count, ARGS(SpvDecorationRelaxedPrecision));
    put(NOTES, SpvOpGroupDecorate, repeat(ARGS(group), ARGS(unknown_value()), count));
}

static Id group_of_long_text(uint32_t words)
{
    Args text = repeat(ARGS(SpvDecorationUserSemantic), ARGS(0x78787878), words);
    return group_of(1, repeat(text, ARGS(0), 1));
}

static void long_decorations(uint32_t count)
{
    put(NOTES, SpvOpGroupDecorate, repeat(ARGS(group_of_long_text(count)), ARGS(SHARED), count));
}

static void long_member_decorations(uint32_t count)
{
    Args member = ARGS(type(SpvOpTypeStruct, ARGS(UINT)), 0);
    put(NOTES, SpvOpGroupMemberDecorate, repeat(ARGS(group_of_long_text(count)), member, count));
}

/* Values with this many decorations are never found equal, though their hashes are. */
static void unequal_twins(uint32_t count)
{
    Id group = new_ids(1);
    for (uint32_t letter = 'a'; letter < 'a' + 9; letter++)
        put(NOTES, SpvOpDecorateString, ARGS(group, SpvDecorationUserSemantic, letter));
    put(NOTES, SpvOpDecorationGroup, ARGS(group));
    Id term = unknown_value();
    for (uint32_t i = 0; i < count; i++)
        put(NOTES, SpvOpGroupDecorate, ARGS(group, value(SpvOpIAdd, UINT, ARGS(term, term))));
}

/* The optimizer knows an id by its instruction's place in the module. */
enum { PLACE_OF_UINT = FIRST_INSTRUCTION + 7 };

static void colliding_constants(uint32_t count)
{
    enum { SLOTS = 1 << 17, CROWDED = SLOTS / 64 };
    for (uint32_t literal = 0; count; literal++) {
        if (hash_instruction(SpvOpConstant, PLACE_OF_UINT, ARGS(literal)) % SLOTS < CROWDED) {
            number(literal);
            count--;
        }
    }
}

const Shape data_shapes[] = {
    SHAPE(id_bound, MAX_ID_BOUND, true, NULL),
    SHAPE(id_bound, MAX_ID_BOUND + 1, false, "past the limit of 4,194,303"),
    SHAPE(scattered_ids, 16000, false, NULL),
    SHAPE(null_array, UINT32_MAX, true, NULL),
    SHAPE(null_array, INT32_MAX, true, NULL),
    SHAPE(null_array, 65000, true, NULL),
    SHAPE(undefined_array, UINT32_MAX, true, NULL),
    SHAPE(undefined_array, INT32_MAX, true, NULL),
    SHAPE(doubling_constants, 10, true, NULL),
    SHAPE(doubling_constants, 255, false, NULL),
    SHAPE(doubling_constants, 20000, false, "long instructions"),
    SHAPE(chain_of_access_chains, 20000, false, NULL),
    SHAPE(loads_of_a_deep_array, 42, false, "splitting variables"),
    SHAPE(chain_of_copies, 30000, true, NULL),
    SHAPE(chain_of_inserts, 15000, false, NULL),
    SHAPE(circle_of_long_paths, 60000, false, NULL),
    SHAPE(chain_of_specialization, 40000, false, NULL),
    SHAPE(inserts_into_constants, 100, false, NULL),
    SHAPE(inserts_into_constants, 16000, false, "too much work"),
    SHAPE(multiplying_groups, 30000, false, "would grow it too much"),
    SHAPE(long_decorations, 30000, false, "for decorations"),
    SHAPE(long_member_decorations, 30000, false, "long instructions"),
    SHAPE(unequal_twins, 20000, false, "too much work"),
    SHAPE(colliding_constants, 60000, false, "constants with the same hash"),
    {0},
};
