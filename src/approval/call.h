/* A tool call under review, and what one reviewer thinks of it. The structs borrow everything. */
#ifndef SAYSO_APPROVAL_CALL_H
#define SAYSO_APPROVAL_CALL_H

#include <jansson.h>

#include "base/text.h"

typedef enum { RISK_LOW, RISK_MEDIUM, RISK_HIGH, RISK_CRITICAL } risk_level;

typedef enum {
    AUTHORIZATION_UNKNOWN,
    AUTHORIZATION_LOW,
    AUTHORIZATION_MEDIUM,
    AUTHORIZATION_HIGH,
} authorization_level;

/* The levels' names, in order, to initialise a table with. */
#define RISK_NAMES "low", "medium", "high", "critical"
#define AUTHORIZATION_NAMES "unknown", "low", "medium", "high"

/* What an earlier reviewer noticed and left to the later ones. */
typedef struct {
    risk_level risk;
    const char *sentence;
} review_finding;

typedef enum {
    ROLE_OTHER,       /* system prompts and the like, which no model is shown */
    ROLE_USER,        /* only what the person wrote: nothing else can authorize a call */
    ROLE_ASSISTANT,   /* the agent's words */
    ROLE_TOOL_CALL,   /* an earlier call of the agent's, such as `Bash {"command":"ls"}` */
    ROLE_TOOL_RESULT, /* what a tool gave back */
} message_role;

typedef struct {
    message_role role;
    text content;
} conversation_message;

typedef struct {
    conversation_message *items; /* oldest first */
    size_t count, capacity;
    bool lacks_user_text; /* some of the person's words were lost, so no model may allow */
} conversation;

typedef enum { HINT_ABSENT, HINT_FALSE, HINT_TRUE } hint;

/* What an MCP server says about its own tool. */
typedef struct {
    hint read_only, destructive, open_world;
} tool_hints;

typedef struct {
    const char *tool;
    json_t *arguments;                     /* any JSON value; NULL for none */
    const char *cwd, *reason, *session_id; /* each may be NULL */
    conversation conversation;
    tool_hints hints;
    const review_finding *findings;
    size_t finding_count;
} tool_call;

/* After the abstention, from the mildest to the strictest. */
typedef enum { DECISION_ABSTAIN, DECISION_ALLOW, DECISION_ASK, DECISION_DENY } review_decision;

typedef struct {
    review_decision decision;
    risk_level risk;
    authorization_level authorization;
    const char *rationale; /* valid UTF-8 on one line, with no control characters */
    /* NULL, or why the reviewer could not judge: "timeout", "cancelled", "internal", or a reason
     * from sayso_last_reason. Such a denial says nothing about the agent. */
    const char *failure;
    const char *probabilities; /* a decision model's, as a JSON object for the log; or NULL */
} opinion;

#endif
