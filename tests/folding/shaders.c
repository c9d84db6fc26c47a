/* Writes a batch as assembly. Temporaries and constants have numbers, and all else has a name. */
#include "tests/folding/folding.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CONSTANTS = 1024, LETTERS = 26 };

typedef struct Constant {
    Type type;
    uint64_t bits;
} Constant;

typedef struct Shader {
    FILE *body;
    char *text;
    size_t size;
    uint32_t next_id;
    Constant constants[MOST_CONSTANTS]; /* the id of each is its index plus one */
    uint32_t constant_count;
} Shader;

static const char header[] =
    "OpCapability Shader\nOpCapability Int8\nOpCapability Int16\nOpCapability Int64\n"
    "OpCapability Float16\nOpCapability Float64\nOpCapability SignedZeroInfNanPreserve\n"
    "OpCapability RoundingModeRTE\nOpExtension \"SPV_KHR_float_controls\"\n"
    "%glsl = OpExtInstImport \"GLSL.std.450\"\nOpMemoryModel Logical GLSL450\n"
    "OpEntryPoint GLCompute %main \"main\" %invocation\nOpExecutionMode %main LocalSize 256 1 1\n";

static const char annotations[] =
    "OpDecorate %invocation BuiltIn GlobalInvocationId\nOpDecorate %values ArrayStride 32\n"
    "OpDecorate %Rows Block\nOpMemberDecorate %Rows 0 Offset 0\n"
    "OpDecorate %rows DescriptorSet 0\nOpDecorate %rows Binding 0\n";

static const char globals[] =
    "%void = OpTypeVoid\n%main_type = OpTypeFunction %void\n"
    "%values = OpTypeRuntimeArray %u64x4\n%Rows = OpTypeStruct %values\n"
    "%buffer_Rows = OpTypePointer StorageBuffer %Rows\n"
    "%buffer_value = OpTypePointer StorageBuffer %u64x4\n"
    "%rows = OpVariable %buffer_Rows StorageBuffer\n%answer = OpVariable %to_u64x4 Private\n"
    "%input = OpTypePointer Input %u32x3\n%invocation = OpVariable %input Input\n";

#define TYPE "%c%ux%u"
#define OF(type) (type).kind, (type).width, (type).lanes

uint32_t literal_word(Type type, uint64_t bits)
{
    return (uint32_t)(type.kind == 'i' ? (uint64_t)as_signed(bits, type.width) : bits);
}

static void declare_types(FILE *out, char kind, uint32_t width)
{
    for (Type type = {kind, width, 1}; type.lanes <= LANES; type.lanes++) {
        fprintf(out, "%%" TYPE " = ", OF(type));
        if (type.lanes > 1)
            fprintf(out, "OpTypeVector %%%c%ux1 %u\n", OF(type));
        else if (kind == 'b')
            fputs("OpTypeBool\n", out);
        else if (kind == 'f')
            fprintf(out, "OpTypeFloat %u\n", width);
        else
            fprintf(out, "OpTypeInt %u %d\n", width, kind == 'i');
        fprintf(out, "%%to_" TYPE " = OpTypePointer Private %%" TYPE "\n", OF(type), OF(type));
        fprintf(out, "%%cell_" TYPE " = OpVariable %%to_" TYPE " Private\n", OF(type), OF(type));
    }
}

static void declare_constant(FILE *out, uint32_t id, Constant constant)
{
    Type type = constant.type;
    const char *suffix = type.kind != 'b' ? "" : constant.bits ? "True" : "False";
    fprintf(out, "%%%u = OpConstant%s %%" TYPE, id, suffix, OF(type));
    if (type.kind != 'b')
        fprintf(out, " !%u", literal_word(type, constant.bits));
    if (type.width == 64)
        fprintf(out, " !%" PRIu64, constant.bits >> 32);
    fputc('\n', out);
}

static Shader *shader_begin(void)
{
    Shader *shader = test_alloc(sizeof *shader);
    shader->body = open_memstream(&shader->text, &shader->size);
    shader->next_id = MOST_CONSTANTS + 1;
    return shader;
}

