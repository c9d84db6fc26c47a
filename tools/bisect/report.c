/* Prints to standard output, since each finding is an answer and none an error. */
#include "tools/bisect/report.h"

#include "tools/common/json.h"
#include "tools/common/text.h"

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

static void print_json(const BisectReport *report)
{
    const Culprit *culprit = report->culprit;
    JsonLine line = json_begin(stdout);
    json_path(&line, "file", report->file);
    json_string(&line, "verdict", findings[report->finding].name);
    if (culprit) {
        json_string(&line, "pass", culprit->name);
        json_count(&line, "step", culprit->step);
        json_count(&line, "run", culprit->run);
        json_bool(&line, "exact", !culprit->has_gap);
    }
    if (report->before_path)
        json_path(&line, "before", report->before_path);
    if (report->after_path)
        json_path(&line, "after", report->after_path);
    if (report->skip)
        json_string(&line, "skip", report->skip);
    json_string(&line, "reason", report->reason ? report->reason : "");
    json_count(&line, "tests", report->test_runs);
    json_end(&line);
}

static void print_row(const char *lead, const char *text)
{
    if (!text)
        return;
    fputs(lead, stdout);
    text_write(stdout, text);
    putchar('\n');
}

static void print_words(const BisectReport *report)
{
    const Culprit *culprit = report->culprit;
    text_write(stdout, report->file);
    printf(": %s%s", findings[report->finding].words, culprit ? culprit->name : "");
    if (culprit && culprit->step)
        printf(" (step %u, run %u of this pass)", culprit->step, culprit->run);
    putchar('\n');
    print_row("reason: ", report->reason);
    if (!culprit)
        return;
    if (culprit->has_gap)
        puts("An earlier pass may be to blame: the module just before could not be tested.");
    print_row("before: ", report->before_path);
    print_row("after:  ", report->after_path);
    print_row("avoid it with: --skip ", report->skip);
    if (!report->skip)
        puts("No --skip avoids it; 'spvcache deny add' has the shader served unchanged.");
}

void bisect_report(const BisectReport *report, bool as_json)
{
    if (as_json)
        print_json(report);
    else
        print_words(report);
}
