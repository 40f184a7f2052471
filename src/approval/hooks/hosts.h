/* The agents that run hooks: their events, their replies and their settings. */
#ifndef SAYSO_APPROVAL_HOOKS_HOSTS_H
#define SAYSO_APPROVAL_HOOKS_HOSTS_H

#include <stdbool.h>

#include "approval/hooks/transcript.h"

typedef enum {
    STANCE_NONE, /* the host's own permission flow decides */
    STANCE_ALLOW,
    STANCE_ASK,
    STANCE_DENY,
} hook_stance;

typedef struct {
    hook_stance stance;
    const char *reason;
    bool ends_turn;
} hook_answer;

typedef enum { CARRIES_TOOL, CARRIES_COMMAND, CARRIES_MCP, CARRIES_FILE } event_payload;

typedef struct {
    const char *name;
    /* A new object, or NULL for silence. An event without it comes after the tool has run. */
    json_t *(*reply)(hook_answer answer);
    const char *matcher; /* may be NULL */
    event_payload payload;
    bool drops_ask;
    bool is_installed;
} hook_event;

typedef struct {
    const char *name;
    const hook_event *events; /* the main one first, and one without a name last */
    const char *silence;
    const char *session_key, *turn_key;
    const transcript_format *transcript;

    const char *variable, *moved_file; /* which folder, and where below it, if not at home */
    const char *usual_file;
    bool takes_comments;
    bool lists_handlers; /* an event's list holds handlers, and not groups of them */
    int units_a_second;  /* of a handler's timeout */
    /* JSON objects, or NULL: what the file needs, and what makes a dead handler block the call. */
    const char *file_members, *fail_closed;
} hook_host;

int host_find(const hook_host **out, const char *name);

/* NULL for a NULL or unknown name. */
const hook_event *host_event(const hook_host *host, const char *name);

#endif
