/* The user's rules, which come before every reviewer. */
#ifndef SAYSO_APPROVAL_RULES_H
#define SAYSO_APPROVAL_RULES_H

#include "approval/call.h"
#include "approval/condition.h"
#include "approval/effects/effects.h"

typedef struct {
    const char *tool, *cwd; /* wildcards; cwd may be NULL */
    struct {
        const condition **items;
        size_t count, capacity;
    } when;
    review_decision decision;
    const char *rationale;
} rule;

typedef struct {
    rule *items;
    size_t count, capacity;
} rule_list;

/* `list` may be NULL. Each rule is checked against its own examples. */
int rules_read(rule_list *out, arena *memory, const json5 *list);

/* Says what the call would do if it had these arguments. */
typedef struct {
    effects_report (*review)(void *context, const json_t *arguments);
    void *context;
} effects_probe;

/* The first of the strictest rules that hold for the call, or NULL. */
const rule *rules_match(const rule_list *rules, arena *memory, const tool_call *call,
                        effects_probe probe);

/* A rule's or a hint mode's `tool`, which must be there. */
int rules_read_tool(const char **out, const json5 *entry);

/* Every host's shell tool also answers to "Bash". */
bool rules_name_tool(const char *wildcard, const char *tool);

#endif
