/* Each operation starts from bytes, so nothing has to be undone. */
#include "tools/reduce/engine/editor.h"

#include "base/child.h"
#include "ir/check.h"
#include "ir/read.h"
#include "ir/write.h"
#include "tools/common/input.h"
#include "tools/reduce/common/repair.h"
#include "tools/reduce/common/search.h"

#include <stdlib.h>
#include <unistd.h>

static Module *load(Editor *editor, const void *code, size_t size)
{
    Module *m = &editor->module;
    arena_reset(&editor->arena);
    arena_reset(&editor->temp);
    module_read_unreviewed(m, &editor->arena, &editor->temp, code, size);
    decorations_index(m);
    intern_start(m);
    FOR_RING (id, m, SECTION_GLOBALS) {
        traits_inherit(m, id);
        repair_note_global(m, id);
        intern_existing(m, id);
    }
    Fault fault = check_structure(m);
    if (fault.what)
        module_reject(m, fault.where, "%s", fault.what);
    module_clear_scratch(m);
    return m;
}

static CodeHash shape_of(Module *m)
{
    Binary numbered = module_write(m, WRITE_COMPACT_IDS);
    return hash_code(numbered.words, numbered.count * sizeof *numbered.words);
}

static Id find_target(const Editor *editor, const Module *m)
{
    if (!editor->target_function)
        return 0;
    FOR_FUNCTIONS (function, m)
        if (m->source_ids[function->id] == editor->target_function)
            return function->id;
    failure_raise(m->arena->failure, REASON_INVALID, "it has no function with id %u",
                  editor->target_function);
}

bool editor_open(Editor *editor, const void *code, size_t size, Case *copy)
{
    editor->arena.failure = editor->temp.failure = &editor->failure;
    if (setjmp(editor->failure.jump))
        return false;
    Module *m = load(editor, code, size);
    find_target(editor, m);
    editor->input_is_sound = !check_everything(m).what;
    copy->shape = shape_of(m);
    copy->code = input_copy(code, size).bytes;
    copy->size = size;
    return true;
}

void editor_close(Editor *editor)
{
    arena_free(&editor->arena);
    arena_free(&editor->temp);
}

bool editor_find(Editor *editor, const Case *from, const Finder *finder, Opportunity **found,
                 size_t *count)
{
    *found = NULL;
    *count = 0;
    if (setjmp(editor->failure.jump))
        return false;
    Search search = {.m = load(editor, from->code, from->size), .finder = finder};
    search.only_function = find_target(editor, search.m);
    search_list(&search);
    size_t bytes = search.found.count * sizeof *search.found.items;
    *found = (Opportunity *)input_copy(bytes ? (void *)search.found.items : "", bytes).bytes;
    *count = bytes / sizeof **found;
    return true;
}

/* The shader to reduce may be one that crashes or hangs the optimizer, whose passes we run too. */
static bool child_survives_edits(Module *m, const Finder *finder, const Opportunity *chunk,
                                 size_t count)
{
    enum { LEAST_SECONDS = 2, WORDS_PER_SECOND = 1 << 18 };
    pid_t child = child_fork(
        &(ChildOptions){.errors = CHILD_NO_FILE,
                        .no_core_dump = true,
                        .cpu_seconds = LEAST_SECONDS + m->word_count / WORDS_PER_SECOND});
    if (child != 0)
        return child < 0 || child_wait(child) == 0;
    /* An orderly failure does the parent no harm. */
    if (setjmp(m->arena->failure->jump))
        _exit(0);
    for (size_t i = 0; i < count; i++)
        finder->apply(m, chunk[i]);
    _exit(0);
}

static bool edit(const Search *search, const Finder *finder, const Opportunity *chunk, size_t count)
{
    Module *m = search->m;
    if ((finder->flags & FINDER_MAY_CRASH) && !child_survives_edits(m, finder, chunk, count))
        return false;
    bool edited = false;
    for (size_t i = 0; i < count; i++)
        edited |= finder->apply(m, chunk[i]);
    if (edited && finder->finish)
        finder->finish(search);
    if (edited)
        repair_module(m);
    return edited;
}

bool editor_apply(Editor *editor, const Case *from, const Finder *finder, const Opportunity *chunk,
                  size_t count, Case *made)
{
    *made = (Case){0};
    if (setjmp(editor->failure.jump)) {
        free(made->code);
        *made = (Case){0};
        return false;
    }
    Module *m = load(editor, from->code, from->size);
    if (!edit(&(Search){.m = m, .only_function = find_target(editor, m)}, finder, chunk, count))
        return true;
    /* Tests may look for the input's ids. */
    Binary binary = module_write(m, WRITE_SOURCE_IDS);
    made->size = binary.count * sizeof *binary.words;
    made->code = input_copy(binary.words, made->size).bytes;

    m = load(editor, made->code, made->size);
    Fault fault = editor->input_is_sound ? check_everything(m) : (Fault){0};
    if (fault.what)
        module_reject(m, fault.where, "%s", fault.what);
    made->shape = shape_of(m);
    return true;
}
