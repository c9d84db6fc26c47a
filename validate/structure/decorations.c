/* Each decoration by itself: what it may be applied to, how often, and with which others. */
#include "ir/decorations.h"

#include "validate/structure/structure.h"

typedef struct Decoration {
    const Structure *s;
    Id id;
    Id target;
    SpvDecoration kind;
    uint64_t bit; /* 0 if no rule here is about it */
    uint32_t value;
} Decoration;

/* If it is one of `notes`, then `holds` must. */
static void expect(const Decoration *d, uint64_t notes, bool holds, const char *rule)
{
    if (!(d->bit & notes) || holds)
        return;
    REFUSE(d->s->v, d->id, "%s on %%%u %s", grammar_find(GRAMMAR_DECORATION, d->kind)->name,
           source_id(d->s->v, d->target), rule);
}

static void check_place(const Decoration *d)
{
    const Validator *v = d->s->v;
    const char *broken =
        decoration_misplaced(d->s->m, d->target, decoration_words(inst_at(d->s->m, d->id)),
                             has_capability(v, SpvCapabilityShader), v->is_vulkan);
    expect(d, d->bit, !broken, broken);
}

static void check_component(const Decoration *d, Id type)
{
    const Module *m = d->s->m;
    type = without_arrays(d->s, type);
    if (op_of(m, type) == SpvOpTypeVectorIdEXT)
        return;
    uint32_t width = type_declared_width(m, type_scalar(m, type));
    uint32_t lanes = type_lanes(m, type) ? type_lanes(m, type) : 1;
    uint32_t step = width == 64 ? 2 : 1;
    expect(d, d->bit, width > 1, "needs a scalar or a vector of numbers");
    expect(d, d->bit,
           d->value < 4 && d->value % step == 0 && (width < 16 || d->value + lanes * step <= 4),
           "does not fit the four components of a location");
}

static void check_fast_math(const Decoration *d)
{
    uint32_t needed = SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask;
    expect(d, NOTE(FPFastMathMode),
           !(d->value & SpvFPFastMathModeAllowTransformMask) || (d->value & needed) == needed,
           "needs AllowContract and AllowReassoc with AllowTransform");
    bool is_older =
        d->kind == SpvDecorationNoContraction ||
        (d->kind == SpvDecorationFPFastMathMode && (d->value & SpvFPFastMathModeFastMask));
    if (is_older && is_in_block(d->s->m, d->target))
        facts_of(d->s, function_around(d->s->m, d->target))->older_math = d->id;
}

static uint32_t value_of_id(const Decoration *d)
{
    uint64_t value = 0;
    return d->s->m->insts[d->id].id_end > 1 && constant_bits(d->s->m, d->value, &value)
               ? (uint32_t)value
               : UNKNOWN_BYTES;
}

/* For a decoration whose operand is an id. */
static void check_id_operand(const Decoration *d)
{
    const Module *m = d->s->m;
    const Validator *v = d->s->v;
    uint64_t layouts = LATER_NOTE(ArrayStrideIdEXT) | LATER_NOTE(OffsetIdEXT);
    expect(d, layouts, shape_fits(type_facts(v, type_of(m, d->value))->shape, SHAPE_INT32),
           "needs a 32-bit integer");
    expect(d, layouts, type_facts(v, d->target)->holds & HOLDS_DESCRIPTOR,
           "needs a type that holds a descriptor");
    expect(d, layouts, d->value < d->target, "needs a value that is defined before its target");
    expect(d, LATER_NOTE(ArrayStrideIdEXT), value_of_id(d), "must be above 0");
}

static void store_value(Notes *notes, const Decoration *d)
{
    switch (d->kind) {
    case SpvDecorationLocation:
        notes->location = d->value;
        break;
    case SpvDecorationComponent:
        notes->component = d->value;
        break;
    case SpvDecorationIndex:
        notes->index = d->value;
        break;
    case SpvDecorationStream:
        notes->stream = d->value;
        break;
    case SpvDecorationBuiltIn:
        notes->built_in = d->value;
        break;
    case SpvDecorationOffset:
        notes->offset = d->value;
        break;
    case SpvDecorationArrayStride:
    case SpvDecorationMatrixStride:
        notes->stride = d->value;
        break;
    case SpvDecorationOffsetIdEXT:
        notes->offset = value_of_id(d);
        break;
    case SpvDecorationArrayStrideIdEXT:
        notes->stride = value_of_id(d);
        break;
    default:
        break;
    }
}

