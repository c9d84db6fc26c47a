/* Generates fragment shaders and tells their copies apart by one constant. */
#include "bench/daemon/workload.h"

#include "bench/support/bench.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const uint32_t placeholder = 0x5eed5eed;

/* Each step is a filter tap, with the locals and the branch that unoptimized code has. */
static TestBytes compile(size_t steps)
{
    char *source = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&source, &size);
    if (!text) {
        bench_fail("out of memory");
    }
    fprintf(text,
            "#version 450\n"
            "layout(binding = 0) uniform sampler2D image;\n"
            "layout(location = 0) in vec2 position;\n"
            "layout(location = 0) out vec4 color;\n"
            "void main() {\n"
            "vec4 sum = vec4(uint(position.x) ^ %uu);\n",
            placeholder);
    for (size_t step = 1; step <= steps; step++) {
        fprintf(text,
                "{ vec4 tap = texture(image, position * %zu.5 + sum.xy);\n"
                "  if (tap.w > sum.w) sum += tap * dot(tap, sum); }\n",
                step);
    }
    fputs("color = sum;\n}\n", text);
    fclose(text);
    TestBytes module = test_compile_glsl(source, "frag", NULL);
    free(source);
    return module;
}

static TestBytes compile_to_size(size_t size)
{
    size_t one = compile(1).size;
    size_t step = compile(2).size - one;
    return compile(1 + (size - one + step / 2) / step);
}

MissTemplate workload_miss_template(const Workload *workload, ProtocolRequest request)
{
    request.code = (ProtocolBytes){workload->module.data, workload->module.size};
    TestBytes frame = wire_request(request);
    char *constant = memmem(frame.data, frame.size, &placeholder, sizeof placeholder);
    if (!constant) {
        bench_fail("the compiler dropped the constant that tells modules apart");
    }
    return (MissTemplate){frame, constant};
}

TestBytes workload_next(MissTemplate template)
{
    static _Atomic uint32_t count;
    uint32_t value = placeholder + ++count;
    memcpy(template.constant, &value, sizeof value);
    return template.request;
}

/* Asks until the answer is a hit, and keeps that answer as the one to expect. */
static Exchange record_hit(int fd, TestBytes request, ProtocolResult *result)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        wire_send(fd, request);
        TestBytes reply = wire_receive_result(fd, result);
        if (result->flags & PROTOCOL_HIT) {
            return (Exchange){request, wire_join(reply, (TestBytes){0})};
        }
    }
    bench_fail("a second request was not a hit");
}

Workload *workload_create(const char *name, size_t size, int fd)
{
    Workload *workload = test_alloc(sizeof *workload);
    workload->name = name;
    workload->module = compile_to_size(size);
    for (int i = 0; i < WORKLOAD_MODULES; i++) {
        ProtocolResult result;
        TestBytes request = workload_next(workload_miss_template(workload, (ProtocolRequest){0}));
        workload->by_module[i] = record_hit(fd, request, &result);
        request = wire_request((ProtocolRequest){.ticket = result.ticket});
        workload->by_ticket[i] = record_hit(fd, request, &result);
        TestBytes code = {(char *)result.code.data, result.code.size};
        workload->results[i] = wire_join(code, (TestBytes){0});
    }
    test_assert_valid_spirv(workload->results[0].data, workload->results[0].size);
    printf("\"%s\" is a shader of %zu bytes, optimized to %zu\n", name, workload->module.size,
           workload->results[0].size);
    return workload;
}
