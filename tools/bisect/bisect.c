/* Sees whether there is a pass to look for, has it found, and writes what was found. */
#include "tools/bisect/bisect.h"

#include "tools/bisect/search.h"
#include "tools/common/alloc.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/path.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

typedef enum Finding {
    FINDING_PASS,     /* the fault shows after a pass */
    FINDING_FAILURE,  /* the optimizer fails in a pass */
    FINDING_ORIGINAL, /* the input shows the fault */
    FINDING_ABSENT,   /* the optimized module does not */
    FINDING_UNCHANGED,
} Finding;

static const struct {
    const char *name;
    const char *words;
} findings[] = {
    [FINDING_PASS] = {"pass", "the fault first shows after "},
    [FINDING_FAILURE] = {"failure", "the optimizer fails in "},
    [FINDING_ORIGINAL] = {"original",
                          "the original already shows the fault, so no pass is to blame"},
    [FINDING_ABSENT] = {"absent", "the optimized module does not show the fault"},
    [FINDING_UNCHANGED] = {"unchanged", "the module is not optimized, so no pass is to blame"},
};

typedef struct Session {
    const BisectSettings *settings;
    SpecValues values;
    Search search;
    Finding finding;
    char *before_path;
    char *after_path;
    bool written; /* the module before, and the one after if there is one */
} Session;

static char *name_output(const BisectSettings *settings, const char *suffix)
{
    const char *file = settings->file;
    const char *name = path_is_standard_stream(file) ? "stdin" : path_name(file);
    size_t length =
        input_has_module_name(name) ? (size_t)(strrchr(name, '.') - name) : strlen(name);
    char *own = alloc_format("%.*s.%s.spv", (int)length, name, suffix);
    char *path = settings->out_dir ? path_join(settings->out_dir, own) : alloc_format("%s", own);
    free(own);
    return path;
}

/* The names differ, but either may be a link to the other. */
static bool spares_input(const Session *session, const char *path)
{
    struct stat input;
    struct stat output;
    bool is_same = stat(session->settings->file, &input) == 0 && stat(path, &output) == 0 &&
                   path_same_file(&input, &output);
    return !is_same || text_complain("%s is the input itself; choose another --out-dir", path);
}

static bool load(Session *session)
{
    char *error = input_read(session->settings->file, &session->search.input);
    if (!error)
        error = spec_resolve(&session->settings->optimizer.spec, &session->search.input,
                             &session->values);
    bool loaded = !error || text_complain("%s: %s", session->settings->file, error);
    free(error);
    if (loaded && session->values.warning)
        text_complain("%s: warning: %s", session->settings->file, session->values.warning);
    return loaded && spares_input(session, session->before_path) &&
           spares_input(session, session->after_path);
}

static bool write_module(const Session *session, const char *path, const Input *module)
{
    const char *folder = session->settings->out_dir;
    return output_save_under(folder ? folder : "", path, module->bytes, module->size);
}

/* Why the optimizer failed or left the module unchanged, or "". */
static const char *reason_of(const Session *session)
{
    if (session->finding == FINDING_FAILURE)
        return session->search.culprit.after.reason;
    return session->finding == FINDING_UNCHANGED ? session->search.whole.reason : "";
}

static void print_json(const Session *session)
{
    const Culprit *culprit = &session->search.culprit;
    JsonLine line = json_begin(stdout);
    json_path(&line, "file", session->settings->file);
    json_string(&line, "verdict", findings[session->finding].name);
    if (culprit->name) {
        json_string(&line, "pass", culprit->name);
        json_count(&line, "step", culprit->step);
        json_count(&line, "run", culprit->run);
        json_bool(&line, "exact", !culprit->has_gap);
    }
    if (session->written)
        json_path(&line, "before", session->before_path);
    if (session->written && session->finding == FINDING_PASS)
        json_path(&line, "after", session->after_path);
    if (session->search.skip)
        json_string(&line, "skip", session->search.skip);
    json_string(&line, "reason", reason_of(session));
    json_count(&line, "tests", session->search.test.runs);
    json_end(&line);
}

