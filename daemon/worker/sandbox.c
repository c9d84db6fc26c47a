/* A worker's resource limits and its list of system calls. */
#include "daemon/worker/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A call that is allowed if (argument & mask) == value, and so always if only the call is given. */
typedef struct Rule {
    int call;
    unsigned argument;
    uint32_t mask;
    uint32_t value;
} Rule;

static Rule always(int call)
{
    return (Rule){.call = call};
}

static Rule only_on(int call, int first_argument)
{
    return (Rule){call, 0, UINT32_MAX, (uint32_t)first_argument};
}

static int allow(scmp_filter_ctx filter, Rule rule)
{
    struct scmp_arg_cmp test = {rule.argument, SCMP_CMP_MASKED_EQ, rule.mask, rule.value};
    return seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, rule.call, rule.mask != 0, &test);
}

/* Memory that is neither code nor a file. */
static int allow_mapping(scmp_filter_ctx filter, int call)
{
    return seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 2,
                            SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0),
                            SCMP_A3(SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS, MAP_ANONYMOUS));
}

/* libseccomp leaves out the calls that this architecture lacks. */
static int add_rules(scmp_filter_ctx filter)
{
    const Rule rules[] = {
        only_on(SCMP_SYS(recv), STDIN_FILENO),
        only_on(SCMP_SYS(recvfrom), STDIN_FILENO),
        only_on(SCMP_SYS(sendmsg), STDIN_FILENO),
        always(SCMP_SYS(brk)),
        always(SCMP_SYS(munmap)),
        always(SCMP_SYS(mremap)),
        always(SCMP_SYS(madvise)),
        {SCMP_SYS(mprotect), 2, PROT_EXEC, 0},
        always(SCMP_SYS(setitimer)),
        always(SCMP_SYS(clock_gettime)),
        always(SCMP_SYS(clock_gettime64)),
        always(SCMP_SYS(restart_syscall)),
        always(SCMP_SYS(exit_group)),
        /* What the C library does unasked: in qsort, in a checked longjmp, and once-only set-up. */
        always(SCMP_SYS(sysinfo)),
        always(SCMP_SYS(sigaltstack)),
        always(SCMP_SYS(futex)),
        /* So that a failed assertion can say so, and abort. */
        only_on(SCMP_SYS(write), STDERR_FILENO),
        only_on(SCMP_SYS(writev), STDERR_FILENO),
        only_on(SCMP_SYS(tgkill), getpid()),
        always(SCMP_SYS(getpid)),
        always(SCMP_SYS(gettid)),
        always(SCMP_SYS(rt_sigaction)),
        always(SCMP_SYS(rt_sigprocmask)),
#ifdef __SANITIZE_THREAD__ /* which notes a signal, returns, and calls the handler later */
        always(SCMP_SYS(rt_sigreturn)),
#endif
    };
    int error = allow_mapping(filter, SCMP_SYS(mmap));
    error = error ? error : allow_mapping(filter, SCMP_SYS(mmap2));
    for (size_t i = 0; i < COUNT(rules) && !error; i++) {
        error = allow(filter, rules[i]);
    }
    return error;
}

static int install_filter(void)
{
    /* The oldest interface, prctl, needs no probing, and systemd's @system-service allows it. */
    seccomp_api_set(1);
    /* A trap is as fatal as a kill, but lets the worker tell it from a SIGSYS that was sent. */
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_TRAP);
    if (!filter) {
        return ENOMEM;
    }
    seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1);
    int error = add_rules(filter);
    error = error ? error : seccomp_load(filter);
    seccomp_release(filter);
    return -error;
}

static void lower_limit(int resource, uint64_t most)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0) {
        limit.rlim_max = limit.rlim_cur = most < limit.rlim_cur ? (rlim_t)most : limit.rlim_cur;
        setrlimit(resource, &limit);
    }
}

/* When the machine runs out of memory, a worker should go, and not the game or the daemon. */
static void volunteer_for_oom_kill(void)
{
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (fd >= 0) {
        dprintf(fd, "1000");
        close(fd);
    }
}

int sandbox_enter(void)
{
    volunteer_for_oom_kill();
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_NOFILE, 0);
    lower_limit(RLIMIT_NPROC, 0);
#ifndef SPVCACHE_CHECKED /* AddressSanitizer has reserved terabytes */
    lower_limit(RLIMIT_AS, SANDBOX_MEMORY_BYTES);
#endif
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return install_filter();
}
