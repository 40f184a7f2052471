#include "base/http.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"

enum { MOST_REDIRECTS = 10, POLL_MS = 20 };

#define BLANKS " \t\r\n"

typedef struct {
    const http_request *request;
    arena memory;
    CURL *handle;
    double heard_ms;
    bool secure;
    int body_status;
} exchange;

typedef struct {
    CURLcode code;
    bool interrupted;
    const char *cause;
    const char *remedy;
} fault;

static const char check_network[] = "Check the network and any proxy, and try again.";
static const char check_address[] = "Check the server's address.";
static const char check_certificates[] =
    "If the server or a proxy has a private certificate, point SSL_CERT_FILE at its issuer's.";

static const fault faults[] = {
    {CURLE_OPERATION_TIMEDOUT, true, "the connection stalled", check_network},
    {CURLE_ABORTED_BY_CALLBACK, false, "refused a redirect from HTTPS to HTTP", check_address},
    {CURLE_UNSUPPORTED_PROTOCOL, false, "refused a protocol other than HTTP(S)", check_address},
    {CURLE_TOO_MANY_REDIRECTS, false, "too many redirects", check_address},
    {CURLE_URL_MALFORMAT, false, "the address is malformed", check_address},
    {CURLE_PEER_FAILED_VERIFICATION, false, "its certificate is not trusted", check_certificates},
    {CURLE_SSL_CACERT_BADFILE, false, "cannot read the trusted certificates",
     "Check SSL_CERT_FILE."},
};

static void set_up_libcurl(void) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

static const char *trimmed(arena *memory, const char *string) {
    string += strspn(string, BLANKS);
    size_t length = strlen(string);
    while (length > 0 && strchr(BLANKS, string[length - 1]))
        length--;
    return arena_format(memory, "%.*s", (int)length, string);
}

static bool is_one_word(const char *string) {
    while (*string > ' ' && *string <= '~')
        string++;
    return *string == '\0';
}

/* NULL unless the address is whole. libcurl would take one without a scheme for plain HTTP. */
static const char *host_of(arena *memory, const char *url) {
    CURLU *parts = curl_url();
    char *host = NULL;
    if (curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK)
        curl_url_get(parts, CURLUPART_HOST, &host, 0);
    const char *copy = host ? arena_format(memory, "%s", host) : NULL;
    curl_free(host);
    curl_url_cleanup(parts);
    return copy;
}

static const char *current_url(const exchange *call) {
    const char *url = "";
    curl_easy_getinfo(call->handle, CURLINFO_EFFECTIVE_URL, &url);
    return url;
}

/* Runs before each request of a chain, which may turn to HTTPS half-way. */
static int refuse_downgrade(void *context, char *peer, char *local, int peer_port, int local_port) {
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    exchange *call = context;
    bool was_secure = call->secure;
    call->secure = strncasecmp(current_url(call), "https:", strlen("https:")) == 0;
    return was_secure && !call->secure ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

static size_t take_header(char *bytes, size_t size, size_t count, void *context) {
    exchange *call = context;
    arena memory = {0};
    char *name = arena_format(&memory, "%.*s", (int)(size * count), bytes);
    char *colon = strchr(name, ':');
    if (colon && call->request->on_header) {
        *colon = '\0';
        call->request->on_header(call->request->context, name, trimmed(&memory, colon + 1));
    }
    arena_free(&memory);
    call->heard_ms = monotonic_ms();
    return size * count;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *context) {
    exchange *call = context;
    long code = 0;
    curl_easy_getinfo(call->handle, CURLINFO_RESPONSE_CODE, &code);
    call->body_status =
        call->request->on_body(call->request->context, code, (text){bytes, size * count});
    call->heard_ms = monotonic_ms();
    return call->body_status == SAYSO_OK ? size * count : CURL_WRITEFUNC_ERROR;
}

static int configure(exchange *call) {
    const http_request *request = call->request;
    CURL *handle = call->handle;
    if (!host_of(&call->memory, request->url))
        return error_unavailable(REASON_NOT_CONFIGURED,
                                 "The server's address is malformed. Write it as https://HOST.");
    const char *token = trimmed(&call->memory, request->token ? request->token : "");
    if (!is_one_word(token))
        return error_unavailable(REASON_NOT_CONFIGURED,
                                 "The access token holds a line break, a space or another "
                                 "character that no token has. Copy it again.");
    if (*token) {
        /* libcurl drops its credentials when a redirect changes the scheme, host or port. */
        curl_easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(handle, CURLOPT_XOAUTH2_BEARER, token);
    }
    if (request->first_byte > 0)
        curl_easy_setopt(handle, CURLOPT_RANGE,
                         arena_format(&call->memory, "%" PRIu64 "-", request->first_byte));
    const char *certificates = environment_value("SSL_CERT_FILE");
    if (certificates)
        curl_easy_setopt(handle, CURLOPT_CAINFO, certificates);
    curl_easy_setopt(handle, CURLOPT_URL, request->url);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "sayso/" SAYSO_VERSION);
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(handle, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* a stop does not wait for a DNS look-up */
    curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, refuse_downgrade);
    curl_easy_setopt(handle, CURLOPT_PREREQDATA, call);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, call);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, call);
    return SAYSO_OK;
}

/* curl_easy_perform would look at the stop signal only once a second on a quiet connection. */
static CURLcode perform(exchange *call) {
    CURLM *driver = curl_multi_init();
    curl_multi_add_handle(driver, call->handle);
    call->heard_ms = monotonic_ms();
    int running, queued;
    while (curl_multi_perform(driver, &running) == CURLM_OK && running &&
           !stop_due(call->request->stop) &&
           monotonic_ms() - call->heard_ms < call->request->stall_ms)
        curl_multi_poll(driver, NULL, 0, POLL_MS, NULL);
    const CURLMsg *end = curl_multi_info_read(driver, &queued);
    CURLcode code = end ? end->data.result : CURLE_OPERATION_TIMEDOUT;
    curl_multi_remove_handle(driver, call->handle);
    curl_multi_cleanup(driver);
    return code;
}

static int conclude(http_outcome *outcome, exchange *call, CURLcode code) {
    curl_easy_getinfo(call->handle, CURLINFO_RESPONSE_CODE, &outcome->code);
    if (code == CURLE_OK || call->body_status != SAYSO_OK)
        return call->body_status;
    TRY(stop_check(call->request->stop));
    fault found = {code, true, curl_easy_strerror(code), check_network};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i].code == code)
            found = faults[i];
    outcome->interrupted = found.interrupted;
    const char *host = host_of(&call->memory, current_url(call));
    return error_unavailable(REASON_TRANSPORT, "The request to %s failed: %s. %s",
                             host ? host : "the server", found.cause, found.remedy);
}

int http_get(http_outcome *outcome, const http_request *request) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    *outcome = (http_outcome){0};
    TRY(stop_check(request->stop));
    pthread_once(&once, set_up_libcurl);
    exchange call = {.request = request, .handle = curl_easy_init()};
    if (!call.handle)
        return error_unavailable(REASON_TRANSPORT, "Cannot start libcurl. Reinstall it.");
    int status = configure(&call);
    if (status == SAYSO_OK)
        status = conclude(outcome, &call, perform(&call));
    curl_easy_cleanup(call.handle);
    arena_free(&call.memory);
    return status;
}
