/* Specialized variants of an ubershader: cold beside spirv-opt, and by ticket through a daemon. */
#include "bench/support/bench.h"
#include "bench/support/optimizers.h"
#include "bench/support/wire.h"

#include <stdlib.h>
#include <string.h>

enum { PEER_VARIANTS = 3, ROUNDS = 9 };
enum { TIMES_FASTER = 150, TIMEOUT_SECONDS = 600 };

static Input shader;
static Variant variants[MAX_VARIANTS];
static size_t variant_count;

static Outcome run_ours(const Variant *variant, const PreparedModule *prepared, bool for_driver)
{
    OptimizeOptions options = {.flags = for_driver ? OPTIMIZE_FOR_DRIVER : 0,
                               .spec = variant->values,
                               .spec_count = variant->count};
    Outcome outcome = ours_optimize_prepared(shader, prepared, options);
    if (!outcome.optimized)
        bench_fail("a variant was not optimized");
    return outcome;
}

static double median_milliseconds(const Variant *variant, const PreparedModule *prepared)
{
    double seconds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        seconds[round] = run_ours(variant, prepared, false).seconds;
    return bench_median(seconds, ROUNDS) * 1e3;
}

static Outcome run_peer(const Variant *variant)
{
    char *values = test_format("%s", variant->text);
    for (char *sign; (sign = strchr(values, '='));)
        *sign = ':';
    const char *flags[] = {test_format("--set-spec-const-default-value=%s", values),
                           "--freeze-spec-const", "--fold-spec-const-op-composite", "-O"};
    Outcome outcome = peer_optimize(shader.code, flags, TEST_COUNT(flags));
    if (!outcome.optimized)
        bench_fail("spirv-opt failed on a variant");
    return outcome;
}

static void measure_in_process(void)
{
    PreparedModule *prepared = prepared_module_create(shader.code.data, shader.code.size);
    if (!prepared)
        bench_fail("cannot prepare %s", shader.path);
    double cold = 0, reused = 0, peer = 0, our_size = 0, peer_size = 0;
    for (const Variant *variant = variants; variant < variants + PEER_VARIANTS; variant++) {
        Outcome theirs = run_peer(variant), ours = run_ours(variant, NULL, false);
        if (!peer_accepts(ours.code))
            bench_fail("a variant is invalid");
        our_size += (double)ours.code.size / 1e3 / PEER_VARIANTS;
        peer_size += (double)theirs.code.size / 1e3 / PEER_VARIANTS;
        peer += theirs.seconds * 1e3 / PEER_VARIANTS;
        cold += median_milliseconds(variant, NULL) / PEER_VARIANTS;
        reused += median_milliseconds(variant, prepared) / PEER_VARIANTS;
    }
    Variant lean = variants[0];
    for (size_t i = 0; i < lean.count; i++)
        lean.values[i].bits = 0;
    double lean_time = median_milliseconds(&lean, prepared);
    size_t lean_size = run_ours(&lean, prepared, false).code.size;
    prepared_module_destroy(prepared);
    bench_print_row((BenchRow){"time, cold, against spirv-opt", "ms", cold, peer,
                               BENCH_TIMES_FASTER, TIMES_FASTER});
    bench_print_row((BenchRow){"time, already prepared, against spirv-opt", "ms", reused, peer,
                               BENCH_TIMES_FASTER, BENCH_NO_TARGET});
    bench_print_row(
        (BenchRow){"output, against spirv-opt", "KB", our_size, peer_size, BENCH_AT_MOST, 1});
    bench_print_row(
        (BenchRow){test_format("prepared, every feature off (%zu KB)", lean_size / 1000), "ms",
                   lean_time, 0, BENCH_UNDER_ABSOLUTE, BENCH_NO_TARGET});
}

static ProtocolBytes encode_options(const Variant *variant, bool for_driver)
{
    ProtocolSpec specs[MAX_CONSTANTS];
    for (size_t i = 0; i < variant->count; i++)
        specs[i] =
            (ProtocolSpec){variant->values[i].id, variant->values[i].size, variant->values[i].bits};
    protocol_sort_specs(specs, variant->count);
    ProtocolOptions options = {.flags = for_driver ? PROTOCOL_FOR_DRIVER : 0,
                               .specs = specs,
                               .spec_count = variant->count};
    size_t size = protocol_options_size(&options);
    uint8_t *encoded = test_alloc(size);
    protocol_encode_options(encoded, &options);
    return (ProtocolBytes){encoded, size};
}

/* The median round trip of every variant but the first, each checked against a cold run. */
static double ask_by_ticket(int fd, ProtocolTicket ticket, bool for_driver, bool stored)
{
    double seconds[MAX_VARIANTS];
    for (size_t i = 1; i < variant_count; i++) {
        TestBytes request = wire_request((ProtocolRequest){
            .ticket = ticket, .options = encode_options(&variants[i], for_driver)});
        ProtocolResult result;
        double start = bench_now();
        wire_send(fd, request);
        wire_receive_result(fd, &result);
        seconds[i] = bench_now() - start;
        if (((result.flags & PROTOCOL_HIT) != 0) != stored)
            bench_fail("variant %zu was %s", i, stored ? "not stored" : "a hit when new");
        if (!test_bytes_equal((TestBytes){(char *)result.code.data, result.code.size},
                              run_ours(&variants[i], NULL, for_driver).code))
            bench_fail("variant %zu by ticket differs from a cold run", i);
    }
    return bench_median(seconds + 1, variant_count - 1) * 1e3;
}

START_TEST(measure_variants)
{
    bench_print_header(
        test_format("A specialized variant of an ubershader of %zu KB", shader.code.size / 1000));
    measure_in_process();

    const char *socket = test_temp_path("socket");
    pid_t daemon = test_start_daemon(socket, NULL);
    int fd = wire_connect(socket);
    ProtocolResult first;
    wire_send(fd, wire_request((ProtocolRequest){.code = {shader.code.data, shader.code.size},
                                                 .options = encode_options(&variants[0], false)}));
    wire_receive_result(fd, &first);
    bench_print_row((BenchRow){"round trip by ticket, a new variant", "ms",
                               ask_by_ticket(fd, first.ticket, false, false), 0,
                               BENCH_UNDER_ABSOLUTE, 2});
    bench_print_row((BenchRow){"round trip by ticket, a stored variant", "ms",
                               ask_by_ticket(fd, first.ticket, false, true), 0,
                               BENCH_UNDER_ABSOLUTE, 1});
    bench_print_row((BenchRow){"round trip by ticket, a new variant for a driver", "ms",
                               ask_by_ticket(fd, first.ticket, true, false), 0,
                               BENCH_UNDER_ABSOLUTE, BENCH_NO_TARGET});
    test_stop(daemon);
}
END_TEST

/* Check's runner gives the daemon a scratch folder. */
int main(int argc, char **argv)
{
    if (argc != 4)
        bench_fail("usage: %s PEER_LIBRARY UBERSHADER VARIANTS", argv[0]);
    peer_load(argv[1]);
    shader = input_read(argv[2]);
    variant_count = variants_read(argv[3], variants, PEER_VARIANTS);
    TCase *measures = tcase_create("variant");
    tcase_set_timeout(measures, TIMEOUT_SECONDS);
    tcase_add_test(measures, measure_variants);
    return test_main("variant benchmark", TEST_CASES(measures));
}
