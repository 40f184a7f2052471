#include "base/http.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/files.h"

enum { MOST_REDIRECTS = 10, POLL_MS = 5, MOST_IDLE_DRIVERS = 64 };

/* A libcurl multi handle drives one request at a time here, and keeps its connections after it. */
struct http_pool {
    pthread_mutex_t mutex;
    CURLM *idle[MOST_IDLE_DRIVERS];
    size_t count;
};

typedef struct {
    const http_request *request;
    arena memory;
    CURL *handle;
    struct curl_slist *headers;
    http_pool *pool; /* may be NULL */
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
    {CURLE_COULDNT_CONNECT, true, "cannot connect",
     "Check the network and any proxy, the address, and that the server is running."},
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

const char *http_token(arena *memory, const char *written) {
    const char *token = text_copy(memory, text_trimmed(text_of(written))), *end = token;
    while (*end > ' ' && *end <= '~')
        end++;
    return *end ? NULL : token;
}

/* NULL unless the address is whole and has that part. */
static char *part_of(arena *memory, const char *url, CURLUPart wanted) {
    CURLU *parts = curl_url();
    char *part = NULL;
    if (curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK)
        curl_url_get(parts, wanted, &part, CURLU_NO_DEFAULT_PORT);
    char *copy = part ? text_copy(memory, text_of(part)) : NULL;
    curl_free(part);
    curl_url_cleanup(parts);
    return copy;
}

static bool is_loopback(const char *host) {
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return strcmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0;
}

const char *http_address_parse(http_address *out, arena *memory, const char *url) {
    const char *scheme = part_of(memory, url, CURLUPART_SCHEME);
    const char *port = part_of(memory, url, CURLUPART_PORT);
    char *host = part_of(memory, url, CURLUPART_HOST), *path = part_of(memory, url, CURLUPART_PATH);
    bool is_secure = scheme && strcmp(scheme, "https") == 0;
    if (!scheme || !host || !path || (!is_secure && strcmp(scheme, "http") != 0))
        return "is not an address such as https://HOST/v1 or http://127.0.0.1:8080";
    if (part_of(memory, url, CURLUPART_USER) || part_of(memory, url, CURLUPART_PASSWORD))
        return "holds a user name or a password. Take it out, and give a key as apiKey";
    if (strpbrk(url, "?#"))
        return "has a query or a fragment. Take it out, and give a key as apiKey";
    for (char *letter = host; *letter; letter++)
        *letter = (char)(*letter >= 'A' && *letter <= 'Z' ? *letter - 'A' + 'a' : *letter);
    for (size_t length = strlen(path); length > 0 && path[length - 1] == '/';)
        path[--length] = '\0';
    *out = (http_address){
        .origin =
            arena_format(memory, "%s://%s%s%s", scheme, host, port ? ":" : "", port ? port : ""),
        .host = host,
        .path = path,
        .is_loopback = is_loopback(host),
        .may_use_proxy = is_secure && !is_loopback(host),
    };
    return NULL;
}

http_pool *http_pool_new(arena *memory) {
    http_pool *pool = arena_new(memory, http_pool, 1);
    pthread_mutex_init(&pool->mutex, NULL);
    return pool;
}

void http_pool_close(http_pool *pool) {
    while (pool->count > 0)
        curl_multi_cleanup(pool->idle[--pool->count]);
    pthread_mutex_destroy(&pool->mutex);
}

static CURLM *take_driver(http_pool *pool) {
    if (!pool)
        return curl_multi_init();
    pthread_mutex_lock(&pool->mutex);
    CURLM *driver = pool->count > 0 ? pool->idle[--pool->count] : curl_multi_init();
    pthread_mutex_unlock(&pool->mutex);
    return driver;
}

static void return_driver(http_pool *pool, CURLM *driver) {
    bool kept = false;
    if (pool) {
        pthread_mutex_lock(&pool->mutex);
        if ((kept = pool->count < MOST_IDLE_DRIVERS))
            pool->idle[pool->count++] = driver;
        pthread_mutex_unlock(&pool->mutex);
    }
    if (!kept)
        curl_multi_cleanup(driver);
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
        call->request->on_header(call->request->context, name,
                                 text_copy(&memory, text_trimmed(text_of(colon + 1))));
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
    /* libcurl would take an address without a scheme for plain HTTP. */
    if (!part_of(&call->memory, request->url, CURLUPART_HOST))
        return error_unavailable(REASON_NOT_CONFIGURED,
                                 "The server's address is malformed. Write it as https://HOST.");
    const char *token = http_token(&call->memory, request->token ? request->token : "");
    if (!token)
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
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L); /* a stop does not wait for a DNS look-up */
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, call);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, call);
    return SAYSO_OK;
}

