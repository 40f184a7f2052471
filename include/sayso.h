/* sayso: typed questions about a piece of evidence, answered with probabilities.
 *
 *     const char *request =
 *         "{\"state\": \"My card was charged twice for one order.\","
 *         " \"questions\": {\"team\": {\"type\": \"choice\", \"criteria\": {"
 *         "   \"billing\": \"This is about payments or refunds\","
 *         "   \"technical\": \"This is about bugs or outages\"}}}}";
 *
 *     sayso_runtime *runtime = NULL;
 *     sayso_outcome *outcome = NULL;
 *     const char *team;
 *     if (sayso_runtime_new(&runtime, NULL) == SAYSO_OK &&
 *         sayso_decide(&outcome, runtime, request, strlen(request), NULL) == SAYSO_OK &&
 *         sayso_outcome_choice(&team, outcome, "team") == SAYSO_OK)
 *         printf("Send it to %s.\n", team);
 *     else
 *         fprintf(stderr, "No answer: %s\n", sayso_last_error());
 *     sayso_outcome_free(outcome);
 *     sayso_runtime_free(runtime);
 *
 * Text is UTF-8. Results come back through the leading parameters. The library copies what it
 * keeps, so arguments need only outlive the call. Every `_free` takes NULL. Only sayso_model_pull
 * downloads.
 */
#ifndef SAYSO_H
#define SAYSO_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SAYSO_API __attribute__((visibility("default")))
#define SAYSO_CHECKED SAYSO_API __attribute__((warn_unused_result))

/* ---- Statuses ---- */

/* What every fallible call returns. Anything but SAYSO_OK leaves a message in sayso_last_error. */
enum {
    SAYSO_OK = 0,
    SAYSO_FAILED = 1,      /* an internal or system failure */
    SAYSO_INVALID = 2,     /* the arguments or the request break the contract */
    SAYSO_UNAVAILABLE = 3, /* no answer could be had; this never means "no" */
    SAYSO_CANCELLED = 4,
};

/* The calling thread's latest failure. Valid until that thread's next call. */
SAYSO_API const char *sayso_last_error(void);

/* After SAYSO_UNAVAILABLE, its reason. A provider gives "credentials-unavailable",
 * "authentication", "rate-limited", "transport", "invalid-response" or "unsupported-input". The
 * runtime adds "deadline", "disabled", "not-configured", "retiring", "overloaded" and
 * "circuit-open". */
SAYSO_API const char *sayso_last_reason(void);

/* Such as "0.1.0". */
SAYSO_API const char *sayso_version(void);

/* ---- Runtimes ---- */

/* Holds the configuration, the providers and the loaded models. Any number of threads may use one
 * at once. */
typedef struct sayso_runtime sayso_runtime;

typedef enum { SAYSO_PRECISION_FAST, SAYSO_PRECISION_EXACT } sayso_precision;

/* Takes one line of JSON about a call, on that call's thread. It never holds evidence, questions,
 * answers or keys. */
typedef void sayso_log(void *context, const char *record);

/* In every options struct, `size` is its sizeof, which lets later versions add fields. A zero
 * field means its default, and NULL means all the defaults. */
typedef struct {
    size_t size;
    const char *model;         /* "PROVIDER/MODEL", in place of the configuration's default */
    sayso_precision precision; /* of local models: int8 or f32 */
    int threads;               /* of local models; by default, as many as the process may run */
    const char *config;        /* a JSON5 file, or "" for none; by default, the user's */
    sayso_log *log;
    void *log_context;
} sayso_runtime_options;

/* Cheap, since a model loads on first use. Free `*out` with sayso_runtime_free. */
SAYSO_CHECKED int sayso_runtime_new(sayso_runtime **out, const sayso_runtime_options *options);

/* Reads the configuration and its variables again. A call in flight whose model or provider has
 * changed ends as "retiring". After a failure the old configuration stays. */
SAYSO_CHECKED int sayso_runtime_reload(sayso_runtime *runtime);

/* The settings in effect, as JSON with the secrets masked. Free `*out` with sayso_string_free. */
SAYSO_CHECKED int sayso_runtime_settings(char **out, sayso_runtime *runtime);

/* A JSON array of each provider's state and counts. Free `*out` with sayso_string_free. */
SAYSO_CHECKED int sayso_runtime_statistics(char **out, sayso_runtime *runtime);

/* No call on it may still be running. Its outcomes stay valid. */
SAYSO_API void sayso_runtime_free(sayso_runtime *runtime);

/* ---- Cancellation ---- */

