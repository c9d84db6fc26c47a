/* Separates the words. Strings and constants stand before their users, so what precedes the
 * functions is walked twice. */
#include "ir/debug_read.h"

#include "ir/debug_reader.h"
#include "ir/raw.h"
#include "ir/read.h"
#include "ir/reader.h"

typedef enum Use {
    IS_DEBUG = 1 << 0,
    IS_LITERAL = 1 << 1, /* a string or a constant of one word, which goes if no code uses it */
    USED_BY_DEBUG = 1 << 2,
    USED_BY_CODE = 1 << 3,
} Use;

/* An instruction of up to this many words is copied with whatever follows it. */
enum { COPIED_WORDS = 8 };

/* Instructions that stay. */
typedef struct Kept {
    uint32_t *end;
    uint32_t count;
} Kept;

typedef struct Splitter {
    Arena *arena;
    Arena *temp;
    DebugInput *input;
    uint16_t *uses; /* by number, with a spare one at `bound` for those out of range */
    uint32_t set;   /* its number */
    bool has_other_set;
    List local; /* see debug_read_sites(); its ids count from the first function at first */
} Splitter;

static bool imports_debug_info(RawInst inst)
{
    static const char prefix[] = "NonSemantic.Shader.DebugInfo.";
    return inst.op == SpvOpExtInstImport && raw_char(inst, 2, 0) == prefix[0] &&
           strncmp(raw_name(inst).text, prefix, strlen(prefix)) == 0;
}

bool debug_info_is_imported(const void *bytes, size_t size)
{
    RawModule module = raw_module(bytes, size);
    FOR_RAW_INSTS (inst, module) {
        if (imports_debug_info(inst))
            return raw_has_magic(module);
        if (inst.op == SpvOpMemoryModel)
            break;
    }
    return false;
}

static RawInst raw_at(const Splitter *s, uint32_t offset)
{
    size_t size = s->input->word_count * sizeof(uint32_t);
    return raw_inst_at(raw_native_module(s->input->words, size), offset);
}

static inline uint16_t *uses_of(const Splitter *s, uint32_t number)
{
    return &s->uses[number < s->input->bound ? number : s->input->bound];
}

static inline bool is_debug_instruction(const Splitter *s, const uint32_t *words)
{
    return op_is_extended(words[0] & SpvOpCodeMask) && words[0] >> 16 >= DEBUG_OPERAND_WORD &&
           words[3] == s->set;
}

static inline void define(const Splitter *s, uint32_t number, uint32_t offset, Use use)
{
    if (!number || number >= s->input->bound || s->input->offsets[number])
        debug_refuse(s->arena);
    s->input->offsets[number] = offset;
    s->uses[number] |= use;
}

static void note_import(Splitter *s, uint32_t offset)
{
    RawInst inst = raw_at(s, offset);
    if (s->set || !imports_debug_info(inst)) {
        s->has_other_set |= set_is_non_semantic(raw_name(inst).text);
        return;
    }
    s->set = raw_word(inst, 1);
    s->input->import = offset;
    define(s, s->set, offset, IS_DEBUG);
}

/* Where the length does not tell ids from literals, each word may be an id. */
static inline void note_code(const Splitter *s, const uint32_t *words, uint32_t length)
{
    uint32_t op = words[0] & SpvOpCodeMask;
    if (op >= grammar_op_limit)
        debug_refuse(s->arena);
    const OpShape *shape = &grammar_shapes[op];
    uint32_t extra = length - shape->least_length;
    bool is_usual = extra < shape->usual_lengths;
    uint32_t end = is_usual ? shape->leading + shape->id_end + (extra & shape->id_tail) : length;
    uint32_t holes = shape->holes;
    for (uint32_t i = shape->leading; i < end; i++, holes >>= 1)
        *uses_of(s, holes & 1 ? 0 : words[i]) |= USED_BY_CODE;
}

static inline uint32_t length_at(const Splitter *s, uint32_t offset)
{
    uint32_t length = s->input->words[offset] >> 16;
    if (!length || length > s->input->word_count - offset)
        debug_refuse(s->arena);
    return length;
}

