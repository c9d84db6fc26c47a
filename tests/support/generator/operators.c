/* The operations on single components: how each is written, and what it gives. */
#include "tests/support/generator/tree.h"

// clang-format off
const Operator operators[OPERATION_COUNT] = {
    [ADD]             = {NUMBER | MATRIX, 2, "($0 + $1)", NULL},
    [SUBTRACT]        = {NUMBER | MATRIX, 2, "($0 - $1)", NULL},
    [MULTIPLY]        = {NUMBER,          2, "($0 * $1)", NULL},
    [AND]             = {INTEGER,         2, "($0 & $1)", NULL},
    [OR]              = {INTEGER,         2, "($0 | $1)", NULL},
    [XOR]             = {INTEGER,         2, "($0 ^ $1)", NULL},
    [DIVIDE]          = {INTEGER,         2, "($0 / $1)", NULL},
    [REMAINDER]       = {INTEGER,         2, "($0 % $1)", NULL},
    [SHIFT_LEFT]      = {INTEGER,         2, "($0 << $1)", NULL},
    [SHIFT_RIGHT]     = {INTEGER,         2, "($0 >> $1)", NULL},
    [NEGATE]          = {NUMBER | MATRIX, 1, "(-$0)", NULL},
    [COMPLEMENT]      = {INTEGER,         1, "(~$0)", NULL},
    [NOT]             = {LOGICAL,         1, "(!$0)", "not($0)"},
    [LESS]            = {NUMBER,          2, "($0 < $1)", "lessThan($0, $1)"},
    [LESS_EQUAL]      = {NUMBER,          2, "($0 <= $1)", "lessThanEqual($0, $1)"},
    [GREATER]         = {NUMBER,          2, "($0 > $1)", "greaterThan($0, $1)"},
    [GREATER_EQUAL]   = {NUMBER,          2, "($0 >= $1)", "greaterThanEqual($0, $1)"},
    [EQUAL]           = {PLAIN,           2, "($0 == $1)", "equal($0, $1)"},
    [NOT_EQUAL]       = {PLAIN,           2, "($0 != $1)", "notEqual($0, $1)"},
    [MINIMUM]         = {NUMBER,          2, "min($0, $1)", NULL},
    [MAXIMUM]         = {NUMBER,          2, "max($0, $1)", NULL},
    [CLAMP]           = {NUMBER,          1, "clamp($0, $T(2), $T(99))", NULL},
    [ABSOLUTE]        = {SIGNED | REAL,   1, "abs($0)", NULL},
    [SIGN]            = {SIGNED | REAL,   1, "sign($0)", NULL},
    [SELECT]          = {PLAIN,           3, "mix($0, $1, $2)", NULL},
    [MULTIPLY_ADD]    = {REAL,            3, "fma($0, $1, $2)", NULL},
    [STEP]            = {REAL,            2, "step($0, $1)", NULL},
    [FLOOR]           = {REAL,            1, "floor($0 * 0.25)", NULL},
    [CEILING]         = {REAL,            1, "ceil($0 * 0.5)", NULL},
    [TRUNCATE]        = {REAL,            1, "trunc($0 * 0.75)", NULL},
    [BIT_COUNT]       = {WORD,            1, "$T(bitCount($0))", NULL},
    [LOWEST_BIT]      = {WORD,            1, "$T(findLSB($0))", NULL},
    [BIT_EXTRACT]     = {WORD,            1, "bitfieldExtract($0, 1, 8)", NULL},
    [BIT_INSERT]      = {WORD,            2, "bitfieldInsert($0, $1, 4, 8)", NULL},
    [MATRIX_MULTIPLY] = {MATRIX,          2, "matrixCompMult($0, $1)", NULL},
    [CONVERT]         = {0,               1, "$T($0)", NULL},
};

uint64_t operator_apply(Operation operation, const Type *type, const int64_t *operands)
{
    int64_t x = operands[0], y = operands[1];
    uint64_t a = (uint64_t)x, b = (uint64_t)y, c = (uint64_t)operands[2];
    bool is_unsigned = type->domain & UNSIGNED;
    bool less = is_unsigned ? a < b : x < y;
    switch (operation) {
    case ADD:             return a + b;
    case SUBTRACT:        return a - b;
    case MATRIX_MULTIPLY:
    case MULTIPLY:        return a * b;
    case AND:             return a & b;
    case OR:              return a | b;
    case XOR:             return a ^ b;
    case DIVIDE:          return is_unsigned ? a / b : (uint64_t)(x / y);
    case REMAINDER:       return a % b;
    case SHIFT_LEFT:      return a << b;
    case SHIFT_RIGHT:     return is_unsigned ? a >> b : (uint64_t)(x >> b);
    case NEGATE:          return -a;
    case COMPLEMENT:      return ~a;
    case NOT:             return !a;
    case LESS:            return less;
    case LESS_EQUAL:      return less || a == b;
    case GREATER:         return !less && a != b;
    case GREATER_EQUAL:   return !less;
    case EQUAL:           return a == b;
    case NOT_EQUAL:       return a != b;
    case MINIMUM:         return less ? a : b;
    case MAXIMUM:         return less ? b : a;
    case CLAMP:           return (is_unsigned ? a < 2 : x < 2) ? 2 : a > 99 ? 99 : a;
    case ABSOLUTE:        return x < 0 ? -a : a;
    case SIGN:            return (x > 0) - (x < 0);
    case SELECT:          return c ? b : a;
    case MULTIPLY_ADD:    return a * b + c;
    case STEP:            return x <= y;
    case FLOOR:           return x >> 2;
    case CEILING:         return (x + 1) >> 1;
    case TRUNCATE:        return x * 3 / 4;
    case BIT_COUNT:       return __builtin_popcount((uint32_t)a);
    case LOWEST_BIT:      return __builtin_ffsll(x) - 1;
    case BIT_EXTRACT:     return type_wrap(type_vector(is_unsigned ? UINT8 : INT8, 1), a >> 1);
    case BIT_INSERT:      return (a & ~UINT64_C(0xff0)) | (b << 4 & 0xff0);
    default:              return a;
    }
}
// clang-format on
