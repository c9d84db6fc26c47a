/* Sees whether there is a pass to look for, has it found, and writes the modules around it. */
#include "tools/bisect/bisect.h"

#include "tools/bisect/report.h"
#include "tools/common/alloc.h"
#include "tools/common/output.h"
#include "tools/common/path.h"
#include "tools/common/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct Session {
    const BisectSettings *settings;
    char *before_path;
    char *after_path;
    Input input;
    SpecValues values;
    Checker checker;
    Probe whole;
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
    char *error = input_read(session->settings->file, &session->input);
    if (!error)
        error = spec_resolve(&session->settings->optimizer.spec, &session->input, &session->values);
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

static void print_report(const Session *session, BisectReport report)
{
    report.file = session->settings->file;
    report.test_runs = session->checker.test ? fault_test_runs(session->checker.test) : 0;
    bisect_report(&report, session->settings->json);
}

static bool find_pass(Session *session, Finding finding)
{
    Search search = {&session->input,
                     optimizer_settings_apply(&session->settings->optimizer, &session->values),
                     &session->whole, &session->checker};
    Culprit culprit;
    if (!search_culprit(&search, &culprit))
        return false;
    bool has_after = finding == FINDING_PASS;
    /* A search can be long, so its answer is given even if the files cannot be written. */
    bool written =
        write_module(session, session->before_path, &culprit.before) &&
        (!has_after || write_module(session, session->after_path, &culprit.after.module));
    char *skip = NULL;
    if (!search_skip(&search, &culprit, &skip))
        return false;
    print_report(session,
                 (BisectReport){.finding = finding,
                                .reason = has_after ? NULL : culprit.after.reason,
                                .culprit = &culprit,
                                .before_path = written ? session->before_path : NULL,
                                .after_path = written && has_after ? session->after_path : NULL,
                                .skip = skip});
    free(skip);
    return written;
}

/* Tests the two ends of the pipeline. True if the fault arises between them. */
static bool lies_in_pipeline(Session *session)
{
    const Probe *whole = &session->whole;
    TestResult original = checker_confirm(&session->checker, "the original", &session->input);
    if (original == TEST_BAD)
        print_report(session, (BisectReport){.finding = FINDING_ORIGINAL});
    if (original != TEST_GOOD)
        return false;
    if (whole->end == PROBE_UNCHANGED) {
        print_report(session,
                     (BisectReport){.finding = FINDING_UNCHANGED, .reason = whole->reason});
        return false;
    }
    TestResult optimized =
        checker_confirm(&session->checker, "the optimized module", &whole->module);
    if (optimized == TEST_GOOD) {
        fault_test_explain_absence(session->checker.test, "the optimized module");
        print_report(session, (BisectReport){.finding = FINDING_ABSENT});
    }
    return optimized == TEST_BAD;
}

static BisectOutcome bisect(Session *session)
{
    OptimizeOptions options =
        optimizer_settings_apply(&session->settings->optimizer, &session->values);
    session->whole = probe_run(&session->input, &options, TRACE_ALL_STEPS, 0);
    if (session->whole.end == PROBE_INVALID || session->whole.end == PROBE_NOT_RUN) {
        text_complain("%s: %s", session->settings->file, session->whole.reason);
        return BISECT_FAILED;
    }
    if (probe_failed(&session->whole))
        return find_pass(session, FINDING_FAILURE) ? BISECT_FOUND : BISECT_FAILED;
    if (!*session->settings->test) {
        text_complain("the optimizer does not fail on %s, so a test is needed; it follows --",
                      session->settings->file);
        return BISECT_NEEDS_TEST;
    }
    session->checker.test =
        fault_test_open(session->settings->test, session->settings->timeout_ms, 1);
    if (!session->checker.test)
        return BISECT_FAILED;
    bool found = lies_in_pipeline(session) && find_pass(session, FINDING_PASS);
    fault_test_close(session->checker.test);
    return found ? BISECT_FOUND : BISECT_FAILED;
}

BisectOutcome bisect_module(const BisectSettings *settings)
{
    Session session = {.settings = settings,
                       .before_path = name_output(settings, "before"),
                       .after_path = name_output(settings, "after")};
    BisectOutcome outcome = load(&session) ? bisect(&session) : BISECT_FAILED;
    checker_release(&session.checker);
    spec_release(&session.values);
    free(session.whole.module.bytes);
    free(session.input.bytes);
    free(session.before_path);
    free(session.after_path);
    return outcome;
}
