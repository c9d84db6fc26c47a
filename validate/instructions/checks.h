/*
 * The rules that a signature cannot express. signatures.txt says which opcodes each function gets,
 * and it gets them only once they fit their signature.
 */
#ifndef SPVCACHE_VALIDATE_INSTRUCTIONS_CHECKS_H
#define SPVCACHE_VALIDATE_INSTRUCTIONS_CHECKS_H

#include "validate/instructions/operation.h"

#define FOR_CHECKS(X)                                                                              \
    X(scalar_constant)                                                                             \
    X(composite_constant)                                                                          \
    X(null_or_undef)                                                                               \
    X(variable)                                                                                    \
    X(load)                                                                                        \
    X(store)                                                                                       \
    X(copy_memory)                                                                                 \
    X(raw_access_chain)                                                                            \
    X(buffer_pointer)                                                                              \
    X(descriptor_size)                                                                             \
    X(constant_data)                                                                               \
    X(abort)                                                                                       \
    X(conversion)                                                                                  \
    X(matrix_length)                                                                               \
    X(array_conversion)                                                                            \
    X(matrix_from_arrays)                                                                          \
    X(float_dot)                                                                                   \
    X(image_processing)                                                                            \
    X(attachment_read)                                                                             \
    X(clock)                                                                                       \
    X(ray_flags)                                                                                   \
    X(vertex_positions)                                                                            \
    X(matrix_access)                                                                               \
    X(multiply_add)                                                                                \
    X(access_chain)                                                                                \
    X(array_length)                                                                                \
    X(pointer_comparison)                                                                          \
    X(construct)                                                                                   \
    X(replicate)                                                                                   \
    X(extract_or_insert)                                                                           \
    X(shuffle)                                                                                     \
    X(select)                                                                                      \
    X(copy_logical)                                                                                \
    X(matrix_product)                                                                              \
    X(two_results)                                                                                 \
    X(width_conversion)                                                                            \
    X(address_conversion)                                                                          \
    X(bitcast)                                                                                     \
    X(bit_field)                                                                                   \
    X(derivative)                                                                                  \
    X(integer_dot)                                                                                 \
    X(texel_access)                                                                                \
    X(texel_pointer)                                                                               \
    X(sampled_image)                                                                               \
    X(image_query)                                                                                 \
    X(atomic)                                                                                      \
    X(subgroup_index)                                                                              \
    X(subgroup_reduction)                                                                          \
    X(payload)                                                                                     \
    X(square_matrix)                                                                               \
    X(split_float)                                                                                 \
    X(interpolation)

#define DECLARE_CHECK(name) void check_##name(const Operation *o);
FOR_CHECKS(DECLARE_CHECK)
#undef DECLARE_CHECK

/* Also fills in the type's facts. */
void check_type_declaration(const Operation *o);
void check_image_type(const Operation *o);
void check_cooperative_type(const Operation *o);

/* Whether two cooperative matrices may have the same scope, size and use. */
bool cooperative_types_agree(const Operation *o, Id a, Id b);

void check_typeless_variable(const Operation *o);
void check_descriptor_load(const Operation *o);
void check_buffer_storage(const Operation *o, SpvStorageClass storage);
void check_image_is_ordinary(const Operation *o);

/* Needs the types of all instructions to be right. */
void check_variable_pointers(const Validator *v);

void check_debug_info(const Operation *o);

void check_execution_scope(const Operation *o, Id id);
void check_memory_scope(const Operation *o, Id id);
void check_semantics(const Operation *o, uint32_t index);

#endif
