/* The finders, in the order of their turns: those that remove most for one test come first. */
#include "tools/reduce/engine/finder_list.h"

#include "tools/reduce/engine/schedule.h"

#include <assert.h>
#include <stdio.h>

#define FINDERS(X)                                                                                 \
    X(remove_debug_information)                                                                    \
    X(remove_entry_points)                                                                         \
    X(optimizer_passes)                                                                            \
    X(remove_functions)                                                                            \
    X(construct_to_block)                                                                          \
    X(remove_stores)                                                                               \
    X(remove_calls)                                                                                \
    X(remove_unused_instructions)                                                                  \
    X(remove_instructions)                                                                         \
    X(take_branch)                                                                                 \
    X(loop_to_selection)                                                                           \
    X(remove_switch_cases)                                                                         \
    X(simple_conditional_branch)                                                                   \
    X(unconditional_branch)                                                                        \
    X(remove_selection)                                                                            \
    X(remove_blocks)                                                                               \
    X(merge_blocks)                                                                                \
    X(remove_globals)                                                                              \
    X(remove_decorations)                                                                          \
    X(remove_struct_members)                                                                       \
    X(remove_capabilities)                                                                         \
    X(operand_to_dominating_id)                                                                    \
    X(operand_to_constant)                                                                         \
    X(operand_to_undef)

#define DECLARE(name) extern const Finder finder_##name;
FINDERS(DECLARE)

#define ADDRESS(name) &finder_##name,
static const Finder *const all_finders[] = {FINDERS(ADDRESS)};

enum { FINDER_COUNT = sizeof all_finders / sizeof all_finders[0] };
static_assert((int)FINDER_COUNT <= (int)MOST_FINDERS, "each has a bit");

#define REFUSE(...) (snprintf(error, FINDER_ERROR_SIZE, __VA_ARGS__), false)

const Finder *finder_at(size_t index)
{
    return index < FINDER_COUNT ? all_finders[index] : NULL;
}

static size_t index_of(const char *name, size_t length)
{
    size_t i = 0;
    while (i < FINDER_COUNT && (strlen(all_finders[i]->name) != length ||
                                memcmp(all_finders[i]->name, name, length) != 0))
        i++;
    return i;
}

bool finder_list_parse(const char *names, bool in_one_function, uint32_t *chosen,
                       char error[FINDER_ERROR_SIZE])
{
    uint32_t possible = 0;
    for (size_t i = 0; i < FINDER_COUNT; i++)
        if (!in_one_function || !(all_finders[i]->flags & FINDER_GLOBAL))
            possible |= 1U << i;
    *chosen = 0;
    for (size_t length = 0; names && *(names += strspn(names, ", ")) != '\0'; names += length) {
        length = strcspn(names, ", ");
        size_t index = index_of(names, length);
        if (index == FINDER_COUNT)
            return REFUSE("unknown finder '%.*s'", length < 80 ? (int)length : 80, names);
        if (!(possible >> index & 1))
            return REFUSE("finder '%s' cannot keep to one function", all_finders[index]->name);
        *chosen |= 1U << index;
    }
    if (*chosen == 0)
        *chosen = possible;
    return true;
}