/* Most are short, and are copied without a branch on their length or on `stays`. */
static inline void keep_if(const DebugInput *input, Kept *kept, uint32_t offset, bool stays)
{
    uint32_t length = (input->words[offset] >> 16) & -(uint32_t)stays;
    if (length <= COPIED_WORDS && offset + COPIED_WORDS <= input->word_count)
        memcpy(kept->end, input->words + offset, COPIED_WORDS * sizeof(uint32_t));
    else
        memcpy(kept->end, input->words + offset, length * sizeof(uint32_t));
    kept->end += length;
    kept->count += stays;
}

static bool belongs_in_a_function(DebugOp op)
{
    return op == DEBUG_LINE || op == DEBUG_SCOPE || op == DEBUG_DECLARE || op == DEBUG_VALUE ||
           op == DEBUG_NO_LINE || op == DEBUG_NO_SCOPE || op == DEBUG_FUNCTION_DEFINITION;
}

static inline void note_debug_operands(const Splitter *s, const uint32_t *words, uint32_t length)
{
    for (uint32_t i = DEBUG_OPERAND_WORD; i < length; i++)
        *uses_of(s, words[i]) |= USED_BY_DEBUG;
}

static inline void take_debug_global(Splitter *s, uint32_t offset)
{
    define(s, s->input->words[offset + DEBUG_RESULT_WORD], offset, IS_DEBUG);
    list_push(s->arena, &s->input->globals, offset);
}

/* Gives the offset of the first function. */
static uint32_t note_globals(Splitter *s)
{
    uint32_t at = HEADER_WORDS;
    for (uint32_t length = 0; at < s->input->word_count; at += length) {
        const uint32_t *words = s->input->words + at;
        SpvOp op = words[0] & SpvOpCodeMask;
        length = length_at(s, at);
        if (is_debug_instruction(s, words)) {
            if (!s->set || belongs_in_a_function(words[DEBUG_OP_WORD]))
                debug_refuse(s->arena);
            note_debug_operands(s, words, length);
            take_debug_global(s, at);
        } else if (op == SpvOpConstant && length == 4) {
            define(s, words[2], at, IS_LITERAL);
        } else if (op == SpvOpString && length > 2 && has_zero_byte(words[length - 1])) {
            define(s, words[1], at, IS_LITERAL);
        } else if (op == SpvOpExtInstImport) {
            note_import(s, at);
        } else if (op == SpvOpFunction) {
            break;
        } else {
            note_code(s, words, length);
        }
    }
    return at;
}

static Kept separate_functions(Splitter *s, uint32_t start, uint32_t *room)
{
    Kept kept = {room, 0};
    for (uint32_t at = start, length; at < s->input->word_count; at += length) {
        const uint32_t *words = s->input->words + at;
        length = length_at(s, at);
        if (!is_debug_instruction(s, words)) {
            note_code(s, words, length);
            keep_if(s->input, &kept, at, true);
            continue;
        }
        note_debug_operands(s, words, length);
        if (belongs_in_a_function(words[DEBUG_OP_WORD])) {
            *uses_of(s, words[DEBUG_RESULT_WORD]) |= IS_DEBUG;
            list_push(s->temp, &s->local, at);
            list_push(s->temp, &s->local, kept.count);
        } else if (words[DEBUG_OP_WORD] <= DEBUG_LAST_KNOWN) {
            take_debug_global(s, at);
        } else {
            debug_refuse(s->arena);
        }
    }
    return kept;
}

static bool extension_stays(Splitter *s, uint32_t offset, uint32_t length)
{
    if (!has_zero_byte(s->input->words[offset + length - 1]) ||
        !extension_serves_non_semantic_sets(raw_name(raw_at(s, offset)).text))
        return true;
    list_push(s->arena, &s->input->extensions, offset);
    return s->has_other_set;
}

/* The word with the number that an instruction stands or falls with; 0 if it always stays. */
static inline uint32_t subject_word(SpvOp op)
{
    static const uint8_t words[] = {
        [SpvOpName] = 1,    [SpvOpString] = 1,   [SpvOpExtInstImport] = 1,
        [SpvOpExtInst] = 2, [SpvOpConstant] = 2, [SpvOpDecorate] = 1};
    return op < sizeof words ? words[op] : 2 * op_is_extended(op);
}

