/* The member of a chain that asks a model whether a call may run (docs/model-reviewer.md).
 *
 *     model_reviewer reviewer;
 *     TRY(model_reviewer_read(&reviewer, &memory, entry));
 *     opinion said = model_review(&memory, &reviewer, &call, &(model_context){.runtime = runtime});
 */
#ifndef SAYSO_APPROVAL_MODEL_REVIEWER_H
#define SAYSO_APPROVAL_MODEL_REVIEWER_H

#include "approval/call.h"
#include "config/json5.h"

/* In estimated tokens. */
typedef struct {
    size_t transcript, message, arguments, reason;
} token_budgets;

typedef enum { MAY_ALLOW_UNLESS_LOCAL, MAY_ALLOW_NEVER, MAY_ALLOW_ALWAYS } allow_right;

/* One entry of `approval.chain`. It has nothing to free, and threads may share it. */
typedef struct {
    const char *model;
    const char *instructions; /* in place of the default ones, or NULL */
    const char *policy;       /* the operator's additions to them, or NULL */
    const json5 *options;     /* fields for a chat request, or NULL */
    size_t timeout_ms;
    token_budgets budgets;
    allow_right may_allow;
    bool abstains_on_failure, shows_tool_results, asks_typed_questions;
} model_reviewer;

/* The defaults, with no model. */
extern const model_reviewer model_reviewer_defaults;

/* From an object with a `model` key. `*out` borrows from `entry` and from `memory`. A mistake or an
 * unknown key is SAYSO_INVALID, with its line and key. */
int model_reviewer_read(model_reviewer *out, arena *memory, const json5 *entry);

/* Fetches the conversation, into `memory`. After any status but SAYSO_OK the review goes on, but
 * cannot allow. */
typedef int model_history(conversation *out, arena *memory, const tool_call *call, void *context);

typedef struct {
    sayso_runtime *runtime;
    const sayso_cancel *cancel; /* may be NULL */
    double deadline_ms;         /* on monotonic_ms, if it may precede the reviewer's own; or 0 */
    model_history *history;     /* asked if the call has no conversation; may be NULL */
    void *history_context;
} model_context;

/* Cannot fail: a failure is a denial or an abstention, with `failure` set and the cause as its
 * rationale. The opinion lives in `memory`. */
opinion model_review(arena *memory, const model_reviewer *reviewer, const tool_call *call,
                     const model_context *context);

/* ---- The parts, for those who call a model themselves ---- */

/* Without the reply format, which every prompt gets. */
extern const char model_default_instructions[];

typedef struct {
    text system, user;  /* each is followed by a NUL */
    const char *caveat; /* NULL, or a sentence on why no reply to this prompt may allow the call */
    bool has_user_text; /* without any, nothing can have authorized the call */
} model_prompt;

model_prompt model_prompt_build(arena *memory, const model_reviewer *reviewer,
                                const tool_call *call);

/* Reads a chat model's reply. The decision is the stricter of the model's own and what its ratings
 * give. With the `prompt` that was answered, which may be NULL, an allow that the prompt cannot
 * support becomes ask. A bad reply is SAYSO_UNAVAILABLE (invalid-response), and sets a denial. */
int model_verdict_parse(opinion *out, arena *memory, text reply, const model_prompt *prompt);

#endif
