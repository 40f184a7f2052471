/* A tool call, from the JSON that callers write. */
#ifndef SAYSO_APPROVAL_REQUEST_H
#define SAYSO_APPROVAL_REQUEST_H

#include "approval/call.h"

/* Start one zeroed. */
typedef struct {
    arena memory;
    json_t *document;
    tool_call call; /* its cwd is absolute, and its arguments are never NULL */
    const char *turn_id;
    bool has_hints;
} review_request;

/* Strict JSON of at most SAYSO_MAX_REQUEST_BYTES. `what` names it in messages. */
int request_parse_json(json_t **out, text source, const char *what);

/* Whatever these return, request_free must follow. The first takes `document`. */
int request_read(review_request *out, json_t *document);
int request_parse(review_request *out, const char *bytes, size_t length);
void request_free(review_request *self);

/* From [{role, content}]. */
int request_read_conversation(conversation *out, arena *memory, json_t *messages);

/* Whether the tool runs a command line, under any host's name for that. */
bool tool_is_shell(const char *tool);

/* The member of the arguments that holds a command line, or NULL. */
const char *call_command_key(const tool_call *call);

/* Whether it runs a command in any form, such as a list of words. */
bool call_has_command(const tool_call *call);

#endif
