/* The order of a review. */
#include <string.h>

#include "approval/callback.h"
#include "approval/log/sessions.h"
#include "approval/reviewer.h"

enum { SHOWN_FINDINGS = 3 };

typedef struct {
    sayso_reviewer *reviewer;
    review_request *request;
    const model_context *context;
    struct {
        review_finding *items;
        size_t count, capacity;
    } findings;
    review_verdict fallback; /* stands if nobody decides */
    const char *warning;
} review;

static review_verdict verdict_of(verdict_source by, review_decision decision, risk_level risk,
                                 const char *rationale) {
    return (review_verdict){.by = by,
                            .said = {.decision = decision, .risk = risk, .rationale = rationale}};
}

static bool decides(review_verdict verdict) {
    return verdict.said.decision != DECISION_ABSTAIN;
}

/* A log that cannot be used costs only what the session would have remembered. */
static void warn_if_failed(review *self, int status) {
    if (status != SAYSO_OK)
        self->warning = text_copy(&self->request->memory, text_of(sayso_last_error()));
}

static effects_report find_effects(void *context, const json_t *arguments) {
    const review *self = context;
    const tool_call *call = &self->request->call;
    const path_list *files = &self->reviewer->held->values.files;
    return effects_review(&self->request->memory,
                          &(effects_call){.tool = call->tool,
                                          .arguments = arguments,
                                          .cwd = call->cwd,
                                          .config_paths = files->items,
                                          .config_count = files->count},
                          self->reviewer->policy.extension);
}

/* The gravest stays first. */
static void add_finding(review *self, review_finding finding) {
    arena_push(&self->request->memory, &self->findings, finding);
    review_finding *items = self->findings.items;
    for (size_t i = self->findings.count - 1; i > 0 && items[i - 1].risk < finding.risk; i--) {
        items[i] = items[i - 1];
        items[i - 1] = finding;
    }
    self->request->call.findings = items;
    self->request->call.finding_count = self->findings.count;
}

static review_verdict apply_rules(review *self) {
    static const risk_level risks[] = {
        [DECISION_ALLOW] = RISK_LOW, [DECISION_ASK] = RISK_MEDIUM, [DECISION_DENY] = RISK_HIGH};
    const rule *found = rules_match(&self->reviewer->policy.rules, &self->request->memory,
                                    &self->request->call, (effects_probe){find_effects, self});
    return found ? verdict_of(BY_RULE, found->decision, risks[found->decision], found->rationale)
                 : (review_verdict){0};
}

static hint_mode find_hint_mode(const review *self) {
    const policy *chosen = &self->reviewer->policy;
    for (size_t i = 0; i < chosen->hints.count; i++)
        if (rules_name_tool(chosen->hints.items[i].tool, self->request->call.tool))
            return chosen->hints.items[i].mode;
    return HINTS_AUTO;
}

/* Hints are a server's claims, so they never clear a command line or what `effects` objects to. */
static review_verdict allow_if_unsuspected(review *self, const char *rationale) {
    const tool_call *call = &self->request->call;
    if (call_has_command(call) || find_effects(self, call->arguments).count > 0)
        return (review_verdict){0};
    return verdict_of(BY_RULE, DECISION_ALLOW, RISK_LOW, rationale);
}

static review_verdict apply_hints(review *self) {
    tool_hints hints = self->request->call.hints;
    hint_mode mode = find_hint_mode(self);
    bool only_reads = hints.read_only == HINT_TRUE && hints.destructive != HINT_TRUE;
    if (mode == HINTS_PROMPT || (mode == HINTS_WRITES && !only_reads))
        return verdict_of(BY_RULE, DECISION_ASK, RISK_MEDIUM,
                          "approval.hints asks about this tool.");
    if (mode == HINTS_APPROVE)
        return allow_if_unsuspected(self, "approval.hints approves this tool.");
    if (only_reads)
        return allow_if_unsuspected(self, "The tool says that it only reads.");
    if (hints.destructive == HINT_FALSE && hints.open_world == HINT_FALSE)
        return allow_if_unsuspected(self,
                                    "The tool says that it destroys nothing, and stays local.");
    if (hints.destructive == HINT_TRUE) {
        review_finding finding = {RISK_HIGH, "The tool says that it may destroy data."};
        add_finding(self, finding);
        self->fallback = verdict_of(BY_RULE, DECISION_ASK, finding.risk, finding.sentence);
    }
    return (review_verdict){0};
}

static review_verdict apply_session(review *self) {
    bool is_approved = false;
    if (self->request->call.session_id)
        warn_if_failed(self,
                       session_is_approved(&is_approved, &self->reviewer->store,
                                           &self->request->call, self->reviewer->policy.written));
    if (!is_approved)
        return (review_verdict){0};
    review_verdict verdict = verdict_of(BY_SESSION, DECISION_ALLOW, RISK_MEDIUM,
                                        "The user approved this very call for the session.");
    verdict.said.authorization = AUTHORIZATION_HIGH;
    return verdict;
}

