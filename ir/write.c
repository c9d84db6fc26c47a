#include "ir/write.h"

enum { LONGEST_INSTRUCTION = 65535 + 3 }; /* even one that would not fit its word count */

typedef struct Writer {
    Module *m;
    const Inst *insts;
    WriteMode mode;
    uint32_t *start;
    uint32_t *out;
    uint32_t *limit;   /* up to here, any instruction fits */
    uint32_t *numbers; /* by id, in the output; 0 until it is first mentioned */
    uint32_t bound;
    uint32_t kept;    /* numbers that were taken from the input or the caller */
    uint32_t defined; /* results; as many as there are numbers, unless one is undefined */
    Id line;          /* in force at `out` */
} Writer;

/* Moves what was written, up to `out`, to a place with more room, and gives its new end. */
static uint32_t *grow(Writer *w, const uint32_t *out, size_t needed)
{
    size_t used = out - w->start;
    size_t capacity = 2 * (used + needed);
    w->start = memcpy(ARENA_ARRAY(w->m->arena, uint32_t, capacity + LONGEST_INSTRUCTION), w->start,
                      used * 4);
    w->limit = w->start + capacity;
    return w->start + used;
}

static void keep_source_number(Writer *w, Id id)
{
    if (!w->numbers[id] && id < w->m->read_count && w->m->source_ids[id]) {
        w->numbers[id] = w->m->source_ids[id];
        w->kept++;
    }
}

/* For an id that was not replaced. Whether it has a number yet is hard to predict, so nothing
 * branches on that. */
static inline uint32_t own_number(Writer *w, Id id)
{
    if (__builtin_expect(w->mode != WRITE_COMPACT_IDS, false))
        keep_source_number(w, id);
    uint32_t known = w->numbers[id];
    uint32_t next = w->bound;
    w->bound = next + !known;
    return w->numbers[id] = known | (next & -(uint32_t)!known);
}

/* Kept out of the loops, whose registers it would take. */
__attribute__((noinline)) static uint32_t first_mention(Writer *w, Id id)
{
    return w->numbers[id] = own_number(w, resolve(w->m, id));
}

static inline uint32_t number(Writer *w, Id id)
{
    uint32_t known = w->numbers[id];
    return __builtin_expect(known != 0, true) ? known : first_mention(w, id);
}

/* Undoes the reader's gathering of ids in front of literals, for the instruction just written; see
 * Inst. The words after it serve as room. */
