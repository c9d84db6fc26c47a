#include "ir/write.h"

typedef struct Writer {
    Module *m;
    WriteMode mode;
    uint32_t *start;
    uint32_t *out;
    uint32_t *limit;
    uint32_t *numbers; /* by id, in the output; 0 until it is first mentioned */
    uint32_t bound;
    uint32_t undefined; /* ids that were mentioned and not yet defined */
    Id line;            /* in force at `out` */
} Writer;

static void grow(Writer *w, size_t needed)
{
    size_t used = w->out - w->start;
    size_t capacity = 2 * (used + needed);
    w->start = memcpy(ARENA_ARRAY(w->m->arena, uint32_t, capacity), w->start, used * 4);
    w->out = w->start + used;
    w->limit = w->start + capacity;
}

static uint32_t assign_number(Writer *w, Id id)
{
    const Module *m = w->m;
    Id actual = resolve(m, id);
    if (!w->numbers[actual]) {
        bool keep = w->mode != WRITE_COMPACT_IDS && actual < m->read_count && m->source_ids[actual];
        w->numbers[actual] = keep ? m->source_ids[actual] : w->bound++;
        w->undefined++;
    }
    return w->numbers[id] = w->numbers[actual];
}

static inline uint32_t number(Writer *w, Id id)
{
    uint32_t known = w->numbers[id];
    return known ? known : assign_number(w, id);
}

/* Undoes the reader's gathering of ids in front of literals; see Inst. */
static void interleave(const Inst *inst, uint32_t *args, const uint32_t *gathered)
{
    uint32_t first = inst->op == SpvOpGroupMemberDecorate ? 1 : 2;
    uint32_t ids = inst->id_end - first;
    uint32_t literals = inst->count - inst->id_end;
    const uint32_t *literal = gathered + inst->id_end;
    uint32_t *out = args + first;
    if (inst->op == SpvOpEntryPoint) {
        memcpy(out, literal, literals * sizeof *out);
        memcpy(out + literals, gathered + first, ids * sizeof *out);
        return;
    }
    for (uint32_t i = 0; i < ids; i++) {
        if (inst->op == SpvOpGroupMemberDecorate)
            *out++ = gathered[first + i];
        for (uint32_t word = 0; word < literals / ids; word++)
            *out++ = *literal++;
        if (inst->op == SpvOpSwitch)
            *out++ = gathered[first + i];
    }
}

/* Inlined into the loops below, which spares each instruction a call. */
__attribute__((always_inline)) static inline void write_words(Writer *w, Id id)
{
    const Inst inst = w->m->insts[id];
    if (w->limit - w->out < 2 * inst.count + 3)
        grow(w, 2 * inst.count + 3);

    uint32_t *first = w->out;
    uint32_t *out = first + 1;
    if (inst.type)
        *out++ = number(w, inst.type);
    if (grammar_ops[inst.op].flags & OP_HAS_RESULT) {
        *out++ = number(w, id);
        w->undefined--;
    }
    size_t i = 0;
    for (uint32_t holes = inst.holes; i < inst.id_end; i++, holes >>= 1)
        out[i] = holes & 1 ? inst.args[i] : number(w, inst.args[i]);
    for (; i < inst.count; i++)
        out[i] = inst.args[i];
    w->out = out + inst.count;
    *first = (uint32_t)(w->out - first) << 16 | inst.op;

    if (inst.op == SpvOpSwitch || inst.op == SpvOpEntryPoint || inst.op == SpvOpGroupMemberDecorate)
        interleave(inst_at(w->m, id), out, memcpy(w->out, out, inst.count * sizeof *out));
}

/* A line, and the lines right before it that it overrode. Those had consecutive ids. */
static void write_line_run(Writer *w, Id line)
{
    Id first = line;
    while (w->mode == WRITE_LOSSLESS && w->m->insts[first].prev)
        first--;
    for (Id id = first; id <= line; id++)
        write_words(w, id);
}

static bool says_the_same(const Module *m, Id line, Id in_force)
{
    if (op_of(m, line) == SpvOpNoLine)
        return op_of(m, in_force) != SpvOpLine;
    return op_of(m, in_force) == SpvOpLine &&
           memcmp(m->insts[line].args, m->insts[in_force].args, 3 * sizeof(uint32_t)) == 0;
}

static void write_line_of(Writer *w, Id id)
{
    const Module *m = w->m;
    Id line = m->lines[id];
    if (!line || line == w->line)
        return;
    if (w->mode != WRITE_LOSSLESS) {
        SpvOp previous = op_of(m, m->insts[id].prev);
        if (previous == SpvOpSelectionMerge || previous == SpvOpLoopMerge ||
            op_of(m, id) == SpvOpLabel || says_the_same(m, line, w->line))
            return;
    }
    write_line_run(w, line);
    w->line = line;
}