/* Once triggered, it ends every call that was or will be given it, with SAYSO_CANCELLED. */
typedef struct sayso_cancel sayso_cancel;

SAYSO_CHECKED int sayso_cancel_new(sayso_cancel **out);

/* Safe from any thread, and from a signal handler. */
SAYSO_API void sayso_cancel_trigger(sayso_cancel *cancel);

/* Only after the calls that were given it have returned. */
SAYSO_API void sayso_cancel_free(sayso_cancel *cancel);

/* ---- Decisions ---- */

/* The most JSON text in one request, white space and escapes included. */
#define SAYSO_MAX_REQUEST_BYTES ((size_t)16 * 1024 * 1024)

/* Told how a download is going; `done == total` comes last. */
typedef void sayso_progress(void *context, const char *file, uint64_t done, uint64_t total);

typedef struct {
    size_t size;
    const char *model;          /* in place of the agent's or the default */
    const char *purpose;        /* why you ask, in 1 to 128 characters */
    const char *rubric_version; /* 1 to 128 characters, echoed in the outcome's provenance */
    double timeout_ms;          /* for sayso_decide; 30,000 is the default and the cap */
    const sayso_cancel *cancel;
    sayso_progress *progress; /* for sayso_model_pull, on the calling thread */
    void *progress_context;
    const char *agent; /* whose model to ask; one that is not configured has the default */
} sayso_call_options;

/* Answers, or the reason why there are none. It never changes, so threads may share it, and it
 * owns every string that it gives out. */
typedef struct sayso_outcome sayso_outcome;

/* Answers `request`, which is `length` bytes of JSON: {"state": ..., "questions": {...}}.
 * SAYSO_OK and SAYSO_UNAVAILABLE set `*out`, to be freed with sayso_outcome_free. Any other status
 * sets it to NULL. */
SAYSO_CHECKED int sayso_decide(sayso_outcome **out, sayso_runtime *runtime, const char *request,
                               size_t length, const sayso_call_options *options);

/* {"status":"ok","result":{"model","answers","usage"},"provenance":{...}}, or
 * {"status":"unavailable","reason","guidance"}, on one line. */
SAYSO_API const char *sayso_outcome_json(const sayso_outcome *outcome);

/* The request that was answered, as compact JSON. NULL if there are no answers. */
SAYSO_API const char *sayso_outcome_request(const sayso_outcome *outcome);

/* Why there are no answers (see sayso_last_reason). NULL if there are. */
SAYSO_API const char *sayso_outcome_reason(const sayso_outcome *outcome);

/* A model reference to give to sayso_model_pull before asking again, or NULL if no pull would help.
 * It may be one part of the model, so repeat until there is none. */
SAYSO_API const char *sayso_outcome_pull(const sayso_outcome *outcome);

/* The answer to the question `id`. These return SAYSO_UNAVAILABLE for an outcome without answers,
 * and SAYSO_INVALID for an unknown id or a question of another type. `*out` is then NULL or NaN. */
SAYSO_CHECKED int sayso_outcome_choice(const char **out, const sayso_outcome *outcome,
                                       const char *id);
/* From 0 (the first level) to the last level's position, with fractions. */
SAYSO_CHECKED int sayso_outcome_score(double *out, const sayso_outcome *outcome, const char *id);
SAYSO_CHECKED int sayso_outcome_probability_true(double *out, const sayso_outcome *outcome,
                                                 const char *id);
/* Of one option: a choice's label, a score's "0", "1", ..., or a boolean's "true" or "false". */
SAYSO_CHECKED int sayso_outcome_probability(double *out, const sayso_outcome *outcome,
                                            const char *id, const char *label);

SAYSO_API void sayso_outcome_free(sayso_outcome *outcome);

/* ---- Tool filtering ---- */

/* Whether an agent needs its optional tools for a user's turn, which is `length` bytes of JSON:
 * {"request": TEXT, "conversation": [...]}. `*needed` is 0 only for a turn that is plainly just
 * conversation, and 1 after any doubt or failure. The time limit is 500 ms by default.
 * Unless `details` is NULL, SAYSO_OK and SAYSO_UNAVAILABLE set it to {"needsTools", "status",
 * "reason"}, to be freed with sayso_string_free. Any other status sets it to NULL. */
SAYSO_API int sayso_needs_tools(int *needed, char **details, sayso_runtime *runtime,
                                const char *turn, size_t length, const sayso_call_options *options);

/* ---- Models ---- */

/* A JSON array of {"reference", "provider", "id", "name", "capabilities", "ready", "default"}, with
 * "downloadBytes" for a local model, and "reason" and "guidance" where a provider is not set up.
 * It contacts no server. Free `*out` with sayso_string_free. */