/* Groups may repeat a decoration. Their copies are the ids past `read_count`, and come last. */
static void record(Notes *notes, const Decoration *d)
{
    bool is_direct = d->id < d->s->m->read_count;
    expect(d, notes->own & ~REPEATABLE, !is_direct, "is given twice");
    notes->own |= d->bit;
    store_value(notes, d);
    const char *both = is_direct ? decorations_exclusive(notes->own) : NULL;
    REQUIRE(d->s->v, d->id, !both, "%%%u has both %s", source_id(d->s->v, d->target), both);
}

static Notes *notes_for(Structure *s, Id target)
{
    const Inst *inst = inst_at(s->m, target);
    if (!s->notes[target])
        s->notes[target] =
            ARENA_ZEROED(s->m->arena, Notes, inst->op == SpvOpTypeStruct ? inst->count + 1 : 1);
    return s->notes[target];
}

static void add_to_member(Structure *s, const Decoration *d)
{
    const Inst *type = inst_at(s->m, d->target);
    uint32_t member = arg_of(s, d->id, 1);
    REQUIRE(s->v, d->id, type->op == SpvOpTypeStruct && member < type->count,
            "%%%u is not a struct with a member %u", source_id(s->v, d->target), member);
    expect(d, d->bit, d->id >= s->m->read_count || decoration_suits_members(d->kind),
           "cannot be applied to a member");
    expect(d, ~LATER_NOTE(OffsetIdEXT), op_of(s->m, d->id) != SpvOpMemberDecorateIdEXT,
           "takes no ids, so it needs OpMemberDecorate");
    if (d->value == SpvBuiltInResourceHeapEXT || d->value == SpvBuiltInSamplerHeapEXT)
        expect(d, NOTE(BuiltIn), !s->v->is_vulkan, "cannot make a member a descriptor heap");
    if (d->kind == SpvDecorationComponent && s->v->is_vulkan)
        check_component(d, type->args[member]);
    Notes *notes = notes_for(s, d->target);
    notes->of_members |= d->bit;
    record(&notes[member + 1], d);
}

static void add_to_id(Structure *s, const Decoration *d)
{
    SpvOp op = op_of(s->m, d->id);
    if (d->id < s->m->read_count) {
        expect(d, ~TAKING_IDS, op == SpvOpDecorate, "takes no ids, so it needs OpDecorate");
        expect(d, TAKING_IDS, op == SpvOpDecorateId, "takes ids, so it needs OpDecorateId");
        check_place(d);
        check_fast_math(d);
    }
    if (d->kind == SpvDecorationComponent && s->v->is_vulkan)
        check_component(d, type_pointee(s->m, type_of(s->m, d->target)));
    if (d->kind == SpvDecorationBuiltIn && d->value == SpvBuiltInWorkgroupSize)
        s->workgroup_size = d->target;
    record(notes_for(s, d->target), d);
}

void check_decorations(Structure *s)
{
    const Module *m = s->m;
    FOR_RING (id, m, SECTION_ANNOTATIONS) {
        const Inst *inst = inst_at(m, id);
        Args words = decoration_words(inst);
        Decoration d = {s,
                        id,
                        inst->args[0],
                        words.words[0],
                        decoration_bit(words.words[0]),
                        words.count > 1 ? words.words[1] : 0};
        bool is_text = inst->op == SpvOpDecorateString || inst->op == SpvOpMemberDecorateString;
        if (is_text || op_of(m, d.target) == SpvOpNop) /* a group that has been dissolved */
            continue;
        expect(&d, NOTE(Coherent) | NOTE(Volatile), s->v->memory_model != SpvMemoryModelVulkan,
               "is not allowed with the Vulkan memory model");
        if (is_member_decoration(inst))
            add_to_member(s, &d);
        else
            add_to_id(s, &d);
        if (inst->id_end > 1)
            check_id_operand(&d);
    }
}
