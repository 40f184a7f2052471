/* tool_model_review ENTRY [prompt | cancelled | late | history | broken-history]
 * Reviews each line of standard input with the model that the JSON5 chain entry names. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "approval/model/reviewer.h"
#include "base/stop.h"
#include "contract/compact.h"

static const char *const risks[] = {RISK_NAMES};

static const char *string_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static tool_call read_call(arena *memory, json_t *request) {
    static const char *const roles[] = {"system", "user", "assistant", "call", "tool"};
    tool_call call = {.tool = string_at(request, "tool"),
                      .arguments = json_object_get(request, "arguments"),
                      .cwd = string_at(request, "cwd"),
                      .reason = string_at(request, "reason")};
    size_t i;
    json_t *each, *found = json_object_get(request, "findings");
    json_array_foreach(json_object_get(request, "conversation"), i, each) {
        message_role role = ROLE_TOOL_RESULT;
        while (role > ROLE_OTHER && !json_string_is(json_object_get(each, "role"), roles[role]))
            role--;
        arena_push(
            memory, &call.conversation,
            (conversation_message){role, compact_entry(memory, json_object_get(each, "content"))});
    }
    review_finding *findings = arena_new(memory, review_finding, json_array_size(found));
    json_array_foreach(found, i, each) {
        findings[call.finding_count++] = (review_finding){RISK_HIGH, json_string_value(each)};
    }
    call.findings = findings;
    return call;
}

static int history(conversation *out, arena *memory, const tool_call *call, void *mode) {
    (void)call;
    arena_push(memory, out, (conversation_message){ROLE_USER, text_of("From the \xff history")});
    return strcmp(mode, "history") == 0 ? SAYSO_OK : SAYSO_FAILED;
}

static json_t *describe(opinion said) {
    static const char *const decisions[] = {"abstain", "allow", "ask", "deny"};
    static const char *const authorizations[] = {AUTHORIZATION_NAMES};
    return json_pack("{ss ss ss ss ss? so?}", "decision", decisions[said.decision], "risk_level",
                     risks[said.risk], "user_authorization", authorizations[said.authorization],
                     "rationale", said.rationale, "failure", said.failure, "probabilities",
                     said.probabilities ? json_loads(said.probabilities, 0, NULL) : NULL);
}

/* With a `reply`, it only parses that. */
static json_t *answer(arena *memory, json_t *request, const model_reviewer *reviewer,
                      const model_context *context, const char *mode) {
    const tool_call call = read_call(memory, request);
    json_t *reply = json_object_get(request, "reply");
    if (reply) {
        opinion said;
        model_verdict_parse(&said, memory, compact_entry(memory, reply), NULL);
        return describe(said);
    }
    if (strcmp(mode, "prompt") != 0)
        return describe(model_review(memory, reviewer, &call, context));
    const model_prompt prompt = model_prompt_build(memory, reviewer, &call);
    return json_pack("{ss ss ss?}", "system", prompt.system.bytes, "user", prompt.user.bytes,
                     "caveat", prompt.caveat);
}

static int run(arena *lasting, model_context *context, const char *written, const char *mode) {
    json5 *entry;
    model_reviewer reviewer;
    TRY(json5_parse(&entry, lasting, "entry", text_of(written)));
    TRY(model_reviewer_read(&reviewer, lasting, entry));
    TRY(sayso_runtime_new(&context->runtime, NULL));
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0;) {
        arena memory = {0};
        json_t *request = json_loads(line, JSON_ALLOW_NUL, NULL);
        json_t *result = answer(&memory, request, &reviewer, context, mode);
        puts(compact_json(&memory, result).bytes);
        json_decref(result);
        json_decref(request);
        arena_free(&memory);
    }
    free(line);
    return SAYSO_OK;
}

int main(int count, char **words) {
    char *mode = count > 2 ? words[2] : "";
    sayso_cancel *cancel;
    if (count < 2 || sayso_cancel_new(&cancel) != SAYSO_OK)
        return SAYSO_INVALID;
    if (strcmp(mode, "cancelled") == 0)
        sayso_cancel_trigger(cancel);
    model_context context = {.cancel = cancel,
                             .deadline_ms = strcmp(mode, "late") == 0 ? monotonic_ms() : 0,
                             .history = strstr(mode, "history") ? history : NULL,
                             .history_context = mode};
    arena lasting = {0};
    int status = run(&lasting, &context, words[1], mode);
    if (status != SAYSO_OK)
        fprintf(stderr, "%s\n", sayso_last_error());
    sayso_runtime_free(context.runtime);
    sayso_cancel_free(cancel);
    arena_free(&lasting);
    return status;
}
