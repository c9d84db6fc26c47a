/* Ray tracing, and the variables that carry a payload to another stage. */
#include "validate/instructions/checks.h"

void check_ray_flags(const Operation *o)
{
    uint64_t flags = 0;
    if (known_integer(o->m, o->args[o->op == SpvOpTraceRayKHR ? 1 : 2], &flags) &&
        (flags & SpvRayFlagsForceOpacityMicromap2StateKHRMask))
        check_capability(o, SpvCapabilityRayTracingOpacityMicromapKHR);
    if (o->op == SpvOpTraceRayKHR)
        check_payload(o);
}

void check_vertex_positions(const Operation *o)
{
    check_shape(o, "an element of the result", without_array(o, o->type),
                SHAPE_FLOAT | SHAPE_VECTOR | SHAPE_32 | SHAPE_X3);
    CHECK(o, facts(o, o->type)->length == 3, "the result must have three elements");
}

void check_payload(const Operation *o)
{
    if (o->op == SpvOpEmitMeshTasksEXT && o->count < 4)
        return;
    const Inst *payload = inst_at(o->m, o->args[o->count - 1]);
    SpvStorageClass storage = payload->op == SpvOpVariable ? payload->args[0] : SpvStorageClassMax;
    if (o->op == SpvOpTraceRayKHR)
        CHECK(o,
              storage == SpvStorageClassRayPayloadKHR ||
                  storage == SpvStorageClassIncomingRayPayloadKHR,
              "its last operand must be a ray payload variable");
    else if (o->op == SpvOpExecuteCallableKHR)
        CHECK(o,
              storage == SpvStorageClassCallableDataKHR ||
                  storage == SpvStorageClassIncomingCallableDataKHR,
              "its last operand must be a callable data variable");
    else
        CHECK(o, storage == SpvStorageClassTaskPayloadWorkgroupEXT,
              "its last operand must be a task payload variable");
}
