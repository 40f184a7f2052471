#include "contract/card.h"

#include <math.h>

#include "contract/batch.h"
#include "contract/compact.h"

static bool is_limit(const json_t *value) {
    double number = json_number_value(value);
    return number >= 1 && number < 0x1p53 && number == floor(number);
}

static bool is_flag(const json_t *value) {
    return json_is_boolean(value);
}

static bool is_scope(const json_t *value) {
    return json_string_is(value, "encoded-question") ||
           json_string_is(value, "state-plus-each-criterion");
}

static bool is_confidence(const json_t *value) {
    return json_string_is(value, "provider-specific") || json_string_is(value, "none");
}

static const struct {
    const char *key;
    bool (*is_valid)(const json_t *value);
} optional_fields[] = {
    {"maxQuestions", is_limit},    {"maxChoiceAlternatives", is_limit},
    {"maxScoreLevels", is_limit},  {"maxInputTokens", is_limit},
    {"inputTokenScope", is_scope}, {"requiresBooleanCriteria", is_flag},
    {"confidence", is_confidence},
};

/* Each type once. NULL if there is none, or one is unknown. */
static json_t *types_new(const json_t *declared) {
    json_t *types = json_array();
    size_t known = 0;
    for (question_type type = 0; type <= QUESTION_BOOLEAN; type++) {
        size_t before = known;
        for (size_t i = 0; i < json_array_size(declared); i++)
            known += json_string_is(json_array_get(declared, i), question_type_name(type));
        if (known > before)
            json_array_append_new(types, json_string(question_type_name(type)));
    }
    if (known > 0 && known == json_array_size(declared))
        return types;
    json_decref(types);
    return NULL;
}

static json_t *capabilities_new(const json_t *declared) {
    json_t *types = types_new(json_object_get(declared, "questionTypes"));
    if (!types)
        return NULL;
    json_t *capabilities = json_pack("{so}", "questionTypes", types);
    for (size_t i = 0; i < COUNT_OF(optional_fields); i++) {
        json_t *value = json_object_get(declared, optional_fields[i].key);
        if (optional_fields[i].is_valid(value))
            json_object_set(capabilities, optional_fields[i].key, value);
    }
    return capabilities;
}

static json_t *trimmed_string(const json_t *value) {
    text string = text_trimmed(text_of(json_is_string(value) ? json_string_value(value) : ""));
    return string.length > 0 ? json_stringn(string.bytes, string.length) : NULL;
}

json_t *card_new(const json_t *declared) {
    json_t *id = trimmed_string(json_object_get(declared, "id"));
    if (!id)
        return NULL;
    return json_pack("{so so* so*}", "id", id, "name",
                     trimmed_string(json_object_get(declared, "name")), "capabilities",
                     capabilities_new(json_object_get(declared, "capabilities")));
}
