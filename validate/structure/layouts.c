/*
 * Vulkan's rules for offsets and strides. A type comes after its parts, so one sweep forwards finds
 * the sizes and alignments of structs, and one backwards passes on where they are placed.
 */
#include <stdlib.h>

#include "validate/structure/structure.h"

typedef enum Rules { RULES_SCALAR, RULES_STD430, RULES_STD140, RULES_COUNT } Rules;

static const char *const rule_names[RULES_COUNT] = {"scalar", "std430", "std140"};

enum { LINE = 16, POINTER_BYTES = 8 };

/* Bit n is set if something is placed n bytes past a multiple of 16. */
typedef uint16_t Starts;

typedef struct TypeLayout {
    uint32_t size; /* these two are for structs */
    uint8_t alignment[RULES_COUNT];
    bool is_explicit; /* it or a part of it has an offset, a stride or the like */
    Starts starts[RULES_COUNT];
} TypeLayout;

typedef struct Layouts {
    const Structure *s;
    TypeLayout *types;
} Layouts;

/* A type in the place of a struct's member, whose decorations say how its matrices lie. */
typedef struct Member {
    Id type;
    const Notes *notes;
    uint32_t index;
} Member;

static uint32_t round_up(uint32_t value, uint32_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

static uint32_t scalar_size(const Module *m, Id type)
{
    return type_is_pointer(m, type) ? POINTER_BYTES : type_declared_width(m, type) / 8;
}

/* A matrix lies in memory as `count` vectors of `lanes` each. Any other type is one vector. */
typedef struct Vectors {
    uint32_t scalar;
    uint32_t lanes;
    uint32_t count;
} Vectors;

static Vectors vectors_of(const Structure *s, Id type, const Notes *notes)
{
    const Module *m = s->m;
    uint32_t columns = op_of(m, type) == SpvOpTypeMatrix ? arg_of(s, type, 1) : 0;
    Id column = columns ? arg_of(s, type, 0) : type;
    uint32_t rows = op_of(m, column) == SpvOpTypeVector ? arg_of(s, column, 1) : 1;
    uint32_t scalar = scalar_size(m, type_scalar(m, column));
    if (columns && (notes->own & NOTE(RowMajor)))
        return (Vectors){scalar, columns, rows};
    return (Vectors){scalar, rows, columns ? columns : 1};
}

static uint32_t alignment_of(const Layouts *l, Member member, Rules rules)
{
    Id leaf = without_arrays(l->s, member.type);
    SpvOp op = op_of(l->s->m, leaf);
    bool is_repeated = leaf != member.type || op == SpvOpTypeMatrix;
    Vectors vectors = vectors_of(l->s, leaf, member.notes);
    uint32_t alignment = op == SpvOpTypeStruct ? l->types[leaf].alignment[rules] : vectors.scalar;
    if (rules != RULES_SCALAR && (is_repeated || !l->s->v->options.relax_block_layout))
        alignment *= vectors.lanes > 2 ? 4 : vectors.lanes;
    alignment = alignment ? alignment : 1;
    return rules == RULES_STD140 && is_repeated ? round_up(alignment, LINE) : alignment;
}

/* Up to its last byte. What has no fixed length counts as empty. */
static uint32_t size_of(const Layouts *l, Member member)
{
    const Structure *s = l->s;
    uint32_t size = 0;
    Id type = member.type;
    for (; is_any_array(s, type); type = arg_of(s, type, 0)) {
        module_spend(s->m, 1, "nested arrays");
        if (!fixed_length(s, type) || notes_of(s, type)->stride == UNKNOWN_BYTES)
            return size;
        size += (fixed_length(s, type) - 1) * notes_of(s, type)->stride;
    }
    if (op_of(s->m, type) == SpvOpTypeStruct)
        return size + l->types[type].size;
    Vectors vectors = vectors_of(s, type, member.notes);
    if (op_of(s->m, type) == SpvOpTypeMatrix && !(member.notes->own & NOTE(RowMajor)))
        return size + vectors.count * member.notes->stride;
    return size + (vectors.count - 1) * member.notes->stride + vectors.lanes * vectors.scalar;
}

static Member member_of(const Structure *s, Id type, uint32_t index)
{
    return (Member){arg_of(s, type, index), member_notes(s, type, index), index};
}

static void measure_struct(const Layouts *l, Id type)
{
    TypeLayout *layout = &l->types[type];
    uint32_t last_offset = 0;
    for (uint32_t i = 0; i < l->s->m->insts[type].count; i++) {
        Member member = member_of(l->s, type, i);
        layout->is_explicit |= l->types[member.type].is_explicit;
        for (Rules rules = 0; rules < RULES_COUNT; rules++) {
            uint32_t alignment = alignment_of(l, member, rules);
            alignment = rules == RULES_STD140 ? round_up(alignment, LINE) : alignment;
            if (alignment > layout->alignment[rules])
                layout->alignment[rules] = alignment;
        }
        if (member.notes->offset >= last_offset) {
            last_offset = member.notes->offset;
            layout->size = last_offset == UNKNOWN_BYTES ? 0 : last_offset + size_of(l, member);
        }
    }
}

static void measure(const Layouts *l, Id type)
{
    const Structure *s = l->s;
    if (info_of(s->m, type)->kind != KIND_TYPE || type_is_pointer(s->m, type))
        return;
    l->types[type].is_explicit =
        has_note(s, type,
                 NOTE(Block) | NOTE(BufferBlock) | NOTE(Offset) | NOTE(ArrayStride) |
                     NOTE(MatrixStride) | NOTE(RowMajor) | NOTE(ColMajor) |
                     LATER_NOTE(OffsetIdEXT) | LATER_NOTE(ArrayStrideIdEXT)) ||
        (is_any_array(s, type) && l->types[arg_of(s, type, 0)].is_explicit);
    if (op_of(s->m, type) == SpvOpTypeStruct)
        measure_struct(l, type);
}

static Starts shifted(Starts starts, uint32_t bytes)
{
    return (Starts)((uint32_t)starts << bytes % LINE | (uint32_t)starts >> (LINE - bytes % LINE));
}

/* Checks the strides of its arrays, and notes where the struct inside them starts, if any. */
static void place(const Layouts *l, Member member, Rules rules, Starts starts)
{
    const Structure *s = l->s;
    while (is_any_array(s, member.type)) {
        Id array = member.type;
        if (notes_of(s, array)->stride == UNKNOWN_BYTES)
            return;
        uint32_t stride = notes_of(s, array)->stride;
        uint32_t alignment = alignment_of(l, member, rules);
        member.type = arg_of(s, array, 0);
        REQUIRE(s->v, array, stride, "an array in a buffer needs an ArrayStride above 0");
        REQUIRE(s->v, array, stride % alignment == 0,
                "the stride %u must be a multiple of %u in the %s layout", stride, alignment,
                rule_names[rules]);
        REQUIRE(s->v, array, stride >= size_of(l, member),
                "the stride %u is less than an element's size", stride);
        for (uint32_t i = 1; i < fixed_length(s, array) && i < LINE; i++)
            starts |= shifted(starts, stride);
    }
    l->types[member.type].starts[rules] |= starts;
}

static void check_matrix(const Layouts *l, Id type, Member member, Rules rules)
{
    const Structure *s = l->s;
    member.type = without_arrays(s, member.type);
    if (op_of(s->m, member.type) != SpvOpTypeMatrix)
        return;
    uint32_t stride = member.notes->stride;
    REQUIRE(s->v, type, stride && (member.notes->own & (NOTE(RowMajor) | NOTE(ColMajor))),
            "member %u needs a MatrixStride, and RowMajor or ColMajor", member.index);
    Vectors vectors = vectors_of(s, member.type, member.notes);
    REQUIRE(s->v, type,
            stride % alignment_of(l, member, rules) == 0 &&
                stride >= vectors.lanes * vectors.scalar,
            "member %u cannot have a MatrixStride of %u in the %s layout", member.index, stride,
            rule_names[rules]);
}

static bool straddles(Starts starts, uint32_t size)
{
    return starts >> (size < LINE ? LINE - size + 1 : 1);
}

/* Gives the offset at which the next member may start. */
static uint32_t check_member(const Layouts *l, Id type, Member member, Rules rules)
{
    const Structure *s = l->s;
    uint32_t offset = member.notes->offset;
    uint32_t alignment = alignment_of(l, member, rules);
    uint32_t size = size_of(l, member);
    Starts starts = shifted(l->types[type].starts[rules], offset);
    REQUIRE(s->v, type, member.notes->own & (NOTE(Offset) | LATER_NOTE(OffsetIdEXT)),
            "member %u needs an Offset", member.index);
    check_matrix(l, type, member, rules);
    REQUIRE(s->v, type, offset % alignment == 0,
            "member %u at offset %u must be aligned to %u in the %s layout", member.index, offset,
            alignment, rule_names[rules]);
    if (rules != RULES_SCALAR && op_of(s->m, member.type) == SpvOpTypeVector)
        REQUIRE(s->v, type, !straddles(starts, size),
                "member %u at offset %u straddles a 16-byte boundary, which the %s layout forbids",
                member.index, offset, rule_names[rules]);
    place(l, member, rules, starts);
    bool is_padded = rules != RULES_SCALAR && type_is_aggregate(s->m, member.type);
    return round_up(offset + size, is_padded ? alignment : 1);
}

static int compare_offsets(const void *a, const void *b)
{
    const Member *left = a, *right = b;
    if (left->notes->offset != right->notes->offset)
        return left->notes->offset < right->notes->offset ? -1 : 1;
    return left->index < right->index ? -1 : 1;
}

static void check_struct(const Layouts *l, Id type, Rules rules)
{
    const Structure *s = l->s;
    uint32_t count = s->m->insts[type].count;
    Member *members = ARENA_ARRAY(s->m->temp, Member, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = member_of(s, type, i);
    qsort(members, count, sizeof(Member), compare_offsets);
    for (uint32_t i = 0, end = 0; i < count && members[i].notes->offset != UNKNOWN_BYTES; i++) {
        uint32_t next = check_member(l, type, members[i], rules);
        REQUIRE(s->v, type, members[i].notes->offset >= end,
                "member %u at offset %u overlaps the one before it in the %s layout",
                members[i].index, members[i].notes->offset, rule_names[rules]);
        REQUIRE(s->v, type, op_of(s->m, members[i].type) != SpvOpTypeRuntimeArray || i + 1 == count,
                "a runtime array must have the highest offset");
        end = next;
    }
}

static void require_layout(const Layouts *l, Id type, SpvStorageClass storage)
{
    const ValidateOptions *options = &l->s->v->options;
    bool is_scalar = storage == SpvStorageClassWorkgroup ? options->workgroup_scalar_block_layout
                                                         : options->scalar_block_layout;
    bool is_uniform = storage == SpvStorageClassUniform && !has_note(l->s, type, NOTE(BufferBlock));
    Rules rules =
        is_uniform && !options->uniform_buffer_standard_layout ? RULES_STD140 : RULES_STD430;
    if (!options->skip_block_layout)
        place(l, (Member){type, notes_of(l->s, 0), 0}, is_scalar ? RULES_SCALAR : rules, 1);
}

static void check_variable(const Layouts *l, Id variable)
{
    const Structure *s = l->s;
    SpvStorageClass storage = arg_of(s, variable, 0);
    Id type = variable_data_type(s, variable);
    bool is_buffer = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer;
    if (has_note(s, variable, NOTE(BuiltIn)))
        return;
    if (is_buffer) {
        REQUIRE(s->v, variable, !has_note(s, type, NOTE(ArrayStride)),
                "an array of buffers cannot have an ArrayStride");
        require_layout(l, without_array(s, type), storage);
    } else if (storage == SpvStorageClassPushConstant ||
               (storage == SpvStorageClassWorkgroup && has_note(s, type, NOTE(Block)))) {
        require_layout(l, type, storage);
    } else if (storage == SpvStorageClassWorkgroup ||
               (storage == SpvStorageClassUniformConstant &&
                op_of(s->m, variable) == SpvOpVariable) ||
               ((storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate) &&
                version_at_least(s->m, 5))) {
        REQUIRE(s->v, variable, !l->types[type].is_explicit,
                "in this storage class its type cannot have offsets or strides, or be a Block");
    }
}

/* An untyped pointer leaves it to each access to name the type. Gives 0 for other instructions. */
static Id untyped_access(const Module *m, Id id, Id *type)
{
    const Inst *inst = inst_at(m, id);
    switch (inst->op) {
    case SpvOpLoad:
        *type = inst->type;
        return inst->args[0];
    case SpvOpStore:
        *type = type_of(m, inst->args[1]);
        return inst->args[0];
    case SpvOpUntypedAccessChainKHR:
    case SpvOpUntypedInBoundsAccessChainKHR:
    case SpvOpUntypedPtrAccessChainKHR:
    case SpvOpUntypedInBoundsPtrAccessChainKHR:
    case SpvOpUntypedArrayLengthKHR:
        *type = inst->args[0];
        return inst->args[1];
    default:
        return 0;
    }
}

static void check_untyped_access(const Layouts *l, Id id)
{
    const Module *m = l->s->m;
    Id type = 0;
    Id pointer = type_of(m, untyped_access(m, id, &type));
    if (op_of(m, pointer) != SpvOpTypeUntypedPointerKHR || info_of(m, type)->kind != KIND_TYPE)
        return;
    if (has_note(l->s, without_array(l->s, type), NOTE(Block) | NOTE(BufferBlock)))
        type = without_array(l->s, type);
    require_layout(l, type, type_storage(m, pointer));
}

/* For memory that is reached without a variable of its type. */
static void check_pointer(const Layouts *l, Id id)
{
    const Module *m = l->s->m;
    Id type = type_of(m, id);
    SpvStorageClass storage = type_storage(m, type);
    if (op_of(m, type) == SpvOpTypePointer &&
        (storage == SpvStorageClassPhysicalStorageBuffer || op_of(m, id) == SpvOpBufferPointerEXT))
        require_layout(l, type_pointee(m, type), storage);
    else
        check_untyped_access(l, id);
}

void check_layouts(const Structure *s)
{
    Module *m = s->m;
    Layouts l = {s, ARENA_ZEROED(m->temp, TypeLayout, s->globals_end)};
    FOR_RING (id, m, SECTION_GLOBALS)
        measure(&l, id);
    FOR_RING (id, m, SECTION_GLOBALS)
        if (is_variable(m, id))
            check_variable(&l, id);
    FOR_FUNCTIONS (function, m)
        if (function->labels.count)
            FOR_VARIABLES (id, m, function)
                check_variable(&l, id);
    if (s->v->addressing_model == SpvAddressingModelPhysicalStorageBuffer64 ||
        module_may_have(m, SpvOpTypeUntypedPointerKHR))
        for (Id id = FIRST_INSTRUCTION; id < m->read_count; id++)
            check_pointer(&l, id);
    for (Id id = s->globals_end; id-- > FIRST_INSTRUCTION;)
        for (Rules rules = 0; op_of(m, id) == SpvOpTypeStruct && rules < RULES_COUNT; rules++)
            if (l.types[id].starts[rules])
                check_struct(&l, id, rules);
}