static TestBytes shader_end(Shader *shader)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    fputs(header, out);
    for (uint32_t width = 16; width <= 64; width *= 2) {
        fprintf(out, "OpExecutionMode %%main SignedZeroInfNanPreserve %u\n", width);
        fprintf(out, "OpExecutionMode %%main RoundingModeRTE %u\n", width);
    }
    fputs(annotations, out);
    declare_types(out, 'b', 1);
    for (const char *kind = "iuf"; *kind; kind++)
        for (uint32_t width = *kind == 'f' ? 16 : 8; width <= 64; width *= 2)
            declare_types(out, *kind, width);
    fputs(globals, out);
    for (uint32_t i = 0; i < shader->constant_count; i++)
        declare_constant(out, i + 1, shader->constants[i]);
    fclose(shader->body);
    fprintf(out, "%%main = OpFunction %%void None %%main_type\n%%entry = OpLabel\n%s",
            shader->text);
    fputs("OpReturn\nOpFunctionEnd\n", out);
    fclose(out);
    TestBytes module = test_assemble(text, "vulkan1.1");
    free(shader->text);
    free(text);
    return module;
}

__attribute__((format(printf, 4, 5))) static uint32_t emit(Shader *shader, const char *op,
                                                           Type type, const char *operands, ...)
{
    va_list arguments;
    va_start(arguments, operands);
    fprintf(shader->body, "%%%u = Op%s %%" TYPE " ", shader->next_id, op, OF(type));
    vfprintf(shader->body, operands, arguments);
    fputc('\n', shader->body);
    va_end(arguments);
    return shader->next_id++;
}

static uint32_t scalar_constant(Shader *shader, Type type, uint64_t bits)
{
    for (uint32_t i = 0; i < shader->constant_count; i++) {
        const Constant *known = &shader->constants[i];
        if (known->bits == bits && known->type.kind == type.kind && known->type.width == type.width)
            return i + 1;
    }
    ck_assert_uint_lt(shader->constant_count, MOST_CONSTANTS);
    shader->constants[shader->constant_count] = (Constant){{type.kind, type.width, 1}, bits};
    return ++shader->constant_count;
}

static uint32_t constant(Shader *shader, Type type, Value value)
{
    if (type.lanes == 1)
        return scalar_constant(shader, type, value.lanes[0]);
    char parts[LANES * 8];
    for (uint32_t lane = 0, length = 0; lane < type.lanes; lane++)
        length +=
            sprintf(parts + length, " %%%u", scalar_constant(shader, type, value.lanes[lane]));
    return emit(shader, "CompositeConstruct", type, "%s", parts);
}

static void expand(Shader *shader, const Check *check, const uint32_t *operands)
{
    for (const char *at = check->rule->code; *at; at++) {
        uint32_t letter = (uint32_t)(at[1] - 'a');
        if (*at == '@') {
            Type type = shape_type(check->shape, *++at);
            fprintf(shader->body, "%%" TYPE, OF(type));
        } else if (*at == '$' && at[1] == '*') {
            for (uint32_t lane = 0; lane < check->shape.lanes; lane++)
                fprintf(shader->body, " %%%u", operands[1]);
            at++;
        } else if (*at == '$') {
            fprintf(shader->body, "%%%u",
                    letter < OPERANDS ? operands[letter] : shader->next_id + letter);
            at++;
        } else {
            fputc(*at, shader->body);
        }
    }
    shader->next_id += LETTERS;
}

static uint32_t emit_rule(Shader *shader, const Check *check, const uint32_t *operands)
{
    const char *code = check->rule->code;
    uint32_t result = 0;
    if (*code == '$') {
        result = shader->next_id + ('r' - 'a');
        expand(shader, check, operands);
    } else {
        bool is_core = strncmp(code, "Op", 2) == 0;
        result = shader->next_id++;
        fprintf(shader->body, "%%%u = %s %%" TYPE "%s%s", result, is_core ? code : "OpExtInst",
                OF(check->result), is_core ? "" : " %glsl ", is_core ? "" : code);
        for (uint32_t i = 0; i < check->operand_count; i++)
            fprintf(shader->body, " %%%u", operands[i]);
    }
    fprintf(shader->body, "\nOpStore %%cell_" TYPE " %%%u None\n", OF(check->result), result);
    return result;
}

TestBytes shader_of_constants(const Batch *batch)
{
    Shader *shader = shader_begin();
    for (const Check *check = batch->checks; check < batch->checks + batch->count; check++) {
        for (uint32_t row = 0; row < ROWS; row++) {
            if (!row_is_sampled(check, row))
                continue;
            uint32_t operands[OPERANDS] = {0};
            for (uint32_t i = 0; i < check->operand_count; i++)
                operands[i] = constant(shader, check->operands[i], check->rows[row].operands[i]);
            emit_rule(shader, check, operands);
        }
    }
    return shader_end(shader);
}

