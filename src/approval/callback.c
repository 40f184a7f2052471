#include "approval/callback.h"

#include "approval/members.h"
#include "base/pattern.h"

struct sayso_reply {
    json_t *value;
    bool is_broken;
};

int sayso_reply_set(sayso_reply *reply, const char *json, size_t length) {
    json_decref(reply->value);
    int status = request_parse_json(&reply->value, (text){json, json ? length : 0}, "reply");
    reply->is_broken = status != SAYSO_OK;
    return status;
}

/* The caller releases `reply->value`, even after a failure. */
static bool ask(sayso_reply *reply, sayso_callback *callback, void *context,
                review_request *request) {
    static const char *const risks[] = {RISK_NAMES};
    const tool_call *call = &request->call;
    json_t *shown = json_copy(request->document), *findings = json_array();
    for (size_t i = 0; i < call->finding_count; i++)
        json_array_append_new(findings,
                              json_pack("{ss ss}", "risk_level", risks[call->findings[i].risk],
                                        "rationale", call->findings[i].sentence));
    json_object_set_new(shown, "findings", findings);
    const char *json = compact_json(&request->memory, shown).bytes;
    json_decref(shown);
    return callback(context, json, reply) == SAYSO_OK && !reply->is_broken;
}

static review_decision decision_in(const json_t *answer) {
    static const char *const names[] = {"abstain", "allow", "ask", "deny"};
    for (review_decision decision = DECISION_ALLOW; decision <= DECISION_DENY; decision++)
        if (member_is(answer, "decision", names[decision]))
            return decision;
    return DECISION_ABSTAIN;
}

static opinion read_answer(const json_t *answer, const char *name, review_request *request) {
    static pattern controls = PATTERN("\\p{Cc}++");
    const char *rationale = member_string(answer, "rationale");
    opinion said = {.decision = decision_in(answer), .risk = RISK_MEDIUM};
    if (request->call.finding_count > 0)
        said.risk = request->call.findings[0].risk;
    said.rationale = rationale && text_trimmed(text_of(rationale)).length > 0
                         ? text_copy(&request->memory, pattern_replace(&request->memory, &controls,
                                                                       text_of(rationale), " "))
                         : arena_format(&request->memory, "Decided by %s.", name);
    return said;
}

static opinion failed(const chain_member *member, arena *memory, const char *kind,
                      const char *problem) {
    return (opinion){
        .decision = member->abstains_on_failure ? DECISION_ABSTAIN : DECISION_DENY,
        .risk = RISK_HIGH,
        .rationale = arena_format(memory, "The callback %s %s.", member->callback.name, problem),
        .failure = kind};
}

opinion callback_review(bool *remember, const chain_member *member, review_request *request) {
    const sayso_member *own = &member->callback;
    if (!own->review)
        return failed(member, &request->memory, "not-configured",
                      "is in approval.chain, but this program has none of that name");
    sayso_reply reply = {0};
    bool is_done = ask(&reply, own->review, own->context, request);
    opinion said = read_answer(reply.value, own->name, request);
    if (!is_done)
        said = failed(member, &request->memory, "internal", "failed");
    else if (reply.value && said.decision == DECISION_ABSTAIN)
        said = failed(member, &request->memory, "invalid-response",
                      "gave no decision of allow, ask or deny");
    *remember = said.decision == DECISION_ALLOW && member_is_true(reply.value, "remember");
    json_decref(reply.value);
    return said;
}

int callback_history(conversation *out, sayso_callback *history, void *context,
                     review_request *request) {
    sayso_reply reply = {0};
    int status = ask(&reply, history, context, request)
                     ? request_read_conversation(out, &request->memory, reply.value)
                     : error_failed("The history callback failed.");
    json_decref(reply.value);
    return status;
}
