#include "validate/structure/structure.h"

#include "validate/rules.h"

void validate_structure(Validator *v)
{
    Module *m = v->m;
    Structure s = {.v = v,
                   .m = m,
                   .notes = ARENA_ZEROED(m->arena, Notes *, m->count),
                   .functions = ARENA_ZEROED(m->arena, FunctionFacts, m->function_count),
                   .globals_end = v->first_function};
    check_decorations(&s);
    module_clear_scratch(m);
    FOR_FUNCTIONS (function, m)
        check_function(&s, function);
    check_modes(&s);
    if (v->is_vulkan)
        check_built_ins(&s);
    check_entry_points(&s);
    check_stages(&s);
    check_resources(&s);
    if (v->is_vulkan) {
        check_locations(&s);
        check_layouts(&s);
    }
}
