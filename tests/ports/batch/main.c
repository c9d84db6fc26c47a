/*
 * Runs many jobs through libspvcache-opt, since an emulator is slow to start. A job on standard
 * input is a line "SIZE FLAG..." with tabs between, and the module. The answer has the messages, a
 * line "status N SIZE", and the result. With an argument, the thread has an odd float mode.
 */
#include "clients/embed/spvcache_opt.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

enum { MOST_FLAGS = 16 };

/* Rounds up, flushes denormals, and on x86 traps and has the x87's precision of a float. */
static void set_odd_float_mode(void)
{
    fesetround(FE_UPWARD);
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(0xc040);
    __asm__ volatile("fnclex; fldcw %0" : : "m"((uint16_t){0x0840}));
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)0x3400000));
#endif
}

static void print_message(void *data, SpvcacheOptLevel level, const char *text)
{
    (void)data;
    printf("message %d %s\n", (int)level, text);
}

static int run_job(SpvcacheOptContext *context, char *line)
{
    const char *flags[MOST_FLAGS];
    SpvcacheOptRequest request = {.struct_size = sizeof request,
                                  .size = strtoul(strtok(line, "\t\n"), NULL, 10),
                                  .arguments = flags,
                                  .message = print_message};
    while (request.argument_count < MOST_FLAGS &&
           (flags[request.argument_count] = strtok(NULL, "\t\n")))
        request.argument_count++;
    void *code = malloc(request.size + 1);
    int whole = code && fread(code, 1, request.size, stdin) == request.size;
    if (whole) {
        request.code = code;
        SpvcacheOptResult result = {.struct_size = sizeof result};
        spvcache_opt_run(context, &request, &result);
        printf("status %d %zu\n", (int)result.status, result.size);
        fwrite(result.code, 1, result.size, stdout);
        spvcache_opt_release(&result);
    }
    free(code);
    return whole;
}

int main(int argc, char **argv)
{
    (void)argv;
#ifdef _WIN32
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    if (argc > 1)
        set_odd_float_mode();
    int rounding = fegetround();
    SpvcacheOptContext *context = spvcache_opt_open();
    int good = 1;
    for (char line[1024]; good && fgets(line, sizeof line, stdin);)
        good = run_job(context, line) && fegetround() == rounding;
    spvcache_opt_close(context);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
