/* Whether the running daemon, and the one that would be started, are of this command's release. */
#include "passes/optimize.h"
#include "tools/common/daemon.h"
#include "tools/common/executable.h"
#include "tools/doctor/checks.h"
#include "tools/doctor/isolated.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REINSTALL "install spvcache again, so that spvcached is in the same folder as spvcache"

static int print_version(const char *program)
{
    execl(program, program, "--version", NULL);
    perror("it cannot be run");
    return EXIT_FAILURE;
}

static void check_program(Findings *findings)
{
    const char *why = NULL;
    const char *name = findings_keep(findings, daemon_find_program());
    const char *program = findings_keep(findings, executable_find(name, &why));
    if (!program) {
        findings_add(findings, FINDING_PROBLEM, "no daemon can be started: %s: %s", name, why);
        findings_fix(findings, REINSTALL);
        return;
    }
    IsolatedResult result = isolated_call(findings, print_version, program);
    if (result.status == 0 && strcmp(result.last_line, "spvcached " SPVCACHE_VERSION) == 0) {
        findings_add(findings, FINDING_OK, "this command and %s are both " SPVCACHE_VERSION,
                     program);
        return;
    }
    findings_add(findings, FINDING_PROBLEM, "this command is " SPVCACHE_VERSION ", but %s %s: %s",
                 program, result.status == 0 ? "says" : "fails", result.last_line);
    findings_fix(findings, REINSTALL);
}

static void check_running(Findings *findings, const DaemonFacts *daemon)
{
    DaemonText version = daemon_text(counts_find(daemon->statistics, "version").text);
    DaemonText theirs = daemon_text(counts_find(daemon->statistics, "optimizer_version").text);
    const char *ours = findings_format(findings, "%016" PRIx64, optimizer_version());
    if (strcmp(version.text, SPVCACHE_VERSION) == 0 && strcmp(theirs.text, ours) == 0) {
        findings_add(findings, FINDING_OK, "the running daemon is %s, with the same optimizer, %s",
                     version.text, ours);
        return;
    }
    findings_add(findings, FINDING_PROBLEM,
                 "the running daemon is %s with optimizer %s, but this command is %s with %s",
                 version.text, theirs.text, SPVCACHE_VERSION, ours);
    findings_fix(findings, "run: %s", doctor_restart_command(daemon));
}

void doctor_check_versions(Findings *findings, const DaemonFacts *daemon)
{
    findings->check = "version";
    check_program(findings);
    if (daemon->answered)
        check_running(findings, daemon);
}
