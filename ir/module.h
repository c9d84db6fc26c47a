/*
 * A SPIR-V module in memory.
 *
 * Every instruction, with a result or not, is one record of a dense array, and its index is its
 * id. Operands hold those ids. Records never move, so pointers to them stay good for the job.
 * There are no use lists: a replaced id is forwarded, and operand() follows the forwarding.
 */
#ifndef SPVCACHE_IR_MODULE_H
#define SPVCACHE_IR_MODULE_H

#include "ir/debug_info.h"
#include "ir/grammar.h"
#include "ir/list.h"
#include "ir/spirv.h"

typedef uint32_t Id; /* 0 is no instruction; its record is an OpNop */

enum {
    MAX_NESTING = 1023,
    MAX_INDICES = 255,
    MAX_OPERANDS = 65535 - 3,
    NO_ARGS_ROOM = 8, /* the args of id 0, which can be read as zeros */
    OP_SLOTS = 512,   /* the core's opcodes have one each, and those of extensions share them */
};

/*
 * `args` are the words after the type and the result, in the specification's order. Three
 * instructions keep their ids together and their literals behind them instead:
 *   OpSwitch               selector, default, labels..., case values...
 *   OpEntryPoint           model, function, interface..., name
 *   OpGroupMemberDecorate  group, targets..., members...
 */
typedef struct Inst {
    uint16_t op;     /* OpNop once removed */
    uint16_t count;  /* of args */
    uint16_t id_end; /* no arg from here on is an id */
    uint16_t holes;  /* bit n is set if arg n, before id_end, is a literal */
    uint32_t *args;
    Id type;
    Id owner; /* the head of its ring: a label, function or section; for a label, its function */
    Id next;
    Id prev;
} Inst;

/* Instructions are linked in rings. These ids head the rings that lie outside functions. */
enum {
    SECTION_PREAMBLE = 1,
    SECTION_ENTRIES,
    SECTION_DEBUG,
    SECTION_ANNOTATIONS,
    SECTION_GLOBALS,
    FIRST_INSTRUCTION,
};

typedef struct Cfg Cfg;

typedef struct Function {
    Id id;       /* its OpFunction, which heads the ring of parameters */
    Id end;      /* its OpFunctionEnd, which heads the debug instructions that are in no block */
    List labels; /* the entry first; each heads its block's ring; removed ones may stay listed */
    Cfg *cfg;    /* see cfg_of() */
    bool cfg_current;
} Function;

/* What a module uses, as far as passes care. */
typedef enum Feature {
    FEATURE_INT8 = 1 << 0, /* arithmetic, as opposed to storage alone */
    FEATURE_INT16 = 1 << 1,
    FEATURE_FLOAT16 = 1 << 2,
    FEATURE_SUBGROUPS = 1 << 3,
    FEATURE_FLOAT_CONTROLS = 1 << 4,
    FEATURE_SHARED_OUTPUTS = 1 << 5, /* a stage whose invocations see each other's outputs */
    FEATURE_IMAGE_WRITES = 1 << 6,
    FEATURE_VOLATILE = 1 << 7,
    FEATURE_INVARIANT = 1 << 8,
    FEATURE_PER_SAMPLE = 1 << 9,
    FEATURE_NON_SEMANTIC = 1 << 10, /* any such set but DebugPrintf and DebugBreak */
    FEATURE_HANDLES = 1 << 11,
    FEATURE_UNREVIEWED = 1 << 12,  /* see module_read_unreviewed() */
    FEATURE_NOPS = 1 << 13,        /* see OP_KEPT_NOP */
    FEATURE_RECONVERGES = 1 << 14, /* an entry point asks for maximal reconvergence */
    FEATURE_UNTYPED_POINTERS = 1 << 15,
    FEATURE_PRIVATE_VARIABLES = 1 << 16,
    FEATURE_LOCAL_AGGREGATES = 1 << 17, /* a Function or Private pointer to a struct or array */
    FEATURE_UNROLL_MARKS = 1 << 18,
    FEATURE_EMPTIED_BLOCKS = 1 << 19, /* see read_foreign.c */
    FEATURE_SHARED_BLOCKS = 1 << 24,  /* Workgroup memory may have an explicit layout */
    FEATURE_RAY_STAGES = 1 << 25,
    FEATURE_INTERSECTION_STAGE = 1 << 26,
} Feature;

/* Open addressing over ids; see intern.h. */
typedef struct InternTable {
    Id *slots;
    uint32_t mask;
    uint32_t count;
} InternTable;

