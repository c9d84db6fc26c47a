/* Separates the words. Strings and constants stand before their users, hence two walks. */
#include "ir/debug_read.h"

#include "ir/debug_reader.h"
#include "ir/raw.h"
#include "ir/read.h"
#include "ir/reader.h"

typedef enum Use { IS_DEBUG = 1 << 0, USED_BY_DEBUG = 1 << 1, USED_BY_CODE = 1 << 2 } Use;

typedef struct Splitter {
    Arena *arena;
    Arena *temp;
    DebugInput *input;
    uint8_t *uses; /* by number, with a spare one at `bound` for those out of range */
    uint32_t set;  /* its number */
    bool has_other_set;
    uint32_t *code; /* the words that stay */
    uint32_t code_words;
    Id last; /* the id that the latest of those instructions will have */
    bool in_functions;
    List local; /* see debug_read_sites() */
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

static inline uint8_t *uses_of(const Splitter *s, uint32_t number)
{
    return &s->uses[number < s->input->bound ? number : s->input->bound];
}

static inline bool is_debug_instruction(const Splitter *s, const uint32_t *words)
{
    return op_is_extended(words[0] & SpvOpCodeMask) && words[0] >> 16 >= DEBUG_OPERAND_WORD &&
           words[3] == s->set;
}

static inline void define(const Splitter *s, uint32_t number, uint32_t offset)
{
    if (!number || number >= s->input->bound || s->input->offsets[number])
        debug_refuse(s->arena);
    s->input->offsets[number] = offset;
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
    define(s, s->set, offset);
    *uses_of(s, s->set) |= IS_DEBUG;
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

static void note_uses(Splitter *s)
{
    const DebugInput *input = s->input;
    for (uint32_t at = HEADER_WORDS, length; at < input->word_count; at += length) {
        const uint32_t *words = input->words + at;
        SpvOp op = words[0] & SpvOpCodeMask;
        length = words[0] >> 16;
        if (!length || length > input->word_count - at)
            debug_refuse(s->arena);
        if (is_debug_instruction(s, words)) {
            *uses_of(s, words[DEBUG_RESULT_WORD]) |= IS_DEBUG;
            for (uint32_t i = DEBUG_OPERAND_WORD; i < length; i++)
                *uses_of(s, words[i]) |= USED_BY_DEBUG;
        } else if (op == SpvOpConstant && length == 4) {
            define(s, words[2], at);
        } else if (op == SpvOpString && length > 2 && has_zero_byte(words[length - 1])) {
            define(s, words[1], at);
        } else if (op == SpvOpExtInstImport) {
            note_import(s, at);
        } else {
            note_code(s, words, length);
        }
    }
}

static bool belongs_in_a_function(DebugOp op)
{
    return op == DEBUG_LINE || op == DEBUG_SCOPE || op == DEBUG_DECLARE || op == DEBUG_VALUE ||
           op == DEBUG_NO_LINE || op == DEBUG_NO_SCOPE || op == DEBUG_FUNCTION_DEFINITION;
}

static void take_debug_instruction(Splitter *s, uint32_t offset)
{
    const uint32_t *words = s->input->words + offset;
    DebugOp op = words[DEBUG_OP_WORD];
    if (offset < s->input->import ||
        (s->in_functions ? op > DEBUG_LAST_KNOWN : belongs_in_a_function(op)))
        debug_refuse(s->arena);
    if (belongs_in_a_function(op)) {
        list_push(s->temp, &s->local, offset);
        list_push(s->temp, &s->local, s->last);
    } else {
        define(s, words[DEBUG_RESULT_WORD], offset);
        list_push(s->arena, &s->input->globals, offset);
    }
}

static bool only_serves_debug_info(Splitter *s, uint32_t offset, uint32_t length)
{
    const uint32_t *words = s->input->words + offset;
    switch (words[0] & SpvOpCodeMask) {
    case SpvOpConstant:
        return length == 4 && *uses_of(s, words[2]) == USED_BY_DEBUG;
    case SpvOpString:
        return length > 2 && *uses_of(s, words[1]) == USED_BY_DEBUG;
    case SpvOpExtInstImport:
    case SpvOpName:
    case SpvOpDecorate:
        return length > 2 && (*uses_of(s, words[1]) & IS_DEBUG);
    case SpvOpExtension:
        if (!has_zero_byte(words[length - 1]) ||
            !extension_serves_non_semantic_sets(raw_name(raw_at(s, offset)).text))
            return false;
        list_push(s->arena, &s->input->extensions, offset);
        return !s->has_other_set;
    case SpvOpFunction:
        s->in_functions = true;
        return false;
    default:
        return false;
    }
}

static void separate(Splitter *s)
{
    const DebugInput *input = s->input;
    s->code = ARENA_ARRAY(s->temp, uint32_t, input->word_count);
    uint32_t run = 0; /* where the words start that stay and have not been copied */
    for (uint32_t at = HEADER_WORDS, length; at < input->word_count; at += length) {
        length = input->words[at] >> 16;
        if (is_debug_instruction(s, input->words + at)) {
            take_debug_instruction(s, at);
        } else if (!only_serves_debug_info(s, at, length)) {
            s->last++;
            continue;
        }
        if (run < at)
            memcpy(s->code + s->code_words, input->words + run, (at - run) * sizeof(uint32_t));
        s->code_words += at - run;
        run = at + length;
    }
    uint32_t rest = input->word_count - run;
    memcpy(s->code + s->code_words, input->words + run, rest * sizeof(uint32_t));
    s->code_words += rest;
}

/* Also sees to it that each operand of a debug instruction has one definition. */
static void find_records(const Splitter *s, const Module *m)
{
    const DebugInput *input = s->input;
    for (Id id = FIRST_INSTRUCTION; id < m->read_count; id++)
        input->records[m->source_ids[id]] = id;
    input->records[0] = 0;
    for (uint32_t number = 0; number < input->bound; number++) {
        uint8_t uses = s->uses[number];
        bool is_record = input->records[number];
        if (uses & IS_DEBUG ? is_record
                            : (uses & USED_BY_DEBUG) && !is_record && !input->offsets[number])
            debug_refuse(s->arena);
    }
    if (s->uses[input->bound] & (IS_DEBUG | USED_BY_DEBUG))
        debug_refuse(s->arena);
}

void module_read_with_debug_info(Module *m, Arena *arena, Arena *temp, const void *bytes,
                                 size_t size)
{
    RawModule raw = raw_module(bytes, size);
    uint32_t bound = raw_id_bound(raw);
    if (size > MAX_MODULE_BYTES || size % sizeof(uint32_t) || bound > MAX_ID_BOUND)
        debug_refuse(arena);
    bool needs_copy = raw.swapped || (uintptr_t)bytes % sizeof(uint32_t);
    DebugInput *input = ARENA_ARRAY(arena, DebugInput, 1);
    *input = (DebugInput){.words = needs_copy ? read_frame(arena, bytes, size).words : bytes,
                          .word_count = raw.word_count,
                          .bound = bound,
                          .offsets = ARENA_ZEROED(arena, uint32_t, bound),
                          .records = ARENA_ZEROED(arena, uint32_t, bound)};
    ArenaMark mark = temp->top;
    Splitter s = {arena, temp, input, ARENA_ZEROED(temp, uint8_t, bound + 1),
                  .last = FIRST_INSTRUCTION - 1};
    note_uses(&s);
    separate(&s);
    module_read(m, arena, temp, s.code, s.code_words * sizeof(uint32_t));
    m->swapped = raw.swapped;
    find_records(&s, m);
    module_allow_work(m, input->word_count);
    module_add_debug_info(m, input);
    debug_read_sites(m, &s.local);
    arena_release(temp, mark);
}
