/* HTTP requests over libcurl, which is set up on first use. Messages name a server by its host
 * alone, because the rest of an address may hold a password or a signature. */
#ifndef SAYSO_BASE_HTTP_H
#define SAYSO_BASE_HTTP_H

#include "base/stop.h"
#include "base/text.h"

/* A server's base address. */
typedef struct {
    const char *origin; /* scheme://host, and the port unless it is the scheme's own */
    const char *host;
    const char *path; /* without a closing slash, so it may be "" */
    bool is_loopback;
    bool may_use_proxy; /* only through a tunnel, in which a proxy cannot read keys or evidence */
} http_address;

/* What is wrong with `url`, to follow its name in a message; or NULL. */
const char *http_address_parse(http_address *out, arena *memory, const char *url);

/* The token without white space around it. NULL if a header cannot carry it. */
const char *http_token(arena *memory, const char *written);

/* Keeps connections open between requests, for any number of threads. */
typedef struct http_pool http_pool;
http_pool *http_pool_new(arena *memory);
void http_pool_close(http_pool *pool);

typedef struct {
    const char *url;
    const char *token;   /* may be NULL; goes only to the scheme, host and port of `url` */
    uint64_t first_byte; /* above 0, asks for the body from there on */
    double stall_ms;     /* the longest silence to put up with */
    const stop_signal *stop;
    const char *const *headers; /* for a POST: more "Name: value" lines, then NULL; may be NULL */

    void *context;
    /* Sees the headers of redirects too. May be NULL. */
    void (*on_header)(void *context, const char *name, const char *value);
    /* Takes the next piece of the last reply. Any result but SAYSO_OK ends the request with it. */
    int (*on_body)(void *context, long code, text piece);
} http_request;

typedef struct {
    long code;        /* the last HTTP status, or 0 */
    bool interrupted; /* the connection failed in a way that another try may cure */
    bool is_html;
    double retry_after_ms; /* what the reply's headers ask for, or 0 */
} http_outcome;

/* Follows redirects, though never away from HTTPS. A whole reply is SAYSO_OK, whatever its code. */
int http_get(http_outcome *outcome, const http_request *request);

/* Sends `json` to a URL that http_address_parse takes, and follows no redirect. */
int http_post(http_outcome *outcome, const http_request *request, text json, http_pool *pool);

#endif