/* Ends in a load, so that rules cannot see the conversions and tests can tell an operand. */
static uint32_t unpack(Shader *shader, Type type, uint32_t id)
{
    Type wide = {'u', 64, type.lanes};
    id = type.lanes == 1 ? emit(shader, "CompositeExtract", wide, "%%%u 0", id)
                         : emit(shader, "VectorShuffle", wide, "%%%u %%%u %.*s", id, id,
                                (int)type.lanes * 2, "0 1 2 3 ");
    if (type.kind == 'b')
        id = emit(shader, "INotEqual", type, "%%%u %%%u", id, constant(shader, wide, (Value){0}));
    else if (type.width < 64)
        id = emit(shader, "UConvert", (Type){'u', type.width, type.lanes}, "%%%u", id);
    if (type.kind == 'i' || type.kind == 'f')
        id = emit(shader, "Bitcast", type, "%%%u", id);
    fprintf(shader->body, "OpStore %%cell_" TYPE " %%%u\n", OF(type), id);
    return emit(shader, "Load", type, "%%cell_" TYPE, OF(type));
}

static uint32_t pack(Shader *shader, Type type, uint32_t id)
{
    static const char *const padded[] = {[2] = "0 1 0 0", [3] = "0 1 2 0", [4] = "0 1 2 3"};
    Type wide = {'u', 64, type.lanes};
    if (type.kind == 'i' || type.kind == 'f')
        id = emit(shader, "Bitcast", (Type){'u', type.width, type.lanes}, "%%%u", id);
    if (type.kind == 'b') {
        uint32_t ones = constant(shader, wide, (Value){{1, 1, 1, 1}});
        uint32_t zeros = constant(shader, wide, (Value){0});
        id = emit(shader, "Select", wide, "%%%u %%%u %%%u", id, ones, zeros);
    } else if (type.width < 64) {
        id = emit(shader, "UConvert", wide, "%%%u", id);
    }
    wide.lanes = LANES;
    if (type.lanes == 1)
        return emit(shader, "CompositeConstruct", wide, "%%%u %%%u %%%u %%%u", id, id, id, id);
    return emit(shader, "VectorShuffle", wide, "%%%u %%%u %s", id, id, padded[type.lanes]);
}

static const Type index_type = {'u', 32, 1};

static uint32_t with_number(Shader *shader, const char *op, Type type, uint32_t id, uint32_t number)
{
    return emit(shader, op, type, "%%%u %%%u", id, scalar_constant(shader, index_type, number));
}

/* A pointer to one of the values of the invocation's row. */
static uint32_t value_pointer(Shader *shader, uint32_t invocation, uint32_t value)
{
    uint32_t first = with_number(shader, "IMul", index_type, invocation, OPERANDS + 1);
    uint32_t index = with_number(shader, "IAdd", index_type, first, value);
    fprintf(shader->body, "%%%u = OpAccessChain %%buffer_value %%rows %%%u %%%u\n", shader->next_id,
            scalar_constant(shader, index_type, 0), index);
    return shader->next_id++;
}

TestBytes shader_of_loads(const Batch *batch, bool with_constants)
{
    const Type value_type = {'u', 64, LANES};
    Shader *shader = shader_begin();
    uint32_t place = emit(shader, "Load", (Type){'u', 32, 3}, "%%invocation");
    uint32_t invocation = emit(shader, "CompositeExtract", index_type, "%%%u 0", place);
    uint32_t chosen = with_number(shader, "UDiv", index_type, invocation, ROWS);
    uint32_t loaded[OPERANDS];
    for (uint32_t i = 0; i < OPERANDS; i++)
        loaded[i] = emit(shader, "Load", value_type, "%%%u", value_pointer(shader, invocation, i));

    for (uint32_t c = 0; c < batch->count; c++) {
        const Check *check = &batch->checks[c];
        uint32_t is_chosen = with_number(shader, "IEqual", (Type){'b', 1, 1}, chosen, c);
        fprintf(shader->body,
                "OpSelectionMerge %%after%u None\nOpBranchConditional %%%u %%check%u %%after%u\n"
                "%%check%u = OpLabel\n",
                c, is_chosen, c, c, c);
        uint32_t operands[OPERANDS] = {0};
        for (uint32_t i = 0; i < check->operand_count; i++)
            operands[i] = with_constants && check->fixed[i]
                              ? constant(shader, check->operands[i], check->rows->operands[i])
                              : unpack(shader, check->operands[i], loaded[i]);
        uint32_t result = pack(shader, check->result, emit_rule(shader, check, operands));
        fprintf(shader->body, "OpStore %%answer %%%u\nOpBranch %%after%u\n%%after%u = OpLabel\n",
                result, c, c);
    }
    uint32_t target = value_pointer(shader, invocation, OPERANDS);
    uint32_t answer = emit(shader, "Load", value_type, "%%answer");
    fprintf(shader->body, "OpStore %%%u %%%u\n", target, answer);
    return shader_end(shader);
}
