/*
 * Helpers shared by every suite. Each one fails the running test when it cannot do its job, and
 * whatever it returns stays allocated until that test's process ends, so callers neither check
 * nor free.
 */
#ifndef SPVCACHE_TESTS_SUPPORT_SUPPORT_H
#define SPVCACHE_TESTS_SUPPORT_SUPPORT_H

#include <check.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define PACKAGED_CORPUS "build/corpus"

/* For SPVCACHE_TIMEOUT_MS, where no deadline is meant to pass. */
#define TEST_PATIENT_MS "100000"

#define TEST_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* An argument vector: test_run(TEST_ARGS("spirv-dis", path)). */
#define TEST_ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define ck_assert_contains(text, part)                                                             \
    ck_assert_msg(test_contains(text, part), "no \"%s\" in: %.2000s", part, text)

#ifdef SPVCACHE_CHECKED
enum { TEST_SANITIZED = true };
#else
enum { TEST_SANITIZED = false };
#endif

/* Sets the variables with which a program runs on RADV and the DRM shim, sanitized or not, and with
 * which the layer's counts there are exact. */
void test_prepare_for_radv(void);

/* TSan has a thread of its own in each process, which rules out a new user namespace. */
#ifdef __SANITIZE_THREAD__
enum { TEST_UNDER_TSAN = true };
#else
enum { TEST_UNDER_TSAN = false };
#endif

/* Aligned for any type and followed by a zero byte, so it serves as words or as a string. */
typedef struct TestBytes {
    char *data;
    size_t size;
} TestBytes;

typedef struct TestPaths {
    const char **paths;
    size_t count;
} TestPaths;

typedef struct TestRun {
    int status; /* the exit status, or 128 plus the signal that ended the program */
    TestBytes out;
    TestBytes err;
} TestRun;

/* suite.c */

/*
 * The whole of a suite's main: `return test_main("store", TEST_CASES(keys_case(), lru_case()));`.
 * HOME, TMPDIR and the XDG folders point into a scratch folder that is removed afterwards.
 */
int test_main(const char *name, TCase *const *cases);
/* For a suite that mostly waits: several cases at once, each in its own folder. Longest first. */
int test_main_side_by_side(const char *name, TCase *const *cases);
#define TEST_CASES(...) ((TCase *const[]){__VA_ARGS__, NULL})

/* Like tcase_create, with a timeout that a busy machine running the sanitizers can meet. */
TCase *test_case(const char *name);

/* memory.c */

void *test_alloc(size_t size); /* zeroed */
char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool test_contains(const char *text, const char *part);
bool test_bytes_equal(TestBytes a, TestBytes b);

/* files.c */

const char *test_temp_dir(void);              /* new and empty on each call */
const char *test_temp_path(const char *name); /* `name` in a new folder; the file is not made */
const char *test_built(const char *name);     /* the absolute path of "spvcached", for example */
bool test_file_exists(const char *path);
TestBytes test_read_file(const char *path); /* usable outside a test if the file is readable */
void test_write_file(const char *path, const void *data, size_t size);
void test_write_text(const char *path, const char *text);
/* The files under `folder`, at any depth, whose names end in `suffix`, sorted. Usable in main. */
TestPaths test_find_files(const char *folder, const char *suffix);

/* process.c */

/* The tool's path. Fails, naming the tool, if it is not on PATH. */
const char *test_require_tool(const char *name);
TestRun test_run(const char *const *argv);    /* standard input is empty */
TestRun test_run_ok(const char *const *argv); /* also asserts status 0 */
TestRun test_run_with_input(const char *const *argv, const void *input, size_t size);
/* Starts a program that dies with the test. Its output goes to `log_path`, or NULL to inherit. */
pid_t test_spawn(const char *const *argv, const char *log_path);
int test_wait(pid_t pid);                 /* as TestRun.status */
void test_stop(pid_t pid);                /* sends SIGTERM, and asserts status 0 */
void test_halt(pid_t pid);                /* returns once the child stands still, until SIGCONT */
void test_await_socket(const char *path); /* until something listens there */
/* A daemon with an empty cache, which listens by the time this returns. The log is test_spawn's. */
pid_t test_start_daemon(const char *socket_path, const char *log_path);

/*
 * For test_built: the daemon, but a test can skip time in it. Its deadlines can then be too long
 * for a busy machine to miss, and still pass at once. It must have answered before the first skip.
 */
#define SKIPPING_DAEMON "tests/skipping-daemon"
enum { TEST_SKIP_STEP_SECONDS = 10 };
void test_skip_time(pid_t daemon, int seconds); /* rounded up to whole steps */
int test_skip_until_exit(pid_t daemon);         /* as TestRun.status */

/* script.c: `arguments` is TEST_ARGS(...) or NULL, and becomes $1 and so on. */

/*
 * Runs a bash script that ends at its first failure, be that in a pipe, $(...) or <(...). In it,
 * `fails COMMAND` expects status 1 or 2, and `grep_or_none` is a grep that need not find anything.
 */
TestRun test_script(const char *script, const char *const *arguments);
TestRun test_script_ok(const char *script, const char *const *arguments);
const char *const *test_script_command(const char *script, const char *const *arguments);
/* These all refuse a script that goes on after a `!` or && which failed. This finds the place. */
const char *test_unchecked_statement(const char *script);

/* users.c */

/* For the rest of this test, if need be in a user namespace that has uids up to 65535. */
void test_become_root(void);

/* glslang.c */

/* From now on outputs are kept in `folder`, if it can be written. test_main calls this. */
void test_keep_shaders(const char *folder);
/* The output of `glslangValidator -V` with these flags, for a source that includes no other. */
TestBytes test_glslang(const char *path, const char *const *flags);
/* The same, by a function that writes just what the program would. */
typedef void TestCompiler(const char *path, const char *const *flags, const char *output);
TestBytes test_glslang_with(TestCompiler *compile, const char *path, const char *const *flags);

/* shaders.c: `environment` is a name such as "vulkan1.1", or NULL for "vulkan1.3". */

TestBytes test_compile_glsl(const char *source, const char *stage, const char *environment);
TestBytes test_compile_glsl_file(const char *path, const char *environment); /* x.comp, x.frag */
TestBytes test_assemble(const char *text, const char *environment);
/* For the rest of this test, the programs and the lavapipe are those of `make newer-tools`. */
void test_use_newer_tools(void);
const char *test_disassemble(const void *code, size_t size);
/* The oldest Vulkan environment that takes the module's SPIR-V version. */
const char *test_spirv_environment(const void *code, size_t size);
/* What spirv-val objects to in that environment, or NULL if the module is valid. */
const char *test_spirv_error(const void *code, size_t size);
void test_assert_valid_spirv(const void *code, size_t size);

/* Whether a seeded test is to run its full round, as under `make torture`, or its quick one. */
bool test_is_torture(void);
unsigned test_seed(unsigned usual); /* $SEED, if it is set */

#endif