SAYSO_CHECKED int sayso_model_list(char **out, sayso_runtime *runtime);

/* The reference of the model that `options` select, which the calls below act on. With none, it is
 * SAYSO_UNAVAILABLE. Free `*out` with sayso_string_free. */
SAYSO_CHECKED int sayso_model_selected(char **out, sayso_runtime *runtime,
                                       const sayso_call_options *options);

/* Downloads what the model lacks, replaces what is damaged, and loads it. It has no time limit.
 * For a model with no files here, it only checks that the provider is set up. */
SAYSO_CHECKED int sayso_model_pull(sayso_runtime *runtime, const sayso_call_options *options);

/* Checks every byte of the model's files against their pinned hashes. It has no time limit. */
SAYSO_CHECKED int sayso_model_verify(sayso_runtime *runtime, const sayso_call_options *options);

/* Asks an easy question of each type, twice: first with 120 s to load the model, and then warm.
 * It sets `*out` as sayso_decide does. A plainly wrong answer is "invalid-response". */
SAYSO_CHECKED int sayso_model_probe(sayso_outcome **out, double *warmup_ms, double *inference_ms,
                                    sayso_runtime *runtime, const sayso_call_options *options);

SAYSO_API void sayso_string_free(char *string);

/* ---- Your own provider ---- */

/* One request for a provider to answer. It lasts until `evaluate` returns. */
typedef struct {
    const char *model;   /* the reference without its provider; it need not be a declared one */
    const char *agent;   /* or NULL */
    const char *request; /* compact JSON that has passed the contract, followed by a NUL */
    size_t length;
    double timeout_ms;
} sayso_task;

typedef struct {
    size_t size;
    const char *id;     /* PROVIDER in a model reference */
    const char *models; /* a JSON array of {"id", "name", "capabilities"}, or NULL */
    void *context;
    /* Returns what one of the three sayso_task calls returned. Several threads may be in it. */
    int (*evaluate)(void *context, sayso_task *task);
    /* Nonzero if it has its credentials, without any I/O. May be NULL. */
    int (*is_ready)(void *context);
} sayso_provider;

/* Adds a provider for the runtime's life, under the same limits and checks as the built-in ones.
 * Its id must be free. */
SAYSO_CHECKED int sayso_register_provider(sayso_runtime *runtime, const sayso_provider *own);

/* SAYSO_OK while the task is admissible: not cancelled, not past its time, and not retired by a
 * reload. Call it just before evidence leaves, and now and then during long work. */
SAYSO_CHECKED int sayso_task_check(sayso_task *task);

/* Gives the result, `length` bytes of JSON: {"model": ..., "answers": {...}, "usage": {...}}. */
SAYSO_CHECKED int sayso_task_answer(sayso_task *task, const char *result, size_t length);

/* Gives a provider's reason for no answer (see sayso_last_reason). `guidance` may be NULL. A
 * `retry_after_ms` above 0 holds calls back for that long, within 10 to 60 s. */
SAYSO_CHECKED int sayso_task_fail(sayso_task *task, const char *reason, const char *guidance,
                                  double retry_after_ms);

/* ---- Reviews of tool calls ----
 *
 *     const char *call = "{\"tool\": \"Bash\", \"arguments\": {\"command\": \"git push -f\"}}";
 *     sayso_reviewer *reviewer = NULL;
 *     sayso_decision decision;
 *     char *verdict = NULL;
 *     if (sayso_reviewer_new(&reviewer, runtime, NULL) == SAYSO_OK &&
 *         sayso_review(&decision, &verdict, reviewer, call, strlen(call), NULL) == SAYSO_OK)
 *         printf("%s: %s\n", decision == SAYSO_ALLOW ? "Run it" : "Hold it", verdict);
 *     sayso_string_free(verdict);
 *     sayso_reviewer_free(reviewer);
 *
 * A call is JSON: {"tool", "arguments"}, and perhaps "cwd", "conversation", "reason", "hints",
 * "sessionId" and "turnId". Free every string from here on with sayso_string_free. */

/* Holds the `approval` section of a runtime's configuration, as it was when the reviewer was made,
 * and what it remembers of sessions. Any number of threads may use one at once. */
typedef struct sayso_reviewer sayso_reviewer;

typedef enum { SAYSO_DENY, SAYSO_ASK, SAYSO_ALLOW } sayso_decision;

/* Where a callback puts its answer. It lasts until the callback returns. */
typedef struct sayso_reply sayso_reply;

