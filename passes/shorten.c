/*
 * shorten-instructions: rules that pay only if the values between have no other use, which the
 * folding rules cannot know. What they leave unused stays for eliminate-dead-code-aggressive. Keeps
 * the CFG.
 */
#include "ir/use_counts.h"
#include "passes/memory.h"

typedef struct Shortener {
    Module *m;
    const uint32_t *uses;
    Id counted; /* later ids are new */
} Shortener;

/* Whether it is a plain instruction of this opcode, which goes with its one user. */
static bool is_only_used_here(const Shortener *s, Id id, SpvOp op)
{
    return id < s->counted && op_of(s->m, id) == op && s->uses[id] == 1 &&
           !has_trait(s->m, id, TRAITS_OWN);
}

static Id emit_matrix(Module *m, Id before, Args columns)
{
    Id type = intern(m, SpvOpTypeMatrix, 0, ARGS(type_of(m, columns.words[0]), columns.count));
    return inst_emit(m, before, SpvOpCompositeConstruct, type, columns);
}

/* The vector that `id` is this lane of, or 0. */
static Id vector_with_lane(const Shortener *s, Id id, uint32_t lane)
{
    const Inst *inst = inst_at(s->m, id);
    bool fits = is_only_used_here(s, id, SpvOpCompositeExtract) && inst->count == 2;
    return fits && inst->args[1] == lane ? operand(s->m, id, 0) : 0;
}

/* A matrix that is built lane by lane from its rows gets the columns of their transpose. It is
 * still built, since Mesa sums a product in another order if it sees that a factor is a transpose.
 */
static void transpose_rows(const Shortener *s, Id id)
{
    Module *m = s->m;
    uint32_t columns = m->insts[id].count;
    uint32_t height = type_lanes(m, type_member(m, type_of(m, id), 0));
    Id rows[MAX_LANES] = {0};
    for (uint32_t c = 0; c < columns; c++) {
        Id column = operand(m, id, c);
        if (!is_only_used_here(s, column, SpvOpCompositeConstruct) ||
            m->insts[column].count != height)
            return;
        for (uint32_t r = 0; r < height; r++) {
            Id row = vector_with_lane(s, operand(m, column, r), c);
            if (type_lanes(m, type_of(m, row)) != columns || (c && row != rows[r]))
                return;
            rows[r] = row;
        }
    }
    if (!rows[0])
        return;
    Id transpose = inst_emit(m, id, SpvOpTranspose, type_of(m, id),
                             ARGS(emit_matrix(m, id, (Args){rows, height})));
    Id parts[MAX_LANES];
    for (uint32_t c = 0; c < columns; c++)
        parts[c] = inst_emit(m, id, SpvOpCompositeExtract, type_of(m, operand(m, id, c)),
                             ARGS(transpose, c));
    inst_rewrite(m, id, SpvOpCompositeConstruct, (Args){parts, columns});
}

static bool takes_first_lanes(const Module *m, Id shuffle)
{
    const Inst *inst = inst_at(m, shuffle);
    for (uint32_t i = 2; i < inst->count; i++)
        if (inst->args[i] != i - 2)
            return false;
    return inst->count - 2U < type_lanes(m, type_of(m, operand(m, shuffle, 0)));
}

/* As in mat3(m) * v: the product is cut short in place of each column. Its lanes are summed as
 * before. */
static void multiply_whole_columns(const Shortener *s, Id id)
{
    Module *m = s->m;
    Id matrix = operand(m, id, 0);
    uint32_t count = m->insts[matrix].count;
    if (!is_only_used_here(s, matrix, SpvOpCompositeConstruct) || count > MAX_LANES || !count ||
        has_trait(m, id, TRAITS_OWN) || (m->features & FEATURE_INVARIANT))
        return;
    Id columns[MAX_LANES];
    for (uint32_t c = 0; c < count; c++) {
        Id column = operand(m, matrix, c);
        if (!is_only_used_here(s, column, SpvOpVectorShuffle) || !takes_first_lanes(m, column))
            return;
        columns[c] = operand(m, column, 0);
        if (type_of(m, columns[c]) != type_of(m, columns[0]))
            return;
    }
    Id product = inst_emit(m, id, SpvOpMatrixTimesVector, type_of(m, columns[0]),
                           ARGS(emit_matrix(m, id, (Args){columns, count}), operand(m, id, 1)));
    Args lanes = args_from(inst_at(m, operand(m, matrix, 0)), 2);
    inst_rewrite(m, id, SpvOpVectorShuffle, args_join(m, ARGS(product, product), lanes));
}

static void shorten_matrices(const Shortener *s, Id id)
{
    const Module *m = s->m;
    if (op_of(m, id) == SpvOpCompositeConstruct && op_of(m, type_of(m, id)) == SpvOpTypeMatrix)
        transpose_rows(s, id);
    else if (op_of(m, id) == SpvOpMatrixTimesVector)
        multiply_whole_columns(s, id);
}

/* The scratch table counts the uses of each value that are extracts. */
static void count_extract(const Shortener *s, Id id)
{
    if (op_of(s->m, id) == SpvOpCompositeExtract)
        s->m->scratch[operand(s->m, id, 0)]++;
}

/* An extract goes if its users are all extracts, and its indices cost less in them. */
static void join_extracts(const Shortener *s, Id id)
{
    Module *m = s->m;
    Id inner = op_of(m, id) == SpvOpCompositeExtract ? operand(m, id, 0) : 0;
    if (op_of(m, inner) != SpvOpCompositeExtract || m->scratch[inner] != s->uses[inner] ||
        has_trait(m, inner, TRAITS_OWN) || has_trait(m, type_of(m, inner), TRAIT_COOPERATIVE))
        return;
    const Inst *inst = inst_at(m, inner);
    if ((uint64_t)s->uses[inner] * (inst->count - 1) < inst_words(m, inner) &&
        inst->count + m->insts[id].count <= MAX_INDICES)
        inst_rewrite(m, id, SpvOpCompositeExtract,
                     args_join(m, args_from(inst, 0), args_from(inst_at(m, id), 1)));
}

/* DXC writes the mask of image operands even if it is empty. */
static void drop_empty_mask(const Shortener *s, Id id)
{
    const Inst *inst = inst_at(s->m, id);
    const OpInfo *info = info_of(s->m, id);
    bool has_mask =
        info->kind == KIND_TEXTURE || inst->op == SpvOpImageRead || inst->op == SpvOpImageWrite;
    if (has_mask && inst->count == info->fixed + 1 && !inst->args[info->fixed])
        inst_rewrite(s->m, id, inst->op, (Args){inst->args, info->fixed});
}

static void visit_code(const Shortener *s, void (*visit)(const Shortener *s, Id id))
{
    FOR_FUNCTIONS (function, s->m) {
        const Cfg *cfg = cfg_of(s->m, function);
        for (uint32_t b = 0; b < cfg->count; b++)
            FOR_RING (id, s->m, cfg->blocks[b].label)
                visit(s, id);
    }
}

void shorten_instructions(Job *job)
{
    Module *m = job->m;
    Shortener s = {m, uses_count(m), m->count};
    intern_types(m, SpvOpTypeMatrix);
    visit_code(&s, count_extract);
    visit_code(&s, shorten_matrices);
    s.uses = uses_count(m);
    visit_code(&s, join_extracts);
    visit_code(&s, drop_empty_mask);
}
