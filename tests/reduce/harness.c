/* One finder at a time, through the editor. */
#include "tests/reduce/harness.h"
#include "tools/reduce/engine/finder_list.h"

#include <stdlib.h>

typedef struct Listing {
    Editor editor;
    Case input;
    const Finder *finder;
    Opportunity *found;
    size_t count;
} Listing;

/* Older SPIRV-Tools cannot parse MaximallyReconvergesKHR, so they get the module without it. */
static TestBytes parsable(TestBytes code)
{
    enum { MODE_WORDS = 3, MAXIMALLY_RECONVERGES = 6023 };
    const uint32_t *words = (const uint32_t *)code.data;
    const char *error = spirv_tools_error(code);
    if (!test_contains(error, "Invalid execution mode operand: 6023"))
        return code;
    TestBytes copy = {memcpy(test_alloc(code.size), words, HEADER_WORDS * sizeof *words),
                      HEADER_WORDS * sizeof *words};
    for (size_t i = HEADER_WORDS; i < code.size / sizeof *words; i += words[i] >> 16) {
        if (words[i] == (MODE_WORDS << 16 | SpvOpExecutionMode) &&
            words[i + 2] == MAXIMALLY_RECONVERGES)
            continue;
        size_t size = (words[i] >> 16) * sizeof *words;
        memcpy(copy.data + copy.size, words + i, size);
        copy.size += size;
    }
    return copy;
}

void assert_valid(TestBytes code)
{
    const char *error = spirv_tools_error(parsable(code));
    if (error)
        ck_abort_msg("%s\nin:\n%.8000s", error, text_of(code));
}

TestBytes assemble_valid(const char *text, const char *environment)
{
    TestBytes code = test_assemble(text, environment);
    assert_valid(code);
    return code;
}

static const Finder *finder_named(const char *name)
{
    size_t index = 0;
    while (finder_at(index) && strcmp(finder_at(index)->name, name) != 0)
        index++;
    ck_assert_msg(finder_at(index), "no finder is called %s", name);
    return finder_at(index);
}

static Listing *listing_open(TestBytes code, const char *finder)
{
    Listing *listing = test_alloc(sizeof *listing);
    Editor *editor = &listing->editor;
    listing->finder = finder_named(finder);
    bool listed =
        editor_open(editor, code.data, code.size, &listing->input) &&
        editor_find(editor, &listing->input, listing->finder, &listing->found, &listing->count);
    ck_assert_msg(listed, "%s: %s", finder, editor->failure.message);
    return listing;
}

static void listing_close(Listing *listing)
{
    editor_close(&listing->editor);
    free(listing->input.code);
    free(listing->found);
}

static const char *word_for(const Module *m, Opportunity opportunity)
{
    Id id = opportunity.subject;
    const char *word = !id                 ? "0"
                       : m->source_ids[id] ? test_format("%u", m->source_ids[id])
                                           : grammar_op_name(op_of(m, id));
    return opportunity.detail ? test_format("%s/%u", word, opportunity.detail) : word;
}

const char *opportunities_of(TestBytes code, const char *finder)
{
    Listing *listing = listing_open(code, finder);
    const char *words = "";
    for (size_t i = 0; i < listing->count; i++)
        words = test_format("%s%s%s", words, i ? " " : "",
                            word_for(&listing->editor.module, listing->found[i]));
    listing_close(listing);
    return words;
}

TestBytes apply_opportunities(TestBytes code, const char *finder, size_t first, size_t count)
{
    Listing *listing = listing_open(code, finder);
    ck_assert_uint_lt(first, listing->count);
    count = count == ALL_OPPORTUNITIES ? listing->count - first : count;
    ck_assert_uint_le(first + count, listing->count);
    Case made;
    bool applied = editor_apply(&listing->editor, &listing->input, listing->finder,
                                listing->found + first, count, &made);
    ck_assert_msg(applied, "%s: %s", finder, listing->editor.failure.message);
    TestBytes result = {NULL, made.size};
    if (made.code) {
        result.data = memcpy(test_alloc(made.size), made.code, made.size);
        assert_valid(result);
    }
    free(made.code);
    listing_close(listing);
    return result;
}

const char *text_of(TestBytes code)
{
    ck_assert_msg(code.data, "every opportunity was invalidated");
    return spirv_tools_disassemble(parsable(code));
}