/* Gets the call as JSON, on the reviewing thread. Any status but SAYSO_OK is a failure. */
typedef int sayso_callback(void *context, const char *call, sayso_reply *reply);

/* Gives the answer, `length` bytes of JSON. */
SAYSO_CHECKED int sayso_reply_set(sayso_reply *reply, const char *json, size_t length);

/* A member of the chain, such as a prompt for a person. Its call also has the "findings" so far. It
 * answers {"decision": "allow", "ask" or "deny", "rationale"}, or abstains by giving no answer.
 * With "remember": true, an allow holds for the rest of the session. */
typedef struct {
    const char *name; /* its place is {callback: NAME} in the chain, or else after the chain */
    sayso_callback *review;
    void *context;
} sayso_member;

typedef struct {
    size_t size;
    const char *model; /* the chain becomes `effects`, then this model */
    /* Turns the user's log on, and names you there. Sessions then outlast the process. */
    const char *log_as;
    const sayso_member *members;
    size_t member_count;
    /* Answers [{"role", "content"}, ...] when a model needs a conversation that the call lacks. */
    sayso_callback *history;
    void *history_context;
} sayso_reviewer_options;

/* A mistake in the `approval` section is SAYSO_INVALID. The runtime must outlive `*out`. */
SAYSO_CHECKED int sayso_reviewer_new(sayso_reviewer **out, sayso_runtime *runtime,
                                     const sayso_reviewer_options *options);

/* The section in effect, as JSON. */
SAYSO_CHECKED int sayso_reviewer_settings(char **out, const sayso_reviewer *reviewer);

SAYSO_API void sayso_reviewer_free(sayso_reviewer *reviewer);

/* Sets `*verdict` to {"decision", "by", "risk_level", "user_authorization", "rationale"}. A
 * member's failure is a verdict too, with "failure". After any other status than SAYSO_OK,
 * `*verdict` is NULL and `*decision` is SAYSO_DENY. Of the options it takes `cancel`, and
 * `timeout_ms`, which here has no default and no cap. */
SAYSO_CHECKED int sayso_review(sayso_decision *decision, char **verdict, sayso_reviewer *reviewer,
                               const char *call, size_t length, const sayso_call_options *options);

/* A person has approved this very call, in this folder, for the rest of its "sessionId". */
SAYSO_CHECKED int sayso_review_approve(sayso_reviewer *reviewer, const char *call, size_t length);

/* The newest `limit` verdicts in the user's log, as a JSON array, oldest first. */
SAYSO_CHECKED int sayso_review_log(char **out, size_t limit);

/* [{"times", "rule"}]: rules that would allow the calls that the person keeps letting run. */
SAYSO_CHECKED int sayso_review_suggestions(char **out);

/* For calling a chat model yourself: the default instructions, which are not to be freed, ... */
SAYSO_API const char *sayso_review_instructions(void);

/* ... {"system", "user"} for a call, where `instructions` may be NULL for the default ones, ... */
SAYSO_CHECKED int sayso_review_messages(char **out, const char *call, size_t length,
                                        const char *instructions);

/* ... and the verdict in the model's reply to them. A call that the messages had to shorten is
 * never allowed. A bad reply is SAYSO_UNAVAILABLE. */
SAYSO_CHECKED int sayso_review_parse(sayso_decision *decision, char **verdict, const char *call,
                                     size_t length, const char *reply, size_t reply_length);

/* ---- Hooks ---- */

typedef struct {
    size_t size;
    const char *host;    /* "claude", "codex", "gemini" or "cursor" */
    const char *config;  /* as for a runtime */
    const char *program; /* for installing: the absolute path of the sayso program */
    double timeout_ms;   /* for a review */
    int dry_run;         /* log the verdict, and raise no objection */
} sayso_hook_options;

/* What to print for the host, given what it wrote to the hook. Bad input and a broken configuration
 * get a reply too, which holds the call back. */
SAYSO_CHECKED int sayso_hook_answer(char **reply, const sayso_hook_options *options,
                                    const char *input, size_t length);

/* The reply that holds a call back, for when sayso_hook_answer does not return. */
SAYSO_CHECKED int sayso_hook_refuse(char **reply, const sayso_hook_options *options,
                                    const char *reason);

/* These change the user's settings of the host, and give that file's path. */
SAYSO_CHECKED int sayso_hook_install(char **path, const sayso_hook_options *options);
SAYSO_CHECKED int sayso_hook_uninstall(char **path, const sayso_hook_options *options);

#ifdef __cplusplus
}
#endif

#endif
