#include "steps/switches.h"

#include "base/flag.h"

#define SETS(member) offsetof(Steps, member)
#define ALLOWS(member) offsetof(Steps, validation.member)

// clang-format off
const Switch step_switches[] = {
    {"--skip-validation", SETS(skips_validation),
     "do not validate the input"},
    {"--validate-after-all", SETS(validates_after_all),
     "validate the module after each pass"},
    {"--print-all", SETS(prints_all),
     "print the module before each pass and at the end"},
    {"--time-report", SETS(reports_times),
     "print the processor time of each pass"},
    {"--relax-block-layout", ALLOWS(relax_block_layout),
     "allow the layouts of VK_KHR_relaxed_block_layout"},
    {"--uniform-buffer-standard-layout", ALLOWS(uniform_buffer_standard_layout),
     "allow std430 in uniform buffers"},
    {"--scalar-block-layout", ALLOWS(scalar_block_layout),
     "allow the layouts of VK_EXT_scalar_block_layout"},
    {"--workgroup-scalar-block-layout", ALLOWS(workgroup_scalar_block_layout),
     "allow them in workgroup memory"},
    {"--skip-block-layout", ALLOWS(skip_block_layout),
     "allow any layout"},
    {"--relax-struct-store", ALLOWS(relax_struct_store),
     "allow storing a struct as another of the same layout"},
    {"--relax-logical-pointer", ALLOWS(relax_logical_pointer),
     "allow pointers in variables and as results"},
    {"--before-hlsl-legalization", ALLOWS(before_hlsl_legalization),
     "allow HLSL that has yet to be legalized"},
    {"--allow-localsizeid", ALLOWS(allow_localsizeid),
     "allow LocalSizeId before Vulkan 1.3"},
    {"--allow-offset-texture-operand", ALLOWS(allow_offset_texture_operand),
     "allow an Offset on any image instruction"},
    {"--allow-vulkan-32-bit-bitwise", ALLOWS(allow_vulkan_32_bit_bitwise),
     "allow bit operations of any width"},
    {"--preserve-bindings", SETS(preserves_bindings),
     "keep bindings from the passes that trim an interface"},
    {"--preserve-interface", SETS(preserves_interface),
     "keep inputs and outputs from them"},
    {"--preserve-spec-constants", 0, "always so"},
    {"", 0, ""},
};
// clang-format on

bool steps_read_switch(Steps *steps, const char *argument)
{
    const Switch *row = step_switches;
    while (row->flag[0] && !flag_is(argument, row->flag))
        row++;
    if (row->member)
        *(bool *)((char *)steps + row->member) = true;
    return row->flag[0];
}
