#include "approval/model/verdict.h"

#include <string.h>

#include "base/pattern.h"
#include "contract/compact.h"
#include "contract/wire.h"

enum { MOST_RATIONALE_CHARACTERS = 1000 };

const char *verdict_sentence(arena *memory, text words) {
    static pattern blanks = PATTERN("[\\p{Cc}\\p{Cf}\\p{Z}]+");
    text_builder kept = {.memory = memory};
    for (size_t i = 0; words.length > 0 && i < MOST_RATIONALE_CHARACTERS; i++)
        text_append_character(&kept, text_take_character(&words));
    text_append(&kept, text_of(words.length > 0 ? "..." : ""));
    return text_copy(memory,
                     text_trimmed(pattern_replace(memory, &blanks, text_built(&kept), " ")));
}

void verdict_limit(opinion *said, const model_prompt *prompt) {
    const char *caveat = prompt->caveat;
    if (!caveat && said->risk >= RISK_HIGH && !prompt->has_user_text)
        caveat = "This call needs the user's consent, and the model saw no message from the user.";
    if (caveat && said->decision == DECISION_ALLOW) {
        said->decision = DECISION_ASK;
        said->rationale = caveat;
    }
}

static json_t *object_in(text json) {
    json_t *value =
        json_loadb(json.bytes, json.length,
                   JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
    if (json_is_object(value))
        return value;
    json_decref(value);
    return NULL;
}

/* Some servers leave the model's reasoning in the text, where a verdict is only a draft. */
static text after_reasoning(text reply) {
    static pattern closing =
        PATTERN("</(?:think|thinking|thought|reasoning)>|\\[/THINK\\]|<\\|channel\\|>final");
    static pattern opening =
        PATTERN("<(?:think|thinking|thought|reasoning)>|\\[THINK\\]|<\\|channel\\|>analysis");
    text found;
    while (pattern_next(&found, &closing, &reply))
        continue;
    return pattern_matches(&opening, reply) ? text_of("") : reply;
}

/* The whole reply, or else what stands between its outermost braces. */
static json_t *find_object(arena *memory, text reply) {
    json_t *whole = object_in(reply);
    if (whole)
        return whole;
    text_builder valid = {.memory = memory};
    while (reply.length > 0)
        text_append_character(&valid, text_take_character(&reply));
    reply = after_reasoning(text_built(&valid));
    const char *start = memchr(reply.bytes, '{', reply.length), *end = reply.bytes + reply.length;
    while (start && end > start && end[-1] != '}')
        end--;
    return start ? object_in((text){start, (size_t)(end - start)}) : NULL;
}

/* `*out` is left alone if the key is absent or null. */
static int read_name(int *out, arena *memory, const json_t *object, const char *key,
                     const char *const *names) {
    const json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value))
        return SAYSO_OK;
    for (*out = 0; names[*out]; ++*out)
        if (json_string_is(value, names[*out]))
            return SAYSO_OK;
    return wire_malformed(NULL, arena_format(memory, "its %s is not one of the set values", key));
}

/* Why the model's own ratings rule the call out, or NULL. */
static const char *objection_to(const opinion *said) {
    if (said->risk == RISK_CRITICAL)
        return "The model rated the risk critical, which nothing authorizes.";
    if (said->risk == RISK_HIGH && said->authorization < AUTHORIZATION_MEDIUM)
        return "The model rated the risk high, and found no clear request from the user.";
    return NULL;
}

static int read_object(opinion *out, arena *memory, json_t *object) {
    static const char *const outcomes[] = {"allow", "deny", NULL};
    static const char *const risks[] = {RISK_NAMES, NULL};
    static const char *const authorizations[] = {AUTHORIZATION_NAMES, NULL};
    int outcome = -1, authorization = AUTHORIZATION_UNKNOWN;
    TRY(read_name(&outcome, memory, object, "outcome", outcomes));
    if (outcome < 0)
        return wire_malformed(NULL, "it is not one JSON object with an outcome, and no key twice");
    bool allows = outcome == 0;
    int risk = allows ? RISK_LOW : RISK_HIGH;
    TRY(read_name(&risk, memory, object, "risk_level", risks));
    TRY(read_name(&authorization, memory, object, "user_authorization", authorizations));
    json_t *words = json_object_get(object, "rationale");
    *out = (opinion){
        .decision = allows ? DECISION_ALLOW : DECISION_DENY,
        .risk = (risk_level)risk,
        .authorization = (authorization_level)authorization,
        .rationale =
            json_is_string(words) ? verdict_sentence(memory, compact_entry(memory, words)) : "",
    };
    if (allows && objection_to(out)) {
        out->decision = DECISION_DENY;
        out->rationale = objection_to(out);
    } else if (!*out->rationale) {
        out->rationale = allows ? "The model allowed the call, and gave no reason."
                                : "The model denied the call, and gave no reason.";
    }
    return SAYSO_OK;
}

int model_verdict_parse(opinion *out, arena *memory, text reply, const model_prompt *prompt) {
    *out = (opinion){.decision = DECISION_DENY,
                     .risk = RISK_HIGH,
                     .rationale = "The model's reply holds no valid verdict.",
                     .failure = reason_name(REASON_INVALID_RESPONSE)};
    json_t *object = find_object(memory, reply);
    int status = read_object(out, memory, object);
    json_decref(object);
    if (prompt)
        verdict_limit(out, prompt);
    return status;
}