/* A pointer in here needs a line in clone.c. */
typedef struct Module {
    Inst *insts;
    uint32_t count;
    uint32_t capacity;

    /* Side tables, indexed by id. A new instruction starts with zero in each. */
    Id *forward;        /* what replaced it */
    uint32_t *traits;   /* Trait bits; see traits.h */
    Id *decorations;    /* its first decoration; for a decoration, the next of the same target */
    Id *lines;          /* the OpLine or OpNoLine in force; NULL if the module has none */
    DebugSite *sites;   /* NULL if the module has no NonSemantic debug information */
    uint32_t *position; /* of a label in its CFG, of an OpFunction in `functions`; else free */
    bool *settled;      /* folded, and neither rewritten nor given new operands since */
    uint32_t *scratch;  /* belongs to the running pass; see module_clear_scratch() */

    Function *functions; /* removed ones stay listed; see FOR_FUNCTIONS */
    uint32_t function_count;
    uint32_t function_capacity; /* 0 until function_create() is used */
    InternTable interned;
    uint32_t features;
    bool ops_seen[OP_SLOTS]; /* see module_may_have() */
    bool takes_unreviewed;
    bool has_open_constants; /* specialization constants, when its globals were last interned */
    bool copies_resources;   /* while legalize-hlsl runs: they lack TRAIT_UNCOPYABLE */
    bool mistypes_pointers;  /* in calls, which fix-storage-class is going to mend */
    const char *other_set; /* of the input: a NonSemantic one that is not for debugging, or NULL */
    Id glsl_import;        /* GLSL.std.450, if imported */
    int64_t *work_left;    /* see module_spend() */

    /* The input as it was read. */
    uint32_t header[HEADER_WORDS];
    bool swapped; /* it had the other byte order */
    uint32_t *words;
    uint32_t word_count;
    uint32_t read_count;
    const uint32_t *source_ids; /* for ids below read_count: the result id that it had */
    Id trailing_line;
    const DebugInput *debug_input; /* or NULL */
    uint32_t frame_count;          /* of DebugFrames */
    uint32_t inlined_frame_room;
    InlinedFrame *inlined_frames; /* by a frame's index; see debug_inline.c */
    Arena *debug_arena;           /* for frames, declarations and recipes, which clones share */

    Arena *arena; /* lasts for the job */
    Arena *temp;  /* lasts for one pass over one function */
} Module;

/* Makes room for `count` instructions and for what passes may add, and creates the sections. */
void module_init(Module *m, Arena *arena, Arena *temp, uint32_t count, bool with_lines);

/* Gives it new, unset tables, with room for this many records and for what passes may add. */
void module_allocate(Module *m, uint32_t records);

/* Makes the table of lines, for a module that began without. */
void module_add_lines(Module *m);

/* The same for the sites. */
void module_add_debug_info(Module *m, const DebugInput *input);

/* Takes `count` of those records at once, for the caller to fill in. */
void module_add_records(Module *m, uint32_t count);

/* Zeroes the scratch table. Functions share no local ids, so once per pass is enough. */
void module_clear_scratch(Module *m);

