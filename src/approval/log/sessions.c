#include "approval/log/sessions.h"

/* The newer interface loads OpenSSL's providers first, which would take much of a hook's time. */
#define OPENSSL_API_COMPAT 10101
#include <limits.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_KEPT = 10000, RUN = 3, WINDOW = 50, MOST_IN_WINDOW = 10 };

static int feed(const char *bytes, size_t size, void *hash) {
    return SHA256_Update(hash, bytes, size) ? 0 : -1;
}

json_t *session_digest(json_t *parts) {
    SHA256_CTX hash;
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    char digits[2 * SHA256_DIGEST_LENGTH + 1];
    SHA256_Init(&hash);
    int status = json_dump_callback(parts, feed, &hash, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(parts);
    SHA256_Final(bytes, &hash);
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(digits + 2 * i, 3, "%02x", bytes[i]);
    return status == 0 ? json_string(digits) : NULL;
}

/* With links resolved, so that pointing one elsewhere does not carry the approval along. */
json_t *session_approval_key(const tool_call *call, const char *version) {
    char real[PATH_MAX];
    return session_digest(json_pack("[s? s O s s]", call->session_id, call->tool, call->arguments,
                                    realpath(call->cwd, real) ? real : call->cwd, version));
}

int session_is_approved(bool *out, store *place, const tool_call *call, const char *version) {
    json_t *rows = json_array();
    int status = store_run(rows, place, "SELECT key FROM approvals WHERE key = ?1",
                           json_pack("[o]", session_approval_key(call, version)));
    *out = status == SAYSO_OK && json_array_size(rows) > 0;
    json_decref(rows);
    return status;
}

int session_approve_key(store *place, const char *key) {
    return store_run(NULL, place,
                     "REPLACE INTO approvals VALUES (?1);"
                     "DELETE FROM approvals WHERE rowid <= last_insert_rowid() - ?2",
                     json_pack("[si]", key, MOST_KEPT));
}

int session_approve(store *place, const tool_call *call, const char *version) {
    json_t *key = session_approval_key(call, version);
    int status = session_approve_key(place, json_string_value(key));
    json_decref(key);
    return status;
}

/* `denials` has a bit for each of the latest reviews, with the newest lowest. A turn without any
 * has no row, so the usual allow writes nothing. */
int session_count(const char **trip, store *place, const char *session, const char *turn,
                  bool is_denial) {
    static const char count_allow[] =
        "UPDATE turns SET denials = (denials << 1) & ?2 WHERE key = ?1",
                      count_denial[] =
                          "INSERT INTO turns VALUES (?1, 1) ON CONFLICT (key) DO UPDATE"
                          " SET denials = ((denials << 1) | 1) & ?2 RETURNING denials;"
                          "DELETE FROM turns WHERE rowid <= (SELECT max(rowid) FROM turns) - ?3";
    const uint64_t run = (1 << RUN) - 1;
    json_t *rows = json_array();
    json_t *values = json_pack("[oIi]", session_digest(json_pack("[ss?]", session, turn)),
                               ((json_int_t)1 << WINDOW) - 1, MOST_KEPT);
    int status =
        store_run(rows, place, is_denial ? count_denial : count_allow, json_incref(values));
    uint64_t denials = json_integer_value(json_object_get(json_array_get(rows, 0), "denials"));
    *trip = (denials & run) == run                            ? "3 denials in a row"
            : __builtin_popcountll(denials) >= MOST_IN_WINDOW ? "10 denials in the last 50 reviews"
                                                              : NULL;
    if (*trip)
        status = store_run(NULL, place, "DELETE FROM turns WHERE key = ?1", json_incref(values));
    json_decref(values);
    json_decref(rows);
    return status;
}
