/* How ready each recorded game is, and whether anything keeps it so. */
#include "base/child.h"
#include "tools/doctor/checks.h"
#include "tools/precompile/readiness.h"
#include "tools/precompile/selection.h"
#include "tools/precompile/wording.h"

#define TIMER "spvcache-precompile.timer"

static void check_game(Findings *findings, Target *target)
{
    Result result = readiness_assess(target);
    const char *summary = findings_keep(findings, wording_summary(&result, target->unrecorded));
    const char *name = findings_quote(findings, target->game.name);
    const char *dashes = target->game.name[0] == '-' ? "-- " : "";
    bool is_well = result_is_complete(&result);
    findings_add(findings, is_well ? FINDING_OK : FINDING_NOTE, "%s: %s", target->game.name,
                 summary);
    if (!is_well)
        findings_fix(findings, "run: spvcache precompile %s%s%s",
                     wording_needs_run(result.verdict) ? "" : "--retry ", dashes, name);
    result_free(&result);
}

static bool timer_is_active(void)
{
    char *arguments[] = {"systemctl", "--user", "is-active", TIMER, NULL};
    pid_t pid = child_spawn(
        arguments,
        &(ChildOptions){.input = CHILD_NO_FILE, .output = CHILD_NO_FILE, .errors = CHILD_NO_FILE});
    return pid > 0 && child_wait(pid) == 0;
}

static void check_timer(Findings *findings)
{
    if (timer_is_active()) {
        findings_add(findings, FINDING_OK, "games are precompiled when the machine is idle");
        return;
    }
    findings_add(findings, FINDING_NOTE, "nothing precompiles the games after a driver's update");
    findings_fix(findings,
                 "run 'spvcache precompile' after each one, or, as an ordinary user, "
                 "run: systemctl --user unmask " TIMER " && systemctl --user start " TIMER);
}

void doctor_check_games(Findings *findings)
{
    findings->check = "games";
    Selection selection = selection_of_game(NULL);
    for (size_t i = 0; i < selection.count; i++)
        check_game(findings, &selection.targets[i]);
    if (selection.count > 0)
        check_timer(findings);
    else
        findings_add(findings, FINDING_OK, "no game is recorded yet");
    selection_free(&selection);
}