static void print_words(const Session *session)
{
    const Culprit *culprit = &session->search.culprit;
    text_write(stdout, session->settings->file);
    printf(": %s%s", findings[session->finding].words, culprit->name ? culprit->name : "");
    if (culprit->step)
        printf(" (step %u, run %u of this pass)", culprit->step, culprit->run);
    putchar('\n');
    if (*reason_of(session) != '\0')
        text_line("reason: %s", reason_of(session));
    if (culprit->has_gap)
        puts("An earlier pass may be to blame: the module just before could not be tested.");
    if (session->written)
        text_line("before: %s", session->before_path);
    if (session->written && session->finding == FINDING_PASS)
        text_line("after:  %s", session->after_path);
    if (session->search.skip)
        text_line("avoid it with: --skip %s", session->search.skip);
    else if (culprit->name)
        puts("No --skip avoids it; 'spvcache deny add' has the shader served unchanged.");
}

/* Tests the two ends of the pipeline, and sets the finding. False after an error. */
static bool test_ends(Session *session)
{
    Search *search = &session->search;
    if (!fault_test_open(&search->test, session->settings->test, session->settings->timeout_ms, 1))
        return false;
    if (search_confirm(search, "the original", &search->input) != FAULT_ABSENT)
        session->finding = FINDING_ORIGINAL;
    else if (search->whole.end == PROBE_UNCHANGED)
        session->finding = FINDING_UNCHANGED;
    else if (search_confirm(search, "the optimized module", &search->whole.module) == FAULT_ABSENT)
        session->finding = FINDING_ABSENT;
    else
        session->finding = FINDING_PASS;
    if (session->finding == FINDING_ABSENT)
        fault_test_explain_absence(&search->test, "the optimized module");
    return !search->has_error;
}

/* A search can be long, so its answer is given even if the files cannot be written. */
static bool find_pass(Session *session)
{
    const Culprit *culprit = &session->search.culprit;
    if (!search_culprit(&session->search))
        return false;
    session->written = write_module(session, session->before_path, &culprit->before) &&
                       (session->finding != FINDING_PASS ||
                        write_module(session, session->after_path, &culprit->after.module));
    return search_skip(&session->search);
}

static BisectOutcome bisect(Session *session)
{
    const BisectSettings *settings = session->settings;
    Search *search = &session->search;
    search->options = optimizer_settings_apply(&settings->optimizer, &session->values);
    search->whole = probe_run(&search->input, &search->options, TRACE_ALL_STEPS, 0);
    if (search->whole.end == PROBE_INVALID || search->whole.end == PROBE_NOT_RUN) {
        text_complain("%s: %s", settings->file, search->whole.reason);
        return BISECT_FAILED;
    }
    if (probe_failed(&search->whole)) {
        session->finding = FINDING_FAILURE;
    } else if (!*settings->test) {
        text_complain("the optimizer does not fail on %s, so a test is needed; it follows --",
                      settings->file);
        return BISECT_NEEDS_TEST;
    } else if (!test_ends(session)) {
        return BISECT_FAILED;
    }
    bool has_culprit = session->finding == FINDING_PASS || session->finding == FINDING_FAILURE;
    if (has_culprit && !find_pass(session))
        return BISECT_FAILED;
    (settings->json ? print_json : print_words)(session);
    return session->written ? BISECT_FOUND : BISECT_FAILED;
}

BisectOutcome bisect_module(const BisectSettings *settings)
{
    Session session = {.settings = settings,
                       .before_path = name_output(settings, "before"),
                       .after_path = name_output(settings, "after")};
    BisectOutcome outcome = load(&session) ? bisect(&session) : BISECT_FAILED;
    search_release(&session.search);
    spec_release(&session.values);
    free(session.before_path);
    free(session.after_path);
    return outcome;
}
