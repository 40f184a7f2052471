/* HTTP requests over libcurl, which is set up on first use. Messages name a server by its host
 * alone, because the rest of an address may hold a password or a signature. */
#ifndef SAYSO_BASE_HTTP_H
#define SAYSO_BASE_HTTP_H

#include "base/stop.h"
#include "base/text.h"

typedef struct {
    const char *url;
    const char *token;   /* may be NULL; goes only to the scheme, host and port of `url` */
    uint64_t first_byte; /* above 0, asks for the body from there on */
    double stall_ms;     /* the longest silence to put up with */
    const stop_signal *stop;

    void *context;
    /* Sees the headers of redirects too. May be NULL. */
    void (*on_header)(void *context, const char *name, const char *value);
    /* Takes the next piece of the last reply. Any result but SAYSO_OK ends the request with it. */
    int (*on_body)(void *context, long code, text piece);
} http_request;

typedef struct {
    long code;        /* the last HTTP status, or 0 */
    bool interrupted; /* the connection failed in a way that another try may cure */
} http_outcome;

/* Follows redirects, though never away from HTTPS. A whole reply is SAYSO_OK, whatever its code. */
int http_get(http_outcome *outcome, const http_request *request);

#endif
