#include "hub/download.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/files.h"
#include "base/http.h"
#include "hub/digest.h"

enum { MOST_RETRIES = 3, FIRST_PAUSE_MS = 200, PAUSE_POLL_MICROSECONDS = 10000 };
enum { DEFAULT_STALL_SECONDS = 30 };
enum { HTTP_OK = 200, HTTP_PARTIAL = 206, HTTP_BAD_RANGE = 416, HTTP_SERVER_ERROR = 500 };

typedef enum { SETBACK_FINAL, SETBACK_PASSING, SETBACK_WRONG_BYTES } setback;

typedef struct {
    const hub_file *file;
    const hub_watch *watch;
    int draft;
    const char *draft_path;
    uint64_t held; /* bytes in the draft */
    uint64_t kept; /* those of them that came before the current request */
    bool in_git, tag_is_linked;
    setback setback;
} transfer;

static const struct {
    long lowest, highest;
    const char *advice;
} refusals[] = {
    {401, 401, "Set HF_TOKEN to a valid token, and check the repository's name."},
    {403, 403, "Accept the model's terms on its page, and set HF_TOKEN to a token with access."},
    {404, 404, "It has no such repository, revision or file. Check the name and HF_ENDPOINT."},
    {429, 429, "There were too many requests. Wait a few minutes, or set HF_TOKEN."},
    {500, 599, "It is having trouble. Try again later."},
};

int download_check_online(void) {
    static const char *const truths[] = {"1", "on", "yes", "true"};
    const char *name =
        environment_value("HF_HUB_OFFLINE") ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE";
    const char *value = environment_value(name);
    for (size_t i = 0; value && i < COUNT_OF(truths); i++)
        if (strcasecmp(value, truths[i]) == 0)
            return error_unavailable(REASON_TRANSPORT,
                                     "The cache has no sound copy, and %s is set. Unset it, or "
                                     "copy the cache from a machine that has the model.",
                                     name);
    return SAYSO_OK;
}

static const char *file_url(arena *memory, const hub_snapshot *snapshot, const hub_file *file) {
    const char *endpoint = environment_value("HF_ENDPOINT");
    if (!endpoint)
        endpoint = "https://huggingface.co";
    size_t length = strlen(endpoint);
    while (length > 0 && endpoint[length - 1] == '/')
        length--;
    return arena_format(memory, "%.*s/%s/resolve/%s/%s", (int)length, endpoint,
                        snapshot->repository, snapshot->revision, file->name);
}

static double stall_ms(void) {
    const char *setting = environment_value("HF_HUB_DOWNLOAD_TIMEOUT");
    double seconds = setting ? strtod(setting, NULL) : 0;
    return 1e3 * (seconds > 0 ? seconds : DEFAULT_STALL_SECONDS);
}

static int keep_only(transfer *job, uint64_t size) {
    if (ftruncate(job->draft, (off_t)size) != 0 || lseek(job->draft, (off_t)size, SEEK_SET) < 0)
        return files_error("write", job->draft_path);
    job->held = size;
    return SAYSO_OK;
}

static int wrong_bytes(transfer *job, const char *cause) {
    job->setback = SETBACK_WRONG_BYTES;
    return error_unavailable(REASON_INVALID_RESPONSE,
                             "The hub's file %s, so it was thrown away. Check HF_ENDPOINT and any "
                             "proxy, and try again.",
                             cause);
}

static int check_code(transfer *job, long code) {
    if (code == HTTP_OK || code == HTTP_PARTIAL)
        return SAYSO_OK;
    if (code == HTTP_BAD_RANGE)
        return wrong_bytes(job, "is shorter than the pinned size");
    if (code >= HTTP_SERVER_ERROR)
        job->setback = SETBACK_PASSING;
    const char *advice = "Check HF_ENDPOINT and any proxy.";
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (refusals[i].lowest <= code && code <= refusals[i].highest)
            advice = refusals[i].advice;
    return error_unavailable(REASON_TRANSPORT, "The hub answered HTTP %ld. %s", code, advice);
}

/* The hub's redirect carries the true tag as X-Linked-Etag; the store behind it has its own ETag.
 */
