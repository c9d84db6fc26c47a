/* Sees whether there is a pass to look for, has it found, and writes the modules around it. */
#include "tools/bisect/module.h"

#include "base/alloc.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "tools/bisect/report.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

typedef struct Session {
    const Options *options;
    const char *file;
    char *before_path;
    char *after_path;
    Input input;
    SpecValues values;
    Judge judge;
    Probe whole;
} Session;

static char *name_output(const Options *options, const char *suffix)
{
    const char *file = options->paths[0];
    const char *name = path_is_standard_stream(file) ? "stdin" : path_name(file);
    size_t length =
        input_has_module_name(name) ? (size_t)(strrchr(name, '.') - name) : strlen(name);
    char *own = alloc_format("%.*s.%s.spv", (int)length, name, suffix);
    char *path = options->out_dir ? path_join(options->out_dir, own) : alloc_format("%s", own);
    free(own);
    return path;
}

/* The names differ, but either may be a link to the other. */
static bool spares_input(const Session *session, const char *path)
{
    struct stat input;
    struct stat output;
    bool is_same = stat(session->file, &input) == 0 && stat(path, &output) == 0 &&
                   path_same_file(&input, &output);
    return !is_same || text_complain("%s is the input itself; choose another --out-dir", path);
}

static bool load(Session *session)
{
    char *error = input_read(session->file, &session->input);
    if (!error)
        error = spec_resolve(&session->options->optimizer.spec, &session->input, &session->values);
    bool loaded = !error || text_complain("%s: %s", session->file, error);
    free(error);
    if (loaded && session->values.warning)
        text_complain("%s: warning: %s", session->file, session->values.warning);
    return loaded && spares_input(session, session->before_path) &&
           spares_input(session, session->after_path);
}

static bool write_module(const Session *session, const char *path, const Input *module)
{
    const char *folder = session->options->out_dir;
    return output_save_under(folder ? folder : "", path, module->bytes, module->size);
}

static void tell(const Session *session, BisectReport report)
{
    report.file = session->file;
    report.test_runs = session->judge.test ? fault_test_runs(session->judge.test) : 0;
    bisect_report(&report, session->options->json);
}

static bool find_pass(Session *session, Finding finding)
{
    Search search = {&session->input,
                     optimizer_settings_apply(&session->options->optimizer, &session->values),
                     &session->whole, &session->judge};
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
    tell(session, (BisectReport){.finding = finding,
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
    Ruling original = judge_confirm(&session->judge, "the original", &session->input);
    if (original == RULING_BAD)
        tell(session, (BisectReport){.finding = FINDING_ORIGINAL});
    if (original != RULING_GOOD)
        return false;
    if (whole->end == PROBE_UNCHANGED) {
        tell(session, (BisectReport){.finding = FINDING_UNCHANGED, .reason = whole->reason});
        return false;
    }
    Ruling optimized = judge_confirm(&session->judge, "the optimized module", &whole->module);
    if (optimized == RULING_GOOD) {
        fault_test_explain_absence(session->judge.test, "the optimized module");
        tell(session, (BisectReport){.finding = FINDING_ABSENT});
    }
    return optimized == RULING_BAD;
}

static ExitStatus bisect(Session *session)
{
    OptimizeOptions options =
        optimizer_settings_apply(&session->options->optimizer, &session->values);
    session->whole = probe_run(&session->input, &options, TRACE_ALL_STEPS, 0);
    if (session->whole.end == PROBE_INVALID || session->whole.end == PROBE_NOT_RUN) {
        text_complain("%s: %s", session->file, session->whole.reason);
        return EXIT_FAILED;
    }
    if (probe_failed(&session->whole))
        return find_pass(session, FINDING_FAILURE) ? EXIT_DONE : EXIT_FAILED;
    if (!*session->options->program) {
        text_complain("the optimizer does not fail on %s, so a test is needed; it follows --",
                      session->file);
        return EXIT_USAGE;
    }
    session->judge.test = fault_test_open(session->options);
    if (!session->judge.test)
        return EXIT_FAILED;
    bool found = lies_in_pipeline(session) && find_pass(session, FINDING_PASS);
    fault_test_close(session->judge.test);
    return found ? EXIT_DONE : EXIT_FAILED;
}

ExitStatus bisect_module(const Options *options)
{
    signal(SIGCHLD, SIG_DFL); /* if this is ignored, the cause of a crash is lost */
    Session session = {.options = options,
                       .file = options->paths[0],
                       .before_path = name_output(options, "before"),
                       .after_path = name_output(options, "after")};
    ExitStatus status = load(&session) ? bisect(&session) : EXIT_FAILED;
    judge_release(&session.judge);
    spec_release(&session.values);
    free(session.whole.module.bytes);
    free(session.input.bytes);
    free(session.before_path);
    free(session.after_path);
    return status;
}
