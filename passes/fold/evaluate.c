#include "passes/fold/evaluate.h"

#include "passes/fold/scalar_math.h"

/* A constant with one member changed is a whole new constant, which only pays while it is small. */
enum { LARGEST_REBUILT = 4 };

enum { MOST_MEMBERS = 256, LONGEST_PATH = 8 };

bool constant_lanes(const Module *m, Id id, Lanes *lanes)
{
    const Inst *inst = inst_at(m, id);
    *lanes = (Lanes){.scalar_type = type_scalar(m, inst->type), .count = type_lanes(m, inst->type)};
    if (!lanes->count) {
        lanes->count = 1;
        return constant_bits(m, id, &lanes->bits[0]);
    }
    if (inst->op != SpvOpConstantComposite || inst->count != lanes->count)
        return inst->op == SpvOpConstantNull && type_width(m, lanes->scalar_type);
    for (uint32_t i = 0; i < lanes->count; i++)
        if (!constant_bits(m, operand(m, id, i), &lanes->bits[i]))
            return false;
    return type_width(m, lanes->scalar_type) != 0;
}

static uint32_t lane_count(const Module *m, Id type)
{
    return type_lanes(m, type) ? type_lanes(m, type) : 1;
}

Id constant_from_lanes(Module *m, Id type, const uint64_t *bits)
{
    Id scalar_type = type_scalar(m, type);
    uint64_t mask = width_mask(type_width(m, scalar_type));
    Id members[MAX_LANES];
    for (uint32_t i = 0; i < lane_count(m, type); i++)
        members[i] = constant_scalar(m, scalar_type, bits[i] & mask);
    if (!type_lanes(m, type))
        return members[0];
    return intern(m, SpvOpConstantComposite, type, (Args){members, type_lanes(m, type)});
}

Id constant_splat(Module *m, Id type, uint64_t bits)
{
    return constant_from_lanes(m, type, (const uint64_t[MAX_LANES]){bits, bits, bits, bits});
}

/* An Invariant output must come out alike in a shader where the same values are not constants. */
static bool may_round(const Module *m)
{
    return !(m->features & (FEATURE_FLOAT_CONTROLS | FEATURE_INVARIANT));
}

static Id evaluate_lanewise(Module *m, uint32_t op, Id type, const Lanes *in, uint32_t count)
{
    ScalarOp s = {.op = op,
                  .width = type_width(m, in[0].scalar_type),
                  .result_width = type_width(m, type_scalar(m, type)),
                  .may_round = may_round(m)};
    uint64_t bits[MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < lane_count(m, type); lane++) {
        for (uint32_t i = 0; i < count; i++)
            s.x[i] = in[i].bits[in[i].count == 1 ? 0 : lane];
        if (!fold_integer(&s, &bits[lane]) && !fold_float(&s, &bits[lane]))
            return 0;
    }
    return constant_from_lanes(m, type, bits);
}

bool exact_dot(uint32_t width, const Lanes *a, const Lanes *b, uint64_t *result)
{
    ScalarOp s = {.width = width, .result_width = width};
    uint64_t sums[1 << MAX_LANES] = {0};
    uint32_t all = (1U << a->count) - 1;
    bool has_negative_zero = false;
    for (uint32_t subset = 1; subset <= all; subset++) {
        uint32_t lane = __builtin_ctz(subset);
        uint32_t rest = subset & (subset - 1);
        s.op = rest ? SpvOpFAdd : SpvOpFMul;
        s.x[0] = rest ? sums[rest] : a->bits[lane];
        s.x[1] = rest ? sums[1U << lane] : b->bits[lane];
        if (!fold_float(&s, &sums[subset]))
            return false;
        has_negative_zero |= sums[subset] == float_bits(-0.0, width);
    }
    *result = sums[all];
    /* A device may start from +0 or leave out a product with zero, and either decides the sign. */
    return !has_negative_zero || (*result != 0 && *result != float_bits(-0.0, width));
}

static Id evaluate_dot(Module *m, Id type, const Lanes *in)
{
    uint64_t bits = 0;
    return exact_dot(type_width(m, type), &in[0], &in[1], &bits) ? constant_scalar(m, type, bits)
                                                                 : 0;
}

static Id evaluate_bitcast(Module *m, Id type, const Lanes *in)
{
    uint32_t from = type_width(m, in->scalar_type);
    uint32_t to = type_width(m, type_scalar(m, type));
    if (from % 8 || to % 8 || from * in->count != to * lane_count(m, type))
        return 0;
    uint64_t bits[MAX_LANES] = {0};
    for (uint32_t at = 0; at < from * in->count; at += 8)
        bits[at / to] |= (in->bits[at / from] >> at % from & 0xff) << at % to;
    return constant_from_lanes(m, type, bits);
}