static void note_tag(void *context, const char *name, const char *value) {
    transfer *job = context;
    bool linked = strcasecmp(name, "X-Linked-Etag") == 0;
    if (job->tag_is_linked || (!linked && strcasecmp(name, "ETag") != 0))
        return;
    job->tag_is_linked = linked;
    job->in_git = strcspn(value + strspn(value, "W/\""), "\"") == GIT_ID_DIGITS;
}

static int store_piece(void *context, long code, text piece) {
    transfer *job = context;
    TRY(check_code(job, code));
    if (code == HTTP_OK && job->kept > 0) { /* the server ignored the range */
        TRY(keep_only(job, 0));
        job->kept = 0;
    }
    if (piece.length > job->file->size - job->held)
        return wrong_bytes(job, "is longer than the pinned size");
    TRY(files_write(job->draft, job->draft_path, piece.bytes, piece.length));
    job->held += piece.length;
    if (job->watch->progress && job->held < job->file->size)
        job->watch->progress(job->watch->progress_context, job->file->name, job->held,
                             job->file->size);
    return SAYSO_OK;
}

static int attempt(transfer *job, http_request *request) {
    job->setback = SETBACK_FINAL;
    /* Even a full draft asks for its last byte, since the reply says how to name the blob. */
    if (job->held > 0 && job->held >= job->file->size)
        TRY(keep_only(job, job->file->size > 0 ? job->file->size - 1 : 0));
    request->first_byte = job->kept = job->held;

    http_outcome outcome;
    int status = http_get(&outcome, request);
    if (outcome.interrupted)
        job->setback = SETBACK_PASSING;
    TRY(status);
    TRY(check_code(job, outcome.code));
    if (job->held < job->file->size) {
        job->setback = SETBACK_PASSING;
        return error_unavailable(REASON_INVALID_RESPONSE,
                                 "The hub sent only %" PRIu64 " of %" PRIu64 " bytes. Check "
                                 "HF_ENDPOINT and any proxy, and try again.",
                                 job->held, job->file->size);
    }
    bool sound;
    TRY(digest_matches(&sound, job->draft, job->draft_path, job->file, job->watch->stop));
    return sound ? SAYSO_OK : wrong_bytes(job, "does not have the pinned SHA-256");
}

static int pause_for(double milliseconds, const stop_signal *stop) {
    double end = monotonic_ms() + milliseconds;
    while (!stop_due(stop) && monotonic_ms() < end)
        usleep(PAUSE_POLL_MICROSECONDS);
    return stop_check(stop);
}

static int persevere(transfer *job, http_request *request) {
    bool restarted = false;
    uint64_t furthest = job->held;
    for (int retries = 0;;) {
        int status = attempt(job, request);
        if (status == SAYSO_OK || job->setback == SETBACK_FINAL)
            return status;
        if (job->setback == SETBACK_WRONG_BYTES) {
            TRY(keep_only(job, 0));
            if (restarted || job->kept == 0) /* the fault is the server's, not the draft's */
                return status;
            restarted = true;
            furthest = 0;
            continue;
        }
        if (job->held > furthest) { /* a poor connection that gains ground gets there in the end */
            furthest = job->held;
            retries = 0;
        }
        if (retries == MOST_RETRIES)
            return status;
        TRY(pause_for(FIRST_PAUSE_MS << retries++, job->watch->stop));
    }
}

int download_file(bool *in_git, int draft, const char *draft_path, const hub_snapshot *snapshot,
                  const hub_file *file, const hub_watch *watch) {
    off_t held = lseek(draft, 0, SEEK_END);
    if (held < 0)
        return files_error("read", draft_path);
    transfer job = {.file = file,
                    .watch = watch,
                    .draft = draft,
                    .draft_path = draft_path,
                    .held = (uint64_t)held};
    arena memory = {0};
    http_request request = {
        .url = file_url(&memory, snapshot, file),
        .token = environment_value("HF_TOKEN"),
        .stall_ms = stall_ms(),
        .stop = watch->stop,
        .context = &job,
        .on_header = note_tag,
        .on_body = store_piece,
    };
    int status = persevere(&job, &request);
    *in_git = job.in_git;
    arena_free(&memory);
    return status;
}
