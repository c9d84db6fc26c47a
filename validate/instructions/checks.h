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

void check_debug_info(const Operation *o);

void check_execution_scope(const Operation *o, Id id);
void check_memory_scope(const Operation *o, Id id);
void check_semantics(const Operation *o, uint32_t index);

#endif
