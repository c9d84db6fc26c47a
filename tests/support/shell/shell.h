/* What the command's tests share. Each runs in an empty folder, with the programs on PATH. */
#ifndef SPVCACHE_TESTS_SUPPORT_SHELL_SHELL_H
#define SPVCACHE_TESTS_SUPPORT_SHELL_SHELL_H

#include "tests/support/support.h"

/* The module that each test finds as a.spv, and what `opt` makes of it. */
extern TestBytes sample;
extern TestBytes optimized;

/* In a script: the path of variants.comp, compiled. */
#define VARIANTS "$SPVCACHE_BUILD/tests/variants.spv"

/* In a script: the build with a faulty pass, and a shader that it miscompiles. */
#define BROKEN "$SPVCACHE_BUILD/tests/broken/spvcache"
#define MISFIRES "$SPVCACHE_BUILD/tests/misfires.spv"

/* In a script, before a command: it starts with that signal ignored, as some launchers leave it. */
#define NO_SIGCHLD "env --ignore-signal=CHLD "

/* In a script, before a command: file permissions then bind it, even if it is root's. */
#define UNPRIVILEGED "unshare --user "

TCase *cli_case(const char *name);
TCase *cli_daemon_case(const char *name); /* each test starts with no daemon */

/* Runs a shell script and asserts its exit status. */
#define shell(status, script) shell_at(__LINE__, status, script)
TestRun shell_at(int line, int status, const char *script);

/*
 * The same for one command with both outputs on a terminal. Gives the first 4 KiB of them, which
 * wait on the descriptor $SCREEN meanwhile.
 */
const char *on_terminal(int status, const char *command);

/* Writes `count` different modules into a new folder. */
void write_modules(const char *folder, int count);

/* Writes m.spv: misfires.comp with another constant in its `if`. */
void mark_shader(const char *mark);

#define assert_holds(path, bytes)                                                                  \
    ck_assert_msg(test_bytes_equal(test_read_file(path), bytes), "%s is not " #bytes, path)

/* Asserts the files under a folder: their sorted paths, each followed by a space. */
#define assert_files(folder, names) ck_assert_str_eq(list_files(folder), names)
const char *list_files(const char *folder);

int count_matches(const char *text, const char *part);

long number_in_json(const char *json, const char *name);

/* One of the running daemon's counters. */
long statistic(const char *name);

#endif