/* Fails the job as bad input, naming the word at which instruction `id` stood. */
_Noreturn void module_reject(const Module *m, Id id, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* The cause to give for a fault that only the thorough check looks for, but any pass may meet. */
#define OUT_OF_REACH "a value is used where its definition does not reach"

/* The steps that a new instruction stands for, since each later pass has to look at it. */
enum { WORK_PER_INSTRUCTION = 24 };

/* Adds the work that an input of this size may cause. */
void module_allow_work(Module *m, uint32_t word_count);
_Noreturn void module_refuse_work(const Module *m, const char *cause) __attribute__((cold));

/*
 * Counts work that the input's size does not bound, and refuses the module once there is too much.
 * A step is a few nanoseconds or a word of memory. Unlike a clock, a count ends alike on every run.
 */
static inline void module_spend(const Module *m, uint64_t steps, const char *cause)
{
    *m->work_left -= (int64_t)steps;
    if (*m->work_left < 0)
        module_refuse_work(m, cause);
}

/* False if the module has no such instruction, so that a pass which looks for one can be skipped.
 */
static inline bool module_may_have(const Module *m, SpvOp op)
{
    return m->ops_seen[op % OP_SLOTS];
}

/* For whoever sets an opcode without the functions of edit.h. */
static inline void module_note_op(Module *m, uint32_t op)
{
    m->ops_seen[op % OP_SLOTS] = true;
}

Id module_follow_forwarding(const Module *m, Id id);

static inline Id resolve(const Module *m, Id id)
{
    return m->forward[id] ? module_follow_forwarding(m, id) : id;
}

static inline Inst *inst_at(const Module *m, Id id)
{
    return &m->insts[id];
}

static inline SpvOp op_of(const Module *m, Id id)
{
    return (SpvOp)m->insts[id].op;
}

static inline Id type_of(const Module *m, Id id)
{
    return m->insts[id].type;
}

static inline const OpInfo *info_of(const Module *m, Id id)
{
    return &grammar_ops[m->insts[id].op];
}

/* Its length once it is written. */
static inline uint32_t inst_words(const Module *m, Id id)
{
    return grammar_shapes[m->insts[id].op].leading + m->insts[id].count;
}

/* Arg `index` of instruction `id`, which must be an id, as it stands after replacements. */
static inline Id operand(const Module *m, Id id, uint32_t index)
{
    return resolve(m, m->insts[id].args[index]);
}

/* Whether it is still in the module: removing a block or function leaves its contents alone. */
static inline bool is_present(const Module *m, Id id)
{
    Id owner = m->insts[id].owner;
    return m->insts[id].op != SpvOpNop && m->insts[owner].op != SpvOpNop &&
           m->insts[m->insts[owner].owner].op != SpvOpNop;
}

static inline bool is_global(const Module *m, Id id)
{
    return m->insts[id].owner < FIRST_INSTRUCTION;
}

static inline bool is_variable(const Module *m, Id id)
{
    return op_of(m, id) == SpvOpVariable || op_of(m, id) == SpvOpUntypedVariableKHR;
}

static inline bool version_at_least(const Module *m, uint32_t minor)
{
    return m->header[1] >= (0x10000 | minor << 8);
}

static inline Function *function_of(const Module *m, Id function_id)
{
    return &m->functions[m->position[function_id]];
}

static inline Id entry_label(const Function *function)
{
    return function->labels.items[0];
}

/* The text that starts at arg `index`. The reader has checked that it ends. */
static inline const char *inst_string(const Inst *inst, uint32_t index)
{
    return (const char *)&inst->args[index];
}

/* The ring after `head`. The body may remove or move `id`, and add instructions before it. */
#define FOR_RING(id, m, head)                                                                      \
    for (Id id##_head = (head), id = (m)->insts[id##_head].next, id##_next;                        \
         id##_next = (m)->insts[id].next, (id) != id##_head; (id) = id##_next)

/* The instructions of one opcode that lead a block, under the same rules. */
#define FOR_LEADING(id, m, label, opcode)                                                          \
    for (Id id = (m)->insts[label].next, id##_next;                                                \
         id##_next = (m)->insts[id].next, (m)->insts[id].op == (opcode); (id) = id##_next)
#define FOR_PHIS(id, m, label) FOR_LEADING(id, m, label, SpvOpPhi)
#define FOR_VARIABLES(id, m, function) FOR_LEADING(id, m, entry_label(function), SpvOpVariable)

static inline bool arg_is_id(const Inst *inst, uint32_t index)
{
    return index < inst->id_end && !(index < 16 && (inst->holes >> index & 1));
}

/* A pointer to each arg that is an id, not yet resolved. The type is not among them. */
#define FOR_ID_ARGS(arg, inst)                                                                     \
    for (uint32_t *arg = (inst)->args, *arg##_end = (arg) + (inst)->id_end,                        \
                  arg##_holes = (inst)->holes;                                                     \
         (arg) < arg##_end; (arg)++, arg##_holes >>= 1)                                            \
        if (!(arg##_holes & 1))

#define FOR_FUNCTIONS(function, m)                                                                 \
    for (Function *function = (m)->functions; (function) < (m)->functions + (m)->function_count;   \
         (function)++)                                                                             \
        if ((m)->insts[(function)->id].op == SpvOpFunction)

/* Brings one id among the args of `inst` up to date, and gives it. */
static inline Id resolve_arg(const Module *m, const Inst *inst, Id *arg)
{
    if (m->forward[*arg]) {
        *arg = module_follow_forwarding(m, *arg);
        m->settled[inst - m->insts] = false;
    }
    return *arg;
}

static inline void resolve_args(const Module *m, Inst *inst)
{
    FOR_ID_ARGS (arg, inst)
        resolve_arg(m, inst, arg);
}

#endif
