/* One model entry of `approval.chain`. */
#include <stddef.h>

#include "approval/model/reviewer.h"
#include "config/fields.h"
#include "contract/reference.h"

enum { MOST_TIMEOUT_MS = 3600000, LEAST_TOKENS = 32, MOST_TOKENS = 200000 };

const model_reviewer model_reviewer_defaults = {
    .timeout_ms = 90000,
    .budgets = {.transcript = 6000, .message = 900, .arguments = 2000, .reason = 512},
};

typedef int setting_reader(void *out, arena *memory, const json5 *field);

static int read_words(void *out, arena *memory, const json5 *field) {
    (void)memory;
    if (text_trimmed(field->string).length == 0)
        return field_invalid(field, "is blank. Fill it in, or take it out");
    *(const char **)out = field->string.bytes;
    return SAYSO_OK;
}

static int read_reference(void *out, arena *memory, const json5 *field) {
    model_reference reference;
    if (reference_parse(&reference, memory, field->string.bytes) != SAYSO_OK)
        return field_invalid(field, "must be PROVIDER/MODEL, such as \"ollama/qwen3:8b\"");
    *(const char **)out = reference.whole;
    return SAYSO_OK;
}

static int read_options(void *out, arena *memory, const json5 *field) {
    static const char *const reserved[] = {"model", "messages", "system", "stream"};
    (void)memory;
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        const json5 *taken = json5_member(field, text_of(reserved[i]));
        if (taken)
            return field_invalid(taken, "is the reviewer's to set. Take it out");
    }
    *(const json5 **)out = field;
    return SAYSO_OK;
}

static int read_timeout(void *out, arena *memory, const json5 *field) {
    (void)memory;
    return field_count(out, field->place.parent, field->place.key.bytes, MOST_TIMEOUT_MS);
}

static int read_budget(void *out, arena *memory, const json5 *field) {
    if (field->number < LEAST_TOKENS)
        return field_invalid(field, arena_format(memory, "must be at least %d", LEAST_TOKENS));
    return field_count(out, field->place.parent, field->place.key.bytes, MOST_TOKENS);
}

static int read_flag(void *out, arena *memory, const json5 *field) {
    (void)memory;
    *(bool *)out = field->boolean;
    return SAYSO_OK;
}

static int read_right(void *out, arena *memory, const json5 *field) {
    (void)memory;
    *(allow_right *)out = field->boolean ? MAY_ALLOW_ALWAYS : MAY_ALLOW_NEVER;
    return SAYSO_OK;
}

#define AT(member) offsetof(model_reviewer, member)

static const struct {
    const char *key;
    json5_kind kind;
    setting_reader *read;
    size_t offset;
} keys[] = {
    {"model", JSON5_STRING, read_reference, AT(model)},
    {"timeoutMs", JSON5_NUMBER, read_timeout, AT(timeout_ms)},
    {"abstainOnFailure", JSON5_BOOLEAN, read_flag, AT(abstains_on_failure)},
    {"mayAllow", JSON5_BOOLEAN, read_right, AT(may_allow)},
    {"instructions", JSON5_STRING, read_words, AT(instructions)},
    {"policy", JSON5_STRING, read_words, AT(policy)},
    {"options", JSON5_OBJECT, read_options, AT(options)},
    {"transcriptTokens", JSON5_NUMBER, read_budget, AT(budgets.transcript)},
    {"messageTokens", JSON5_NUMBER, read_budget, AT(budgets.message)},
    {"argsTokens", JSON5_NUMBER, read_budget, AT(budgets.arguments)},
    {"reasonTokens", JSON5_NUMBER, read_budget, AT(budgets.reason)},
    {"toolResults", JSON5_BOOLEAN, read_flag, AT(shows_tool_results)},
    {"typedQuestions", JSON5_BOOLEAN, read_flag, AT(asks_typed_questions)},
};

static int read_key(model_reviewer *out, arena *memory, const json5 *field) {
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (text_equal(field->place.key, text_of(keys[i].key))) {
            TRY(field_expect(field, keys[i].kind));
            return keys[i].read((char *)out + keys[i].offset, memory, field);
        }
    }
    const char *problem = "is not a setting of a model reviewer. Use one of:";
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        problem = arena_format(memory, "%s%s %s", problem, i ? "," : "", keys[i].key);
    return field_invalid(field, problem);
}

int model_reviewer_read(model_reviewer *out, arena *memory, const json5 *entry) {
    *out = model_reviewer_defaults;
    TRY(field_expect(entry, JSON5_OBJECT));
    for (size_t i = 0; i < entry->children.count; i++)
        TRY(read_key(out, memory, entry->children.items[i]));
    return out->model ? SAYSO_OK
                      : field_invalid(entry, "needs a model, such as {model: \"ollama/qwen3:8b\"}");
}
