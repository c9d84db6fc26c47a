#include "tools/explain/report.h"

static void write_row(JsonLine *line, const ProfileRow *row)
{
    const char *names[PASS_COUNT];
    json_string(line, "name", row->name);
    json_strings(line, "passes", (char *const *)names, profile_pass_names(row, names));
    json_count(line, "runs", row->runs);
    json_count(line, "removed", row->removed);
    json_count(line, "added", row->added);
    json_seconds(line, "seconds", row->seconds);
    JsonObjects opcodes = json_objects_begin(line, "opcodes");
    for (size_t i = 0; i < row->change_count; i++) {
        JsonLine item = json_objects_add(&opcodes);
        json_string(&item, "opcode", opcodes_name(row->changes[i].op).text);
        json_count(&item, "removed", row->changes[i].removed);
        json_count(&item, "added", row->changes[i].added);
    }
    json_objects_end(&opcodes);
}

static void write_steps(JsonLine *line, const Profile *profile)
{
    JsonObjects steps = json_objects_begin(line, "steps");
    for (size_t i = 0; i < profile->row_count; i++) {
        JsonLine item = json_objects_add(&steps);
        write_row(&item, &profile->rows[i]);
    }
    json_objects_end(&steps);
}

static JsonLine add_counts(JsonObjects *objects, size_t kind, uint32_t before, uint32_t after)
{
    JsonLine item = json_objects_add(objects);
    json_string(&item, "kind", opcodes_kinds[kind]);
    json_count(&item, "before", before);
    json_count(&item, "after", after);
    return item;
}

static void write_instructions(JsonLine *line, const OpcodeCounts *before,
                               const OpcodeCounts *after)
{
    json_count(line, "in_instructions", before->total);
    json_count(line, "out_instructions", after->total);
    JsonObjects objects = json_objects_begin(line, "kinds");
    for (size_t kind = 0; opcodes_kinds[kind]; kind++)
        add_counts(&objects, kind, opcodes_of_kind(before, kind), opcodes_of_kind(after, kind));
    json_objects_end(&objects);

    objects = json_objects_begin(line, "opcodes");
    for (uint32_t op = 0; op < opcodes_limit(before, after); op++) {
        if (opcodes_of(before, op) == 0 && opcodes_of(after, op) == 0)
            continue;
        JsonLine item = add_counts(&objects, opcodes_kind_of(op), opcodes_of(before, op),
                                   opcodes_of(after, op));
        json_string(&item, "opcode", opcodes_name(op).text);
    }
    json_objects_end(&objects);
}

static void write_constants(JsonLine *line, const SpecConstants *constants,
                            const OptimizeOptions *applied)
{
    JsonObjects objects = json_objects_begin(line, "constants");
    for (size_t i = 0; i < constants->count; i++) {
        const SpecConstant *constant = &constants->items[i];
        ConstantText text = constants_describe(constant, applied);
        JsonLine item = json_objects_add(&objects);
        json_count(&item, "id", constant->id);
        json_path(&item, "name", constant->name);
        json_string(&item, "type", text.type.text);
        json_string(&item, "default", text.initial.text);
        json_string(&item, "frozen_at", text.frozen_at.text);
    }
    json_objects_end(&objects);
}

void explanation_print_json(const Explanation *explanation)
{
    static const char *const states[] = {
        [CACHE_UNKNOWN] = "unknown",
        [CACHE_MISS] = "miss",
        [CACHE_OTHER_OPTIONS] = "other_options",
        [CACHE_OUTDATED] = "outdated",
        [CACHE_HIT] = "hit",
        [CACHE_DENIED] = "denied",
        [CACHE_FAILED] = "failed",
    };
    const Cached *cached = &explanation->cached;
    JsonLine line = report_begin_json(stdout, explanation->file, NULL, &explanation->outcome);
    json_string(&line, "hash", protocol_hash_text(cached->hash.bytes).text);
    json_string(&line, "cache", states[cached->state]);
    json_string(&line, "cache_detail", cached->detail);
    json_count(&line, "cache_entries", cached->entries);
    write_steps(&line, explanation->profile);
    write_instructions(&line, explanation->before, explanation->after);
    write_constants(&line, &explanation->constants, &explanation->applied);
    json_end(&line);
}
