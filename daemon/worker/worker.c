/* A worker: the only code in the daemon that looks inside a module. */
#include "daemon/worker/worker.h"

#include "daemon/stream.h"
#include "daemon/worker/options.h"
#include "daemon/worker/sandbox.h"
#include "protocol/background.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <unistd.h>
#include <uv.h>

enum { MOST_UNSENT_BYTES = 256 << 10 };

typedef struct Worker {
    Optimizer *optimizer;
    PreparedModule *slots[WORKER_SLOTS];
    long timeout_ms;
    int filter_error;
} Worker;

/*
 * Only here is it known who sent a signal. The handler has been reset, so raise() is fatal.
 * AddressSanitizer's work before an _exit on this stack would break the sandbox's rules.
 */
__attribute__((no_sanitize_address)) static void on_fatal_signal(int number, siginfo_t *info,
                                                                 void *context)
{
    (void)context;
    if (info->si_code > 0 || info->si_pid == getpid()) {
        _exit(WORKER_EXIT_OWN_SIGNAL + number);
    }
    raise(number);
    _exit(EXIT_FAILURE);
}

static void catch_fatal_signals(void)
{
    static const int signals[] = {SIGABRT, SIGBUS, SIGFPE,  SIGILL,
                                  SIGSEGV, SIGSYS, SIGTRAP, WORKER_OVERRUN_SIGNAL};
    static char stack[1 << 16]; /* for when the usual one has overflowed */
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_fatal_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESETHAND};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        sigaction(signals[i], &action, NULL);
    }
}

/*
 * Everything that needs more of the kernel than the socket, memory, the clock and the timer is
 * done here, before the first byte of a module is read. Returns as sandbox_enter does.
 */
static int confine(bool warm_up)
{
    prctl(PR_SET_NAME, warm_up ? "spvcache-warm" : "spvcache-worker");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    closefrom(STDERR_FILENO + 1);
    /* These reach a whole process group, and the daemon needs its workers to finish. */
    signal(SIGTERM, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    catch_fatal_signals();
    if (warm_up) {
        background_lower_priority();
    }
    return sandbox_enter();
}

static void renew_processor_time(long milliseconds)
{
    struct itimerval timer = {.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static ProtocolResult describe(const OptimizeResult *outcome)
{
    ProtocolResult result = {
        .status = outcome->status == OPTIMIZE_INVALID ? PROTOCOL_INVALID : PROTOCOL_UNCHANGED,
        .flags = outcome->fallback ? PROTOCOL_FALLBACK : 0,
        .output_size = (uint32_t)outcome->size,
        .reason_code = (uint8_t)outcome->reason,
        .reason = protocol_text(outcome->detail),
    };
    if (outcome->status == OPTIMIZE_OPTIMIZED && outcome->size > PROTOCOL_MAX_MODULE) {
        result.reason_code = REASON_TOO_LARGE;
        result.reason = protocol_text("the result would pass the limit of 64 MiB for a module");
    } else if (outcome->status == OPTIMIZE_OPTIMIZED) {
        result.status = PROTOCOL_OPTIMIZED;
        result.code = (ProtocolBytes){outcome->code, outcome->size};
    }
    return result;
}

static void keep_only(Worker *worker, unsigned slots)
{
    for (unsigned i = 0; i < WORKER_SLOTS; i++) {
        if (!(slots >> i & 1)) {
            prepared_module_destroy(worker->slots[i]);
            worker->slots[i] = NULL;
        }
    }
}

/* The request's module in its slot. NULL if it is not to be kept, or cannot be. */
static const PreparedModule *follow_order(Worker *worker, WorkerOrder order,
                                          const ProtocolRequest *request)
{
    bool has_slot = order.slot < WORKER_SLOTS;
    bool fills_slot = has_slot && !protocol_has_ticket(&request->ticket);
    keep_only(worker, order.slots_to_keep & ~(fills_slot ? 1U << order.slot : 0));
    if (fills_slot) {
        worker->slots[order.slot] = prepared_module_create(request->code.data, request->code.size);
    }
    return has_slot ? worker->slots[order.slot] : NULL;
}

/*
 * Only the limit on address space refuses a mapping that cannot be used. Any other shortage is the
 * machine's, and says nothing about the module.
 */
static bool passes_own_limit(size_t size)
{
    size_t padded = size + (1 << 20); /* as malloc may ask for more */
    return mmap(NULL, padded, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
}

/* It waits for the replies to the requests that have come with it, and shares their time limit. */
static void reply(const Worker *worker, Stream *stream, ProtocolBytes head, ProtocolBytes code)
{
    Frame next;
    if (stream_peek(stream, &next) && buffer_size(&stream->out) + code.size < MOST_UNSENT_BYTES) {
        stream_append(stream, head);
        stream_append(stream, code);
        return;
    }
    /* Before the replies leave, or the daemon would lay their jobs' overrun on the next. */
    renew_processor_time(worker->timeout_ms);
    stream_send(stream, head, code);
    while (buffer_size(&stream->out) > 0 && !stream->broken) {
        stream_flush(stream);
    }
}

static bool answer(Worker *worker, Stream *stream, const Frame *frame)
{
    ProtocolRequest request;
    if (frame->error || protocol_decode_request(frame->body, &request) != PROTOCOL_OK) {
        return false;
    }
    uint64_t start = uv_hrtime();
    const PreparedModule *prepared =
        follow_order(worker, (WorkerOrder){.id = frame->header.id}, &request);
    OptimizeOptions options;
    OptimizeResult outcome = {.status = OPTIMIZE_INVALID, .reason = REASON_INVALID};
    bool accepted = options_for_optimizer(request.options, &options, outcome.detail);
    if (accepted && prepared) {
        optimize_prepared(worker->optimizer, prepared, &options, &outcome);
    } else if (accepted) {
        optimize(worker->optimizer, request.code.data, request.code.size, &options, &outcome);
    }
    /* Earlier jobs may hold what this one lacked, and the next would find nothing left. */
    if (outcome.refused_bytes) {
        _exit(passes_own_limit(outcome.refused_bytes) ? WORKER_EXIT_NO_MEMORY : EXIT_FAILURE);
    }
    ProtocolResult result = describe(&outcome);
    result.nanoseconds = uv_hrtime() - start;

    uint8_t head[PROTOCOL_SMALL_BUFFER];
    WorkerReport report = {.holds_module = prepared != NULL,
                           .filter_error = (uint16_t)worker->filter_error};
    size_t head_size = protocol_encode_result(head, report.id, &result);
    stream_consume(stream, frame);
    reply(worker, stream, (ProtocolBytes){head, head_size}, result.code);
    return !stream->broken;
}

/* It leaves by _exit, since the sandbox allows nothing that a handler at exit might do. */
void worker_main(char **argv)
{
    Stream stream;
    stream_init(&stream, STDIN_FILENO);
    Worker worker = {.optimizer = optimizer_create(), .timeout_ms = strtol(argv[3], NULL, 10)};
    if (!worker.optimizer) {
        _exit(EXIT_FAILURE);
    }
    worker.filter_error = confine(strcmp(argv[2], WORKER_WARM_UP) == 0);
    renew_processor_time(worker.timeout_ms); /* waiting uses none of it */
    Frame frame;
    do {
        stream_receive(&stream);
    } while (stream_peek(&stream, &frame) && answer(&worker, &stream, &frame));
    _exit(EXIT_SUCCESS);
}