static void interleave(Writer *w, const Inst *inst)
{
    if (w->out > w->limit)
        w->out = grow(w, w->out, 0);
    uint32_t *args = w->out - inst->count;
    const uint32_t *gathered = memcpy(w->out, args, inst->count * sizeof *args);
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

/* Gives the end of what it wrote. Inlined into the loops below, which spares each instruction a
 * call. */
__attribute__((always_inline)) static inline uint32_t *put_words(Writer *w, uint32_t *first, Id id)
{
    const Inst *inst = &w->insts[id];
    size_t count = inst->count;
    if (__builtin_expect(first > w->limit, false))
        first = grow(w, first, 0);
    uint32_t leading = grammar_shapes[inst->op].leading;
    *first = (uint32_t)(leading + count) << 16 | inst->op;
    uint32_t *out = first + leading;
    if (leading > 1) {
        if (leading > 2)
            out[-2] = number(w, inst->type);
        out[-1] = own_number(w, id);
        w->defined++;
    }
    const uint32_t *args = inst->args;
    size_t i = 0;
    if (__builtin_expect(inst->holes, 0))
        for (uint32_t holes = inst->holes; holes && i < inst->id_end; i++, holes >>= 1)
            out[i] = holes & 1 ? args[i] : number(w, args[i]);
    for (size_t id_end = inst->id_end; i < id_end; i++)
        out[i] = number(w, args[i]);
    for (; i < count; i++)
        out[i] = args[i];
    return out + count;
}

/* A line, and the lines right before it that it overrode. Those had consecutive ids. */
static void write_line_run(Writer *w, Id line)
{
    Id first = line;
    while (w->mode == WRITE_LOSSLESS && w->m->insts[first].prev)
        first--;
    for (Id id = first; id <= line; id++)
        w->out = put_words(w, w->out, id);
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

/* Writes a ring from `first` up to `end`, and at least one instruction. */
static void write_range(Writer *w, Id first, Id end)
{
    const Id *lines = w->m->lines;
    uint32_t *out = w->out;
    Id id = first;
    do {
        if (__builtin_expect(lines != NULL, false)) {
            w->out = out;
            write_line_of(w, id);
            out = w->out;
        }
        out = put_words(w, out, id);
        id = w->insts[id].next;
    } while (id != end);
    w->out = out;
}

static void write_block(Writer *w, Id label)
{
    write_range(w, label, label);
    const Inst *terminator = &w->insts[w->insts[label].prev];
    if (terminator->op == SpvOpSwitch)
        interleave(w, terminator);
    w->line = 0;
}

static void write_single(Writer *w, Id id)
{
    write_range(w, id, w->insts[id].next);
}

/* Names, decorations and forward pointers do not keep their target alive, and go with it. */
static inline bool is_orphan(const Module *m, const Inst *inst)
{
    bool has_target = grammar_shapes[inst->op].place >= PLACE_NAMES ||
                      inst->op == SpvOpTypeForwardPointer ||
                      (inst->owner == SECTION_ANNOTATIONS && inst->count);
    return has_target && !is_present(m, inst->args[0]);
}

/* In ranges, from one instruction that needs more than its words written to the next. */
static void write_section(Writer *w, Id section)
{
    const Module *m = w->m;
    bool is_plain = section == SECTION_GLOBALS && !module_may_have(m, SpvOpTypeForwardPointer);
    Id first = w->insts[section].next;
    for (Id id = is_plain ? section : first; id != section; id = w->insts[id].next) {
        const Inst *inst = &w->insts[id];
        if (is_orphan(m, inst)) {
            if (first != id)
                write_range(w, first, id);
            first = inst->next;
        } else if (inst->op == SpvOpEntryPoint || inst->op == SpvOpGroupMemberDecorate) {
            write_range(w, first, inst->next);
            interleave(w, inst);
            first = inst->next;
        }
    }
    if (first != section)
        write_range(w, first, section);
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

static Binary write_module(Writer *w)
{
    Module *m = w->m;
    uint32_t first_new = w->bound;
    w->insts = m->insts;
    w->start = m->header;
    size_t debug_words = m->debug_input ? m->debug_input->word_count : 0; /* mostly text */
    w->out = grow(w, m->header + HEADER_WORDS, 4 * (size_t)m->count + debug_words);
    for (Id section = SECTION_PREAMBLE; section <= SECTION_GLOBALS; section++)
        write_section(w, section);
    FOR_FUNCTIONS (function, m)
        write_function(w, function);
    if (w->mode == WRITE_LOSSLESS && m->trailing_line)
        write_line_run(w, m->trailing_line);

    Binary binary = {w->start, w->out - w->start};
    if (w->defined != w->kept + (w->bound - first_new))
        failure_raise(m->arena->failure, REASON_OPTIMIZER_FAULT, "the output uses an undefined id");
    if (w->bound > MAX_ID_BOUND || binary.count > MAX_MODULE_BYTES / 4)
        failure_raise(m->arena->failure, REASON_TOO_LARGE, "the output would be past a limit");
    binary.words[3] = w->bound;
    if (m->features & FEATURE_NOPS)
        restore_nops(binary);
    if (m->swapped)
        for (size_t i = 0; i < binary.count; i++)
            binary.words[i] = __builtin_bswap32(binary.words[i]);
    return binary;
}

Binary module_write(Module *m, WriteMode mode)
{
    /* New ids continue from the old bound, unless that might pass the limit. */
    if (m->count - m->read_count > MAX_ID_BOUND - m->header[3])
        mode = WRITE_COMPACT_IDS;
    module_clear_scratch(m);
    return write_module(&(Writer){.m = m,
                                  .mode = mode,
                                  .numbers = m->scratch,
                                  .bound = mode == WRITE_COMPACT_IDS ? 1 : m->header[3]});
}

Binary module_write_numbered(Module *m, uint32_t *numbers)
{
    Writer w = {.m = m, .mode = WRITE_COMPACT_IDS, .numbers = numbers, .bound = 1};
    for (Id id = FIRST_INSTRUCTION; id < m->count; id++) {
        w.kept += numbers[id] != 0;
        w.bound = numbers[id] < w.bound ? w.bound : numbers[id] + 1;
    }
    return write_module(&w);
}
