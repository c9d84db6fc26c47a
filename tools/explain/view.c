#include "tools/explain/view.h"

#include "ir/read.h"
#include "tools/common/alloc.h"

#include <stdlib.h>

static void find_names(View *view)
{
    const Module *m = &view->m;
    view->names = ARENA_ZEROED(&view->arena, const char *, m->count);
    FOR_RING (id, m, SECTION_ENTRIES) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpEntryPoint)
            view->names[inst->args[1]] = inst_string(inst, inst->id_end);
    }
    FOR_RING (id, m, SECTION_DEBUG) {
        const Inst *inst = inst_at(m, id);
        if (inst->op == SpvOpName && *inst_string(inst, 1) != '\0')
            view->names[inst->args[0]] = inst_string(inst, 1);
    }
}

static bool try_reading(View *view, const void *code, size_t size)
{
    if (setjmp(view->failure.jump))
        return false;
    module_read_unreviewed(&view->m, &view->arena, &view->temp, code, size);
    find_names(view);
    return true;
}

View *view_open(const void *code, size_t size)
{
    View *view = alloc_array(1, sizeof *view);
    view->arena.failure = view->temp.failure = &view->failure;
    view->readable = try_reading(view, code, size);
    return view;
}

void view_close(View *view)
{
    arena_free(&view->arena);
    arena_free(&view->temp);
    free(view);
}