static Id evaluate_numbers(Module *m, uint32_t op, Id type, Args args)
{
    Lanes in[MOST_SCALAR_OPERANDS] = {0};
    if (!args.count || args.count > MOST_SCALAR_OPERANDS || !type_width(m, type_scalar(m, type)) ||
        (op_of(m, type) == SpvOpTypeVector && !type_lanes(m, type)))
        return 0;
    for (uint32_t i = 0; i < args.count; i++)
        if (!constant_lanes(m, args.words[i], &in[i]))
            return 0;
    if (op == SpvOpBitcast)
        return evaluate_bitcast(m, type, in);
    if (op == SpvOpDot)
        return type_width(m, type) ? evaluate_dot(m, type, in) : 0;
    if (op != SpvOpAny && op != SpvOpAll)
        return evaluate_lanewise(m, op, type, in, args.count);
    uint32_t set = 0;
    for (uint32_t lane = 0; lane < in->count; lane++)
        set += in->bits[lane] != 0;
    return constant_splat(m, type, op == SpvOpAny ? set > 0 : set == in->count);
}

static Id make_composite(Module *m, Id type, Args members)
{
    if (!members.count || members.count != type_member_count(m, type))
        return 0;
    for (uint32_t i = 0; i < members.count; i++)
        if (!is_constant(m, members.words[i]) ||
            type_of(m, members.words[i]) != type_member(m, type, i))
            return 0;
    return intern(m, SpvOpConstantComposite, type, members);
}

static Id evaluate_construct(Module *m, Id type, Args parts)
{
    if (!type_lanes(m, type))
        return make_composite(m, type, parts);
    Id members[MAX_LANES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < parts.count; i++) {
        Id part = parts.words[i];
        bool is_vector = type_lanes(m, type_of(m, part));
        for (uint32_t lane = 0; lane < lane_count(m, type_of(m, part)) && count < MAX_LANES; lane++)
            members[count++] = is_vector ? constant_member(m, part, lane) : part;
    }
    return make_composite(m, type, (Args){members, count});
}

static Id evaluate_shuffle(Module *m, Id type, Args args)
{
    Id members[MAX_LANES];
    uint32_t first = type_lanes(m, type_of(m, args.words[0]));
    uint32_t count = args.count - 2;
    if (!count || count != type_lanes(m, type))
        return 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lane = args.words[2 + i];
        members[i] = lane == UNDEFINED_LANE ? intern_undef(m, type_scalar(m, type))
                                            : constant_member(m, args.words[lane >= first],
                                                              lane >= first ? lane - first : lane);
        bool is_known = is_constant(m, members[i]) || op_of(m, members[i]) == SpvOpUndef;
        if (!is_known || type_of(m, members[i]) != type_scalar(m, type))
            return 0;
    }
    return intern(m, SpvOpConstantComposite, type, (Args){members, count});
}

Id constant_with_part(Module *m, Id whole, Id part, Args path)
{
    Id type = type_of(m, whole);
    uint32_t count = type_member_count(m, type);
    if (!path.count || !count || count > MOST_MEMBERS || path.count > LONGEST_PATH)
        return path.count ? 0 : part;
    module_spend(m, 4 * (uint64_t)count, "inserts into constants");
    Id members[MOST_MEMBERS];
    for (uint32_t i = 0; i < count; i++) {
        members[i] = constant_member(m, whole, i);
        if (i == path.words[0])
            members[i] =
                constant_with_part(m, members[i], part, (Args){path.words + 1, path.count - 1});
    }
    return make_composite(m, type, (Args){members, count});
}

static Id evaluate_insert(Module *m, Id type, Args args)
{
    if (args.count != 3 || type_member_count(m, type) > LARGEST_REBUILT)
        return 0;
    return constant_with_part(m, args.words[1], args.words[0], ARGS(args.words[2]));
}

static Id evaluate_extract(Module *m, Id type, Args args)
{
    Id value = args.words[0];
    for (uint32_t i = 1; i < args.count; i++)
        value = constant_member(m, value, args.words[i]);
    return is_constant(m, value) && type_of(m, value) == type ? value : 0;
}

/* A literal operand, such as the member that OpArrayLength names, must not be taken for an id. */
static bool takes_only_ids(SpvOp op)
{
    const OpInfo *info = &grammar_ops[op];
    return !info->tail[0] && !info->holes && info->id_end == info->fixed;
}

Id evaluate(Module *m, SpvOp op, Id type, Args args)
{
    if (has_trait(m, type, TRAIT_UNCOPYABLE))
        return 0;
    switch (op) {
    case SpvOpCompositeConstruct:
        return evaluate_construct(m, type, args);
    case SpvOpVectorShuffle:
        return evaluate_shuffle(m, type, args);
    case SpvOpCompositeInsert:
        return evaluate_insert(m, type, args);
    case SpvOpCopyObject:
    case SpvOpCompositeExtract:
        return evaluate_extract(m, type, args);
    case SpvOpExtInst:
        return evaluate_numbers(m, GLSL_OP(Bad) + args.words[1], type,
                                (Args){args.words + 2, args.count - 2});
    default:
        return takes_only_ids(op) ? evaluate_numbers(m, op, type, args) : 0;
    }
}