static void configure_get(exchange *call) {
    curl_easy_setopt(call->handle, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(call->handle, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    curl_easy_setopt(call->handle, CURLOPT_PREREQFUNCTION, refuse_downgrade);
    curl_easy_setopt(call->handle, CURLOPT_PREREQDATA, call);
}

static void configure_post(exchange *call, text json) {
    static const char *const headers[] = {"Content-Type: application/json",
                                          "Accept: application/json", "Expect:"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        call->headers = curl_slist_append(call->headers, headers[i]);
    for (const char *const *line = call->request->headers; line && *line; line++)
        call->headers = curl_slist_append(call->headers, *line);
    curl_easy_setopt(call->handle, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(call->handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)json.length);
    curl_easy_setopt(call->handle, CURLOPT_POSTFIELDS, json.bytes);
    http_address address;
    if (http_address_parse(&address, &call->memory, call->request->url) || !address.may_use_proxy)
        curl_easy_setopt(call->handle, CURLOPT_PROXY, "");
}

/* curl_easy_perform would look at the stop signal only once a second on a quiet connection. */
static CURLcode perform(exchange *call) {
    CURLM *driver = take_driver(call->pool);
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
    return_driver(call->pool, driver);
    return code;
}

static const char *header_of(const exchange *call, const char *name) {
    struct curl_header *header;
    CURLHcode code = curl_easy_header(call->handle, name, 0, CURLH_HEADER, -1, &header);
    return code == CURLHE_OK ? header->value : "";
}

/* Negative unless it is a number. Unlike strtod, jansson reads a decimal point in any locale. */
static double number_of(const char *written) {
    json_t *value = json_loads(written, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    double number = json_is_number(value) ? json_number_value(value) : -1;
    json_decref(value);
    return number;
}

static double retry_after_ms(const exchange *call) {
    double milliseconds = number_of(header_of(call, "Retry-After-Ms"));
    if (milliseconds >= 0)
        return milliseconds;
    const char *after = header_of(call, "Retry-After");
    double seconds = number_of(after);
    return 1e3 *
           (seconds >= 0 ? seconds : fmax(0, difftime(curl_getdate(after, NULL), time(NULL))));
}

static int conclude(http_outcome *outcome, exchange *call, CURLcode code) {
    curl_easy_getinfo(call->handle, CURLINFO_RESPONSE_CODE, &outcome->code);
    outcome->is_html = strcasestr(header_of(call, "Content-Type"), "text/html");
    outcome->retry_after_ms = retry_after_ms(call);
    if (code == CURLE_OK || call->body_status != SAYSO_OK)
        return call->body_status;
    TRY(stop_check(call->request->stop));
    fault found = {code, true, curl_easy_strerror(code), check_network};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i].code == code)
            found = faults[i];
    outcome->interrupted = found.interrupted;
    const char *host = part_of(&call->memory, current_url(call), CURLUPART_HOST);
    return error_unavailable(REASON_TRANSPORT, "The request to %s failed: %s. %s",
                             host ? host : "the server", found.cause, found.remedy);
}

/* A POST if there is `json`, and otherwise a GET. */
static int send_request(http_outcome *outcome, const http_request *request, const text *json,
                        http_pool *pool) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    *outcome = (http_outcome){0};
    TRY(stop_check(request->stop));
    pthread_once(&once, set_up_libcurl);
    exchange call = {.request = request, .handle = curl_easy_init(), .pool = pool};
    if (!call.handle)
        return error_unavailable(REASON_TRANSPORT, "Cannot start libcurl. Reinstall it.");
    if (json)
        configure_post(&call, *json);
    else
        configure_get(&call);
    int status = configure(&call);
    if (status == SAYSO_OK)
        status = conclude(outcome, &call, perform(&call));
    curl_easy_cleanup(call.handle);
    curl_slist_free_all(call.headers);
    arena_free(&call.memory);
    return status;
}

int http_get(http_outcome *outcome, const http_request *request) {
    return send_request(outcome, request, NULL, NULL);
}

int http_post(http_outcome *outcome, const http_request *request, text json, http_pool *pool) {
    return send_request(outcome, request, &json, pool);
}
