/* Whether the running daemon, and the one that would be started, are of this command's release. */
#include "base/executable.h"
#include "passes/optimize.h"
#include "tools/doctor/doctor.h"
#include "tools/doctor/errand.h"
#include "tools/run/launch.h"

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

static void check_program(Checkup *checkup)
{
    const char *why = NULL;
    const char *name = checkup_keep(checkup, launch_find_program());
    const char *program = checkup_keep(checkup, executable_find(name, &why));
    if (!program) {
        checkup_add(checkup, FINDING_PROBLEM, "no daemon can be started: %s: %s", name, why);
        checkup_fix(checkup, REINSTALL);
        return;
    }
    ErrandResult result = errand_run(checkup, print_version, program);
    if (result.status == 0 && strcmp(result.said, "spvcached " SPVCACHE_VERSION) == 0) {
        checkup_add(checkup, FINDING_OK, "this command and %s are both " SPVCACHE_VERSION, program);
        return;
    }
    checkup_add(checkup, FINDING_PROBLEM, "this command is " SPVCACHE_VERSION ", but %s %s: %s",
                program, result.status == 0 ? "says" : "fails", result.said);
    checkup_fix(checkup, REINSTALL);
}

static void check_running(Checkup *checkup, const DaemonFacts *daemon)
{
    const char *version = daemon->version ? daemon->version : "unknown";
    const char *theirs = daemon->optimizer_version ? daemon->optimizer_version : "unknown";
    const char *ours = checkup_format(checkup, "%016" PRIx64, optimizer_version());
    if (strcmp(version, SPVCACHE_VERSION) == 0 && strcmp(theirs, ours) == 0) {
        checkup_add(checkup, FINDING_OK, "the running daemon is %s, with the same optimizer, %s",
                    version, ours);
        return;
    }
    checkup_add(checkup, FINDING_PROBLEM,
                "the running daemon is %s with optimizer %s, but this command is %s with %s",
                version, theirs, SPVCACHE_VERSION, ours);
    checkup_fix(checkup, "run: %s", doctor_restart_command(daemon));
}

void doctor_check_versions(Checkup *checkup, const DaemonFacts *daemon)
{
    checkup->check = "version";
    check_program(checkup);
    if (daemon->answered)
        check_running(checkup, daemon);
}
