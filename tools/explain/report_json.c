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
        json_string(&item, "opcode", census_opcode_name(row->changes[i].op).text);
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
    json_string(&item, "kind", census_kinds[kind]);
    json_count(&item, "before", before);
    json_count(&item, "after", after);
    return item;
}

static void write_instructions(JsonLine *line, const Census *before, const Census *after)
{
    json_count(line, "in_instructions", before->total);
    json_count(line, "out_instructions", after->total);
    JsonObjects objects = json_objects_begin(line, "kinds");
    for (size_t kind = 0; census_kinds[kind]; kind++)
        add_counts(&objects, kind, census_of_kind(before, kind), census_of_kind(after, kind));
    json_objects_end(&objects);

    objects = json_objects_begin(line, "opcodes");
    for (uint32_t op = 0; op < CENSUS_OPCODES; op++) {
        if (before->by_opcode[op] == 0 && after->by_opcode[op] == 0)
            continue;
        JsonLine item =
            add_counts(&objects, census_kind_of(op), before->by_opcode[op], after->by_opcode[op]);
        json_string(&item, "opcode", census_opcode_name(op).text);
    }
    json_objects_end(&objects);
}

static void write_constants(JsonLine *line, const Constants *constants)
{
    JsonObjects objects = json_objects_begin(line, "constants");
    for (size_t i = 0; i < constants->count; i++) {
        const Constant *constant = &constants->items[i];
        JsonLine item = json_objects_add(&objects);
        json_count(&item, "id", constant->id);
        json_path(&item, "name", constant->name);
        json_string(&item, "type", constant->type.text);
        json_string(&item, "default", constant->initial.text);
        json_string(&item, "frozen_at", constant->frozen_at.text);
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
    if (!explanation->unreadable)
        write_constants(&line, &explanation->constants);
    json_end(&line);
}