static review_verdict ask_effects(review *self, const chain_member *member) {
    (void)member;
    effects_report report = find_effects(self, self->request->call.arguments);
    if (report.verdict == EFFECTS_HARMLESS && self->findings.count == 0)
        return verdict_of(BY_EFFECTS, DECISION_ALLOW, RISK_LOW, "All that it does is harmless.");
    if (report.count == 0)
        return (review_verdict){0};
    arena *memory = &self->request->memory;
    const char *rationale = report.findings[0].sentence;
    for (size_t i = 0; i < report.count; i++) {
        add_finding(self, (review_finding){report.findings[i].risk, report.findings[i].sentence});
        if (i > 0 && i < SHOWN_FINDINGS)
            rationale = arena_format(memory, "%s %s", rationale, report.findings[i].sentence);
    }
    if (report.count > SHOWN_FINDINGS)
        rationale =
            arena_format(memory, "%s (And %zu more.)", rationale, report.count - SHOWN_FINDINGS);
    if (report.verdict == EFFECTS_CATASTROPHIC)
        return verdict_of(BY_EFFECTS, DECISION_DENY, RISK_CRITICAL, rationale);
    self->fallback = verdict_of(BY_EFFECTS, DECISION_ASK, report.findings[0].risk, rationale);
    return (review_verdict){0};
}

static review_verdict ask_model(review *self, const chain_member *member) {
    arena *memory = &self->request->memory;
    char *pull = failure_latest()->pull;
    *pull = '\0';
    opinion said = model_review(memory, &member->model, &self->request->call, self->context);
    return (review_verdict){said, BY_MODEL, member->model.model,
                            .pull =
                                said.failure && *pull ? text_copy(memory, text_of(pull)) : NULL};
}

static review_verdict ask_callback(review *self, const chain_member *member) {
    bool remember = false;
    opinion said = callback_review(&remember, member, self->request);
    if (remember && self->request->call.session_id)
        warn_if_failed(self, session_approve(&self->reviewer->store, &self->request->call,
                                             self->reviewer->policy.written));
    return (review_verdict){said, BY_CALLBACK, .reviewer = member->callback.name};
}

static review_verdict ask_chain(review *self) {
    static review_verdict (*const askers[])(review *, const chain_member *) = {
        [MEMBER_EFFECTS] = ask_effects,
        [MEMBER_MODEL] = ask_model,
        [MEMBER_CALLBACK] = ask_callback};
    const policy *chosen = &self->reviewer->policy;
    review_verdict failed = {0};
    for (size_t i = 0; i < chosen->chain.count; i++) {
        const chain_member *member = &chosen->chain.items[i];
        review_verdict verdict = askers[member->kind](self, member);
        if (decides(verdict))
            return verdict;
        if (verdict.said.failure)
            failed = verdict;
    }
    review_verdict verdict =
        failed.said.failure && self->findings.count == 0 ? failed : self->fallback;
    verdict.said.decision = DECISION_ASK;
    verdict.said.failure = failed.said.failure;
    verdict.pull = failed.pull;
    return verdict;
}

/* An outage says nothing about the agent, and an ask is not yet an answer. */
static void apply_breaker(review *self, review_verdict *verdict) {
    const review_request *request = self->request;
    if (!self->reviewer->policy.has_breaker || !request->call.session_id || self->warning ||
        verdict->said.failure || verdict->said.decision == DECISION_ASK)
        return;
    const char *trip = NULL;
    warn_if_failed(self, session_count(&trip, &self->reviewer->store, request->call.session_id,
                                       request->turn_id, verdict->said.decision == DECISION_DENY));
    if (!trip)
        return;
    verdict->by = BY_BREAKER;
    verdict->said.rationale = arena_format(&self->request->memory,
                                           "%s That makes %s: stop, and ask the user how to go on.",
                                           verdict->said.rationale, trip);
}

review_verdict reviewer_judge(sayso_reviewer *reviewer, review_request *request,
                              const model_context *context) {
    review self = {reviewer, request, context,
                   .fallback = verdict_of(BY_DEFAULT, DECISION_ASK, RISK_MEDIUM,
                                          "No rule or reviewer knows what this does.")};
    review_verdict verdict = apply_rules(&self), hinted = apply_hints(&self);
    if (hinted.said.decision > verdict.said.decision)
        verdict = hinted;
    if (!decides(verdict))
        verdict = apply_session(&self);
    if (!decides(verdict)) {
        verdict = ask_chain(&self);
        apply_breaker(&self, &verdict);
    }
    verdict.warning = self.warning;
    return verdict;
}
