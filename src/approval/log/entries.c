#include "approval/log/entries.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "approval/log/redact.h"
#include "approval/log/sessions.h"
#include "approval/members.h"
#include "approval/request.h"
#include "base/pattern.h"

enum { RECURRING = 3, MOST_SUGGESTIONS = 20, MOST_SINCE_ASKED = 500 };

/* Hosts describe one command differently before and after it runs, so only its line counts. */
static json_t *essence(const tool_call *call) {
    const char *key = tool_is_shell(call->tool) ? call_command_key(call) : NULL;
    return key ? json_object_get(call->arguments, key) : call->arguments;
}

static json_t *call_key(const tool_call *call) {
    return session_digest(json_pack("[s? s O]", call->session_id, call->tool, essence(call)));
}

static const char *as_wildcard(arena *memory, const char *name) {
    static pattern special = PATTERN("[*?[\\\\]");
    return strpbrk(name, "*?[\\") ? pattern_replace(memory, &special, text_of(name), "\\$0").bytes
                                  : name;
}

/* Takes `value`, which may be NULL, and gives a new string. */
static json_t *as_text(arena *memory, json_t *value) {
    json_t *written = value ? json_string(compact_json(memory, value).bytes) : NULL;
    json_decref(value);
    return written;
}

/* The rule that would allow this very call here, unless it is grave or would spell out a secret. */
static json_t *new_rule(arena *memory, const log_entry *entry) {
    const tool_call *call = entry->call;
    const review_verdict *verdict = entry->verdict;
    if (verdict->said.decision != DECISION_ASK || verdict->said.risk >= RISK_HIGH ||
        verdict->by == BY_RULE)
        return NULL;
    json_t *wanted = essence(call), *kept = redact(memory, wanted);
    bool is_whole = json_equal(wanted, kept);
    json_decref(kept);
    const char *path =
        wanted == call->arguments ? "$" : arena_format(memory, "$.%s", call_command_key(call));
    return is_whole ? json_pack("{ss ss s[{ss sO}] ss}", "tool", as_wildcard(memory, call->tool),
                                "cwd", as_wildcard(memory, call->cwd), "when", "path", path,
                                "equals", wanted, "decision", "allow")
                    : NULL;
}

static json_t *redacted_verdict(arena *memory, const review_verdict *verdict) {
    json_t *shown = verdict_json(verdict), *rationale = json_object_get(shown, "rationale");
    if (rationale)
        json_object_set_new(shown, "rationale", redact(memory, rationale));
    return shown;
}

int entries_add(store *place, const log_entry *entry, size_t most_kept) {
    const tool_call *call = entry->call;
    bool may_be_approved = call->session_id && entry->verdict->said.decision == DECISION_ASK;
    arena memory = {0};
    json_t *values = json_pack(
        "[s s? o? s o o f o? o? o? I]", entry->source, call->session_id, json_string(call->cwd),
        call->tool, as_text(&memory, redact(&memory, call->arguments)),
        as_text(&memory, redacted_verdict(&memory, entry->verdict)),
        round(entry->milliseconds * 100) / 100, call_key(call),
        may_be_approved ? session_approval_key(call, entry->policy_version) : NULL,
        as_text(&memory, new_rule(&memory, entry)), (json_int_t)most_kept);
    arena_free(&memory);
    return store_run(NULL, place,
                     "BEGIN IMMEDIATE;"
                     "INSERT INTO verdicts VALUES (NULL, strftime('%Y-%m-%dT%H:%M:%SZ', 'now'),"
                     " ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, NULL);"
                     "DELETE FROM verdicts WHERE id <= last_insert_rowid() - ?11;"
                     "COMMIT",
                     values);
}

int entries_mark_ran(store *place, const tool_call *call, bool remember) {
    json_t *rows = json_array();
    int status =
        store_run(rows, place,
                  "UPDATE verdicts SET ran = 1 WHERE approval_key NOTNULL AND id ="
                  " (SELECT id FROM verdicts WHERE call_key = ?1"
                  "  AND id > (SELECT max(id) FROM verdicts) - ?2 ORDER BY id DESC LIMIT 1)"
                  " RETURNING approval_key",
                  json_pack("[oi]", call_key(call), MOST_SINCE_ASKED));
    const char *key = member_string(json_array_get(rows, 0), "approval_key");
    if (status == SAYSO_OK && remember && key)
        status = session_approve_key(place, key);
    json_decref(rows);
    return status;
}

/* Turns the columns that hold JSON into values, and puts the verdict's members beside the rest. */
static void unpack(json_t *row) {
    static const char *const columns[] = {"arguments", "verdict", "rule"};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const char *written = member_string(row, columns[i]);
        if (written)
            json_object_set_new(
                row, columns[i],
                json_loads(written, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL,
                           NULL));
    }
    json_object_update(row, json_object_get(row, "verdict"));
    json_object_del(row, "verdict");
    if (json_object_get(row, "ran"))
        json_object_set_new(row, "ran", json_true());
}

static int report(char **out, const char *query, json_t *values) {
    *out = NULL;
    arena memory = {0};
    store place = STORE_AT(store_path(&memory));
    if (access(place.path, F_OK) != 0 && errno == ENOENT)
        place.path = NULL; /* looking creates nothing */
    json_t *rows = json_array();
    int status = store_run(rows, &place, query, values);
    for (size_t i = 0; i < json_array_size(rows); i++)
        unpack(json_array_get(rows, i));
    if (status == SAYSO_OK)
        status = json_give(out, json_incref(rows));
    json_decref(rows);
    store_close(&place);
    arena_free(&memory);
    return status;
}

int sayso_review_log(char **out, size_t limit) {
    return report(out,
                  "SELECT * FROM (SELECT id, time, source, session AS sessionId, cwd, tool,"
                  " arguments, milliseconds, ran, verdict FROM verdicts ORDER BY id DESC LIMIT ?1)"
                  " ORDER BY id",
                  json_pack("[I]", (json_int_t)(limit < INT32_MAX ? limit : INT32_MAX)));
}

int sayso_review_suggestions(char **out) {
    return report(out,
                  "SELECT count(ran) AS times, rule FROM verdicts WHERE rule NOTNULL GROUP BY rule"
                  " HAVING times >= ?1 ORDER BY times DESC, rule LIMIT ?2",
                  json_pack("[ii]", RECURRING, MOST_SUGGESTIONS));
}
