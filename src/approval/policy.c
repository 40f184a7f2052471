#include "approval/policy.h"

#include <string.h>

#include "config/fields.h"
#include "contract/compact.h"

enum { USUAL_LOG_ENTRIES = 10000, MOST_LOG_ENTRIES = 1000000 };

static int read_hints(policy *self, arena *memory) {
    static const char *const keys[] = {"tool", "mode", NULL}, *const modes[] = {"auto", "prompt",
                                                                                "writes", "approve",
                                                                                NULL};
    const json5 *list;
    TRY(field_get(&list, self->section, "hints", JSON5_ARRAY));
    for (size_t i = 0; list && i < list->children.count; i++) {
        const json5 *entry = list->children.items[i];
        const char *tool;
        size_t mode = HINTS_AUTO;
        TRY(field_only(entry, keys));
        TRY(rules_read_tool(&tool, entry));
        TRY(field_choice(&mode, entry, "mode", modes));
        arena_push(memory, &self->hints, (hint_rule){tool, (hint_mode)mode});
    }
    return SAYSO_OK;
}

static int read_member(chain_member *out, arena *memory, const json5 *entry) {
    static const char *const callback_keys[] = {"callback", "abstainOnFailure", NULL};
    if (entry->kind == JSON5_STRING && text_equal(entry->string, text_of("effects")))
        return SAYSO_OK;
    if (entry->kind != JSON5_OBJECT)
        return field_invalid(entry, "must be \"effects\", {model: REF} or {callback: NAME}");
    const json5 *name;
    TRY(field_get(&name, entry, "callback", JSON5_STRING));
    out->kind = name ? MEMBER_CALLBACK : MEMBER_MODEL;
    if (!name)
        return model_reviewer_read(&out->model, memory, entry);
    out->callback.name = name->string.bytes;
    TRY(field_only(entry, callback_keys));
    return field_switch(&out->abstains_on_failure, entry, "abstainOnFailure");
}

static int read_chain(policy *self, arena *memory) {
    const json5 *list;
    TRY(field_get(&list, self->section, "chain", JSON5_ARRAY));
    if (!list)
        arena_push(memory, &self->chain, (chain_member){.kind = MEMBER_EFFECTS});
    for (size_t i = 0; list && i < list->children.count; i++) {
        chain_member next = {.kind = MEMBER_EFFECTS};
        TRY(read_member(&next, memory, list->children.items[i]));
        arena_push(memory, &self->chain, next);
    }
    return SAYSO_OK;
}

/* The deepest value whose key the message names. */
static const json5 *named_in(const char *message, arena *memory, const json5 *value) {
    const json5 *deepest = value;
    for (size_t i = 0; i < value->children.count; i++)
        if (strstr(message, json5_path(memory, value->children.items[i])))
            deepest = named_in(message, memory, value->children.items[i]);
    return deepest;
}

static int read_extension(policy *self, arena *memory) {
    const json5 *field;
    TRY(field_get(&field, self->section, "effects", JSON5_OBJECT));
    if (!field)
        return SAYSO_OK;
    json_t *value = json5_to_json(field);
    int status = effects_extension_parse(&self->extension, memory, value, "approval.effects");
    json_decref(value);
    if (status == SAYSO_OK)
        return SAYSO_OK;
    field = named_in(sayso_last_error(), memory, field);
    return error_invalid("%s, line %zu: %s", field->file, field->line, sayso_last_error());
}

static int read_log(policy *self) {
    static const char *const keys[] = {"enabled", "maxEntries", NULL};
    const json5 *log;
    TRY(field_find(&log, self->section, "log"));
    TRY(field_only(log, keys));
    TRY(field_switch(&self->logs, log, "enabled"));
    return field_count(&self->log_entries, log, "maxEntries", MOST_LOG_ENTRIES);
}

static json_t *written_section(const policy *self) {
    return self->section ? json5_to_json(self->section) : json_object();
}

int policy_read(policy *out, arena *memory, const json5 *document) {
    static const char *const keys[] = {
        "rules", "hints", "chain", "effects", "breaker", "rememberApprovals", "log", NULL};
    *out = (policy){.has_breaker = true, .logs = true, .log_entries = USUAL_LOG_ENTRIES};
    const json5 *rules, *plural = json5_member(document, text_of("approvals"));
    /* OpenClaw has a section of that name, with other keys. */
    if (json5_member(plural, text_of("rules")) || json5_member(plural, text_of("chain")))
        return field_invalid(plural, "is not a setting. Write it as approval");
    TRY(field_find(&out->section, document, "approval"));
    TRY(field_only(out->section, keys));
    TRY(field_get(&rules, out->section, "rules", JSON5_ARRAY));
    TRY(rules_read(&out->rules, memory, rules));
    TRY(read_hints(out, memory));
    TRY(read_chain(out, memory));
    TRY(read_extension(out, memory));
    TRY(field_switch(&out->has_breaker, out->section, "breaker"));
    TRY(field_switch(&out->remembers_approvals, out->section, "rememberApprovals"));
    TRY(read_log(out));
    json_t *written = written_section(out);
    out->written = compact_json(memory, written).bytes;
    json_decref(written);
    return SAYSO_OK;
}

void policy_use_model(policy *self, arena *memory, const char *model) {
    chain_member chosen = {.kind = MEMBER_MODEL, .model = model_reviewer_defaults};
    chosen.model.model = model;
    for (size_t i = 0; i < self->chain.count; i++) {
        const chain_member *each = &self->chain.items[i];
        if (each->kind == MEMBER_MODEL && strcmp(each->model.model, model) == 0)
            chosen = *each;
    }
    self->chain.count = 0;
    arena_push(memory, &self->chain, (chain_member){.kind = MEMBER_EFFECTS});
    arena_push(memory, &self->chain, chosen);
}

void policy_add_callback(policy *self, arena *memory, sayso_member callback) {
    callback.name = text_copy(memory, text_of(callback.name));
    bool is_placed = false;
    for (size_t i = 0; i < self->chain.count; i++) {
        chain_member *each = &self->chain.items[i];
        if (each->kind == MEMBER_CALLBACK && strcmp(each->callback.name, callback.name) == 0) {
            each->callback = callback;
            is_placed = true;
        }
    }
    if (!is_placed)
        arena_push(memory, &self->chain,
                   (chain_member){.kind = MEMBER_CALLBACK, .callback = callback});
}

json_t *policy_describe(const policy *self) {
    json_t *shown = json_pack("{s[] s[s]}", "rules", "chain", "effects");
    json_object_update_new(shown, written_section(self));
    json_object_update_new(shown, json_pack("{sb sb s{sb sI}}", "breaker", self->has_breaker,
                                            "rememberApprovals", self->remembers_approvals, "log",
                                            "enabled", self->logs, "maxEntries",
                                            (json_int_t)self->log_entries));
    return shown;
}
