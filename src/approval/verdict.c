#include "approval/verdict.h"

#include <string.h>

#include "contract/compact.h"

json_t *verdict_json(const review_verdict *self) {
    static const char *const decisions[] = {"ask", "allow", "ask", "deny"},
                             *const sources[] = {"default", "rule",     "session", "effects",
                                                 "model",   "callback", "breaker"},
                             *const risks[] = {RISK_NAMES},
                             *const authorizations[] = {AUTHORIZATION_NAMES};
    const opinion *said = &self->said;
    return json_pack("{ss ss ss ss ss ss* ss* so* ss* ss*}", "decision", decisions[said->decision],
                     "by", sources[self->by], "risk_level", risks[said->risk], "user_authorization",
                     authorizations[said->authorization], "rationale", said->rationale, "failure",
                     said->failure, "reviewer", self->reviewer, "probabilities",
                     said->probabilities ? json_loads(said->probabilities, 0, NULL) : NULL, "pull",
                     self->pull, "warning", self->warning);
}

int verdict_give(sayso_decision *decision, char **json, const review_verdict *self) {
    static const sayso_decision decisions[] = {SAYSO_ASK, SAYSO_ALLOW, SAYSO_ASK, SAYSO_DENY};
    TRY(json_give(json, verdict_json(self)));
    *decision = decisions[self->said.decision];
    return SAYSO_OK;
}

int string_give(char **out, const char *string) {
    *out = strdup(string);
    return *out ? SAYSO_OK : error_failed("Out of memory.");
}

int json_give(char **out, json_t *value) {
    if (!value)
        return error_failed("Cannot write the result as JSON: some text is not UTF-8.");
    arena memory = {0};
    int status = string_give(out, compact_json(&memory, value).bytes);
    arena_free(&memory);
    json_decref(value);
    return status;
}
