/* The `approval` section of a configuration. Once read, it never changes. */
#ifndef SAYSO_APPROVAL_POLICY_H
#define SAYSO_APPROVAL_POLICY_H

#include "approval/model/reviewer.h"
#include "approval/rules.h"

typedef enum { HINTS_AUTO, HINTS_PROMPT, HINTS_WRITES, HINTS_APPROVE } hint_mode;

typedef struct {
    const char *tool;
    hint_mode mode;
} hint_rule;

typedef enum { MEMBER_EFFECTS, MEMBER_MODEL, MEMBER_CALLBACK } member_kind;

typedef struct {
    member_kind kind;
    model_reviewer model;
    sayso_member callback; /* the program supplies all but the name */
    bool abstains_on_failure;
} chain_member;

typedef struct {
    const json5 *section; /* may be NULL */
    const char *written;  /* as JSON: its version, for session approvals */
    rule_list rules;
    struct {
        hint_rule *items;
        size_t count, capacity;
    } hints;
    struct {
        chain_member *items;
        size_t count, capacity;
    } chain;
    const effects_extension *extension;
    bool has_breaker, remembers_approvals, logs;
    size_t log_entries;
} policy;

/* `document` may be NULL. `*out` borrows from it, and from `memory`. */
int policy_read(policy *out, arena *memory, const json5 *document);

/* Makes the chain `effects`, then that model, with its settings from the chain if it is there. */
void policy_use_model(policy *self, arena *memory, const char *model);

/* Fills in the members of that name, or else appends one. */
void policy_add_callback(policy *self, arena *memory, sayso_member callback);

/* A new object. */
json_t *policy_describe(const policy *self);

#endif
