/* The operands of NonSemantic.Shader.DebugInfo. Lines are not compared with the source's text. */
#include "validate/instructions/checks.h"

enum { NOT_DEBUG = 0x7fffffff };

typedef struct Form {
    bool is_local;    /* it stands in a function, and the others before the first */
    uint8_t required; /* operands */
    char letters[12]; /* see fault_of(); a "*" repeats the one before it */
} Form;

static const Form forms[] = {
    [1] = {false, 4, "uuSu"},         /* CompilationUnit */
    [2] = {false, 4, "scuu"},         /* TypeBasic */
    [3] = {false, 3, "Tuu"},          /* TypePointer */
    [4] = {false, 2, "Tu"},           /* TypeQualifier */
    [5] = {false, 1, "T"},            /* TypeArray */
    [6] = {false, 2, "Bu"},           /* TypeVector */
    [7] = {false, 6, "s-SuuP"},       /* Typedef */
    [8] = {false, 2, "u-T*"},         /* TypeFunction */
    [9] = {false, 8, "sTSuuPcu"},     /* TypeEnum */
    [10] = {false, 9, "s-SuuPs-uM*"}, /* TypeComposite */
    [11] = {false, 8, "sTSuuccu"},    /* TypeMember */
    [15] = {false, 6, "sT-Suu"},      /* TypeTemplateParameter */
    [18] = {false, 9, "sTSuuPs"},     /* GlobalVariable */
    [19] = {false, 8, "sYSuuPsu"},    /* FunctionDeclaration */
    [20] = {false, 9, "sYSuuPsuu"},   /* Function */
    [21] = {false, 4, "SuuP"},        /* LexicalBlock */
    [23] = {true, 1, "PI"},           /* Scope */
    [24] = {true, 0, "-"},            /* NoScope */
    [25] = {false, 2, "uPI"},         /* InlinedAt */
    [26] = {false, 7, "sTSuuPuu"},    /* LocalVariable */
    [28] = {true, 3, "LvE"},          /* Declare */
    [29] = {true, 3, "L-E"},          /* Value */
    [30] = {false, 1, "u*"},          /* Operation */
    [31] = {false, 0, "O*"},          /* Expression */
    [35] = {false, 1, "ss"},          /* Source */
    [101] = {true, 2, "Ff"},          /* FunctionDefinition */
    [102] = {false, 1, "s"},          /* SourceContinued */
    [103] = {true, 5, "Suuuu"},       /* Line */
    [104] = {true, 0, "-"},           /* NoLine */
    [105] = {false, 2, "su"},         /* BuildIdentifier */
    [106] = {false, 1, "s"},          /* StoragePath */
    [107] = {false, 4, "FUss"},       /* EntryPoint */
    [108] = {false, 3, "Vu"},         /* TypeMatrix */
};

/* These letters each stand for one debug instruction. */
static const struct {
    char letter;
    uint8_t number;
    char name[26];
} exact[] = {{'U', DEBUG_COMPILATION_UNIT, "a DebugCompilationUnit"},
             {'B', DEBUG_TYPE_BASIC, "a DebugTypeBasic"},
             {'V', DEBUG_TYPE_VECTOR, "a DebugTypeVector"},
             {'Y', DEBUG_TYPE_FUNCTION, "a DebugTypeFunction"},
             {'F', DEBUG_FUNCTION, "a DebugFunction"},
             {'I', DEBUG_INLINED_AT, "a DebugInlinedAt"},
             {'L', DEBUG_LOCAL_VARIABLE, "a DebugLocalVariable"},
             {'O', DEBUG_OPERATION, "a DebugOperation"},
             {'E', DEBUG_EXPRESSION, "a DebugExpression"},
             {'S', DEBUG_SOURCE, "a DebugSource"}};

static bool is_debug_type(uint32_t number)
{
    return number == DEBUG_INFO_NONE || (number >= DEBUG_TYPE_BASIC && number <= DEBUG_LAST_TYPE) ||
           (number >= DEBUG_TYPE_MATRIX && number != NOT_DEBUG);
}

static bool is_scope(uint32_t number)
{
    return number == DEBUG_COMPILATION_UNIT || number == DEBUG_FUNCTION ||
           number == DEBUG_LEXICAL_BLOCK || number == DEBUG_TYPE_COMPOSITE;
}

static bool is_member(uint32_t number)
{
    return number == DEBUG_TYPE_MEMBER || number == DEBUG_TYPE_INHERITANCE ||
           number == DEBUG_FUNCTION;
}

/* What the operand should have been, or NULL if it is that. */
static const char *fault_of(const Operation *o, char letter, Id id)
{
    const Inst *inst = inst_at(o->m, id);
    uint32_t number = op_is_extended(inst->op) ? inst->args[1] : NOT_DEBUG;
    switch (letter) {
    case 's':
        return inst->op == SpvOpString ? NULL : "an OpString";
    case 'c':
        return inst->op == SpvOpConstant ? NULL : "an OpConstant";
    case 'u': /* its type may be declared later, and then has no facts yet */
        return inst->op == SpvOpConstant &&
                       (id > o->id || is_shaped(o, inst->type, SHAPE_UNSIGNED | SHAPE_32))
                   ? NULL
                   : "an unsigned 32-bit OpConstant";
    case 'f':
        return id == o->m->insts[o->m->insts[o->id].owner].owner ? NULL : "its own function";
    case 'v':
        return is_variable(o->m, id) || inst->op == SpvOpFunctionParameter
                   ? NULL
                   : "a variable or parameter";
    case 'T':
        return is_debug_type(number) ? NULL : "a debug type";
    case 'P':
        return is_scope(number) ? NULL : "a lexical scope";
    case 'M':
        return is_member(number) ? NULL : "a member, a base class or a function";
    default:
        for (size_t i = 0; i < sizeof exact / sizeof *exact; i++)
            if (exact[i].letter == letter && exact[i].number != number)
                return exact[i].name;
        return NULL;
    }
}

/* Source ranges are not judged: Debian 12's glslang writes line 0, which harms no driver. */
void check_debug_info(const Operation *o)
{
    CHECK(o, op_of(o->m, o->type) == SpvOpTypeVoid, "debug information must have the type void");
    if (o->op >= sizeof forms / sizeof *forms || !forms[o->op].letters[0])
        return;
    const Form *form = &forms[o->op];
    CHECK(o, form->is_local == (o->id > o->v->first_function), "this debug instruction belongs %s",
          form->is_local ? "in a function" : "before the functions");
    CHECK(o, o->count >= form->required, "this debug instruction takes %u operands",
          form->required);
    const char *letter = form->letters;
    for (uint32_t i = 0; i < o->count && *letter; i++, letter += letter[1] != '*') {
        const char *wanted = fault_of(o, *letter, o->args[i]);
        CHECK(o, !wanted, "operand %u (%%%u) must be %s", i + 1, source_id(o->v, o->args[i]),
              wanted);
    }
}