static Kept separate_globals(Splitter *s, uint32_t end, uint32_t *room)
{
    Kept kept = {room, 0};
    for (uint32_t at = HEADER_WORDS, length; at < end; at += length) {
        const uint32_t *words = s->input->words + at;
        SpvOp op = words[0] & SpvOpCodeMask;
        length = words[0] >> 16;
        uint32_t subject = subject_word(op) & -(uint32_t)(length > 2);
        uint32_t uses = *uses_of(s, words[subject]) & -(uint32_t)(subject != 0);
        bool stays = !(uses & IS_DEBUG) & (uses != (IS_LITERAL | USED_BY_DEBUG));
        keep_if(s->input, &kept, at, op == SpvOpExtension ? extension_stays(s, at, length) : stays);
    }
    return kept;
}

/* Reads the words that stay. */
static void read_code(Splitter *s, Module *m)
{
    const DebugInput *input = s->input;
    uint32_t *code = ARENA_ARRAY(s->temp, uint32_t, input->word_count + 2 * COPIED_WORDS);
    memcpy(code, input->words, HEADER_WORDS * sizeof *code);
    uint32_t start = note_globals(s);
    uint32_t *bodies = code + start + COPIED_WORDS;
    size_t body_words = separate_functions(s, start, bodies).end - bodies;
    Kept globals = separate_globals(s, start, code + HEADER_WORDS);
    memmove(globals.end, bodies, body_words * sizeof *code);
    module_read(m, s->arena, s->temp, code, (globals.end + body_words - code) * sizeof *code);
    for (uint32_t i = 1; i < s->local.count; i += 2)
        s->local.items[i] += FIRST_INSTRUCTION - 1 + globals.count;
}

/* Also sees to it that each operand of a debug instruction has one definition. */
static void find_records(const Splitter *s, const Module *m)
{
    const DebugInput *input = s->input;
    for (Id id = FIRST_INSTRUCTION; id < m->read_count; id++)
        input->records[m->source_ids[id]] = id;
    input->records[0] = 0;
    bool is_wrong = s->uses[input->bound] & (IS_DEBUG | USED_BY_DEBUG);
    for (uint32_t number = 0; number < input->bound; number++) {
        uint32_t uses = s->uses[number];
        bool is_record = input->records[number];
        is_wrong |= is_record & ((uses & IS_DEBUG) != 0);
        is_wrong |= !is_record & ((uses & ~USED_BY_CODE) == USED_BY_DEBUG);
    }
    if (is_wrong)
        debug_refuse(s->arena);
}

void module_read_with_debug_info(Module *m, Arena *arena, Arena *temp, const void *bytes,
                                 size_t size)
{
    RawModule raw = raw_module(bytes, size);
    uint32_t bound = raw_id_bound(raw);
    if (size > MAX_MODULE_BYTES || !raw_looks_like_module(bytes, size) || bound > MAX_ID_BOUND)
        debug_refuse(arena);
    bool needs_copy = raw.swapped || (uintptr_t)bytes % sizeof(uint32_t);
    DebugInput *input = ARENA_ARRAY(arena, DebugInput, 1);
    *input = (DebugInput){.words = needs_copy ? read_frame(arena, bytes, size).words : bytes,
                          .word_count = raw.word_count,
                          .bound = bound,
                          .offsets = ARENA_ZEROED(arena, uint32_t, bound),
                          .records = ARENA_ZEROED(arena, uint32_t, bound)};
    ArenaMark mark = temp->top;
    Splitter s = {arena, temp, input, .uses = ARENA_ZEROED(temp, uint16_t, bound + 1)};
    read_code(&s, m);
    m->swapped = raw.swapped;
    find_records(&s, m);
    module_allow_work(m, input->word_count);
    module_add_debug_info(m, input);
    debug_read_sites(m, &s.local);
    arena_release(temp, mark);
}