static void write_block(Writer *w, Id label)
{
    Id id = label;
    do {
        if (w->m->lines)
            write_line_of(w, id);
        write_words(w, id);
        id = w->m->insts[id].next;
    } while (id != label);
    w->line = 0;
}

static void write_single(Writer *w, Id id)
{
    if (w->m->lines)
        write_line_of(w, id);
    write_words(w, id);
}

/* Names, decorations and forward pointers do not keep their target alive, and go with it. */
static bool is_orphan(const Module *m, Id id)
{
    const Inst *inst = inst_at(m, id);
    bool has_target = inst->op == SpvOpName || inst->op == SpvOpMemberName ||
                      inst->op == SpvOpTypeForwardPointer ||
                      (inst->owner == SECTION_ANNOTATIONS && inst->count);
    return has_target && !is_present(m, inst->args[0]);
}

static void write_section(Writer *w, Id section)
{
    FOR_RING (id, w->m, section) {
        if (is_orphan(w->m, id))
            continue;
        if (w->m->lines)
            write_line_of(w, id);
        write_words(w, id);
    }
}

/* The debug instructions that `end` heads go back where they stood, which their ids tell. Writes
 * those from `stray` on that came before `limit`, and gives the next. */
static Id write_strays(Writer *w, Id end, Id stray, Id limit)
{
    for (; stray != end && stray < limit; stray = w->m->insts[stray].next)
        write_single(w, stray);
    return stray;
}

/* For each block, the first in the input of those that are not written before it. Blocks may have
 * changed places, and a stray has to wait for all that it followed, since it may use their ids. */
static const Id *find_stray_limits(Module *m, const Function *function)
{
    Id *limits = ARENA_ARRAY(m->arena, Id, function->labels.count);
    Id least = function->end;
    for (uint32_t i = function->labels.count; i-- > 0;) {
        Id label = function->labels.items[i];
        if (op_of(m, label) == SpvOpLabel && label < least)
            least = label;
        limits[i] = label < function->end ? least : 0; /* a new one may be the rest of an old one */
    }
    return limits;
}

static void write_function(Writer *w, const Function *function)
{
    Id end = function->end;
    Id stray = w->m->insts[end].next;
    const Id *limits = stray < end ? find_stray_limits(w->m, function) : NULL;
    write_single(w, function->id);
    FOR_RING (parameter, w->m, function->id) {
        if (limits && parameter < end)
            stray = write_strays(w, end, stray, parameter);
        write_single(w, parameter);
    }
    for (uint32_t i = 0; i < function->labels.count; i++) {
        Id label = function->labels.items[i];
        if (op_of(w->m, label) != SpvOpLabel)
            continue;
        if (limits)
            stray = write_strays(w, end, stray, limits[i]);
        write_block(w, label);
    }
    stray = write_strays(w, end, stray, end);
    write_single(w, end);
    write_strays(w, end, stray, w->m->count);
}

static void restore_nops(Binary binary)
{
    for (size_t at = HEADER_WORDS; at < binary.count; at += binary.words[at] >> 16)
        if ((binary.words[at] & SpvOpCodeMask) == OP_KEPT_NOP)
            binary.words[at] = 1U << 16 | SpvOpNop;
}

Binary module_write(Module *m, WriteMode mode)
{
    /* New ids continue from the old bound, unless that might pass the limit. */
    if (m->count - m->read_count > MAX_ID_BOUND - m->header[3])
        mode = WRITE_COMPACT_IDS;
    Writer w = {.m = m, .mode = mode, .bound = mode == WRITE_COMPACT_IDS ? 1 : m->header[3]};
    w.start = m->header;
    w.out = m->header + HEADER_WORDS;
    grow(&w, 3 * (size_t)m->count);
    module_clear_scratch(m);
    w.numbers = m->scratch;

    for (Id section = SECTION_PREAMBLE; section <= SECTION_GLOBALS; section++)
        write_section(&w, section);
    FOR_FUNCTIONS (function, m)
        write_function(&w, function);
    if (mode == WRITE_LOSSLESS && m->trailing_line)
        write_line_run(&w, m->trailing_line);

    Binary binary = {w.start, w.out - w.start};
    if (w.undefined)
        failure_raise(m->arena->failure, REASON_OPTIMIZER_FAULT, "the output uses an undefined id");
    if (w.bound > MAX_ID_BOUND || binary.count > MAX_MODULE_BYTES / 4)
        failure_raise(m->arena->failure, REASON_TOO_LARGE, "the output would be past a limit");
    binary.words[3] = w.bound;
    if (m->features & FEATURE_NOPS)
        restore_nops(binary);
    if (m->swapped)
        for (size_t i = 0; i < binary.count; i++)
            binary.words[i] = __builtin_bswap32(binary.words[i]);
    return binary;
}
