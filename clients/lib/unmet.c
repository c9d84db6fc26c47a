/* This needs no grammar, since the module may be one that the optimizer could not read. */
#include "clients/lib/unmet.h"

#include "ir/raw_strip.h"

#include <stdio.h>

/* One of those that `values` sets, or any if that is NULL. */
static bool may_have_constant(RawModule module, const SpvcacheSpecialization *values)
{
    FOR_RAW_INSTS (inst, module) {
        if (!raw_is_spec_id(inst))
            continue;
        if (!values)
            return true;
        for (uint32_t i = 0; i < values->entry_count; i++)
            if (values->entries[i].id == raw_word(inst, 3))
                return true;
    }
    return !raw_is_whole(module);
}

static bool has_only_entry_point(RawModule module, const char *name, uint32_t stage)
{
    size_t count = 0;
    FOR_RAW_INSTS (inst, module) {
        if (inst.op != SpvOpEntryPoint)
            continue;
        if (!raw_string_is(inst, 3, name))
            return false;
        count++;
    }
    return (stage ? count == 1 : count > 0) && raw_is_whole(module);
}

/* `name` is part of no other pass's name. */
static bool runs_pass(const SpvcacheRequest *request, const char *name)
{
    return request->passes && strstr(request->passes, name) &&
           !(request->skip && strstr(request->skip, name));
}

/* What has not been done, or NULL. Where the words cannot be followed, anything may be there. */
static const char *find_unmet(const SpvcacheRequest *request)
{
    RawModule module = raw_module(request->code, request->size);
    bool strips = (request->flags & SPVCACHE_STRIP_DEBUG) || runs_pass(request, "strip-debug");
    if (runs_pass(request, "legalize-hlsl"))
        return "legalize it";
    if (strips && raw_has_debug_info(module))
        return "strip the debug information";
    if (runs_pass(request, "convert-to-sampled-image"))
        return "convert to sampled images";
    SpvcacheSpecialization values = {0};
    if (request->specialization)
        memcpy(&values, request->specialization, sizeof values);
    if (values.entry_count > 0 && may_have_constant(module, &values))
        return "set the specialization constants";
    if ((request->flags & SPVCACHE_FREEZE) && may_have_constant(module, NULL))
        return "freeze the specialization constants";
    if (request->entry && *request->entry &&
        !has_only_entry_point(module, request->entry, request->stage))
        return "keep only that entry point";
    return NULL;
}

bool unmet_request(const SpvcacheRequest *request, char reason[UNMET_REASON_SIZE])
{
    const char *unmet = find_unmet(request);
    if (!unmet)
        return false;
    char cause[UNMET_REASON_SIZE];
    memcpy(cause, reason, sizeof cause);
    snprintf(reason, UNMET_REASON_SIZE, "cannot %s: %.210s", unmet, cause);
    return true;
}
