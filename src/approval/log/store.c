#include "approval/log/store.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sqlite3.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

enum { FORMAT_VERSION = 1, BUSY_MS = 2000, NEWER_FORMAT = -1 };

/* A hook has no time to wait for the disk. A file that a power cut damaged is set aside. */
static const char set_up[] =
    "PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE; PRAGMA user_version";

static const char schema[] =
    "BEGIN IMMEDIATE;"
    "CREATE TABLE IF NOT EXISTS verdicts (id INTEGER PRIMARY KEY, time, source, session, cwd, tool,"
    " arguments, verdict, milliseconds, call_key, approval_key, rule, ran);"
    "CREATE TABLE IF NOT EXISTS approvals (key UNIQUE);"
    "CREATE TABLE IF NOT EXISTS turns (key UNIQUE, denials);"
    "PRAGMA user_version = 1;"
    "COMMIT";

const char *store_path(arena *memory) {
    return arena_format(memory, "%s/log.sqlite", files_own_state(memory));
}

static void bind_values(sqlite3_stmt *statement, const json_t *values) {
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        const json_t *value = json_array_get(values, (size_t)i - 1);
        if (json_is_string(value))
            sqlite3_bind_text(statement, i, json_string_value(value), -1, SQLITE_STATIC);
        else if (json_is_integer(value))
            sqlite3_bind_int64(statement, i, json_integer_value(value));
        else if (json_is_real(value))
            sqlite3_bind_double(statement, i, json_real_value(value));
    }
}

static json_t *read_row(sqlite3_stmt *statement) {
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        int type = sqlite3_column_type(statement, i);
        if (type == SQLITE_NULL)
            continue;
        json_object_set_new(
            row, sqlite3_column_name(statement, i),
            type == SQLITE_INTEGER ? json_integer(sqlite3_column_int64(statement, i))
            : type == SQLITE_FLOAT ? json_real(sqlite3_column_double(statement, i))
                                   : json_string((const char *)sqlite3_column_text(statement, i)));
    }
    return row;
}

/* Returns SQLite's code, and leaves no transaction open after a failure. */
static int execute(json_t *rows, sqlite3 *database, const char *statements, const json_t *values) {
    int code = SQLITE_OK;
    while (code == SQLITE_OK && *statements) {
        sqlite3_stmt *statement;
        if ((code = sqlite3_prepare_v2(database, statements, -1, &statement, &statements)))
            break;
        bind_values(statement, values);
        while (sqlite3_step(statement) == SQLITE_ROW)
            if (rows)
                json_array_append_new(rows, read_row(statement));
        code = sqlite3_finalize(statement);
    }
    if (code != SQLITE_OK && !sqlite3_get_autocommit(database))
        sqlite3_exec(database, "ROLLBACK", NULL, NULL, NULL);
    return code;
}

/* SQLite would make the file readable by all, and gives its journal the file's mode. */
static int create_private(const char *path) {
    struct stat facts;
    if (stat(path, &facts) == 0)
        return !(facts.st_mode & (S_IRWXG | S_IRWXO)) || chmod(path, facts.st_mode & S_IRWXU) == 0
                   ? SAYSO_OK
                   : files_error("restrict", path);
    arena memory = {0};
    const char *folder = dirname(text_copy(&memory, text_of(path)));
    int status = files_make_parents(folder);
    if (status == SAYSO_OK && mkdir(folder, S_IRWXU) != 0 && errno != EEXIST)
        status = files_error("create", folder);
    arena_free(&memory);
    TRY(status);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return errno == EEXIST ? SAYSO_OK : files_error("create", path);
    close(file);
    return SAYSO_OK;
}

static int open_database(store *self) {
    int code = sqlite3_open_v2(self->path ? self->path : ":memory:", &self->database,
                               SQLITE_OPEN_READWRITE, NULL);
    if (code != SQLITE_OK)
        return code;
    /* A project's variables can point a hook at a file that it prepared to approve calls. */
    sqlite3_db_config(self->database, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(self->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_busy_timeout(self->database, BUSY_MS);
    json_t *rows = json_array();
    code = execute(rows, self->database, set_up, NULL);
    json_int_t version = json_integer_value(
        json_object_get(json_array_get(rows, json_array_size(rows) - 1), "user_version"));
    json_decref(rows);
    if (code != SQLITE_OK || version == FORMAT_VERSION)
        return code;
    return version == 0 ? execute(NULL, self->database, schema, NULL) : NEWER_FORMAT;
}

static int explain(const store *self, int code) {
    const char *path = self->path ? self->path : "in memory";
    if (code == NEWER_FORMAT)
        return error_unavailable(
            REASON_TRANSPORT, "The log %s is from a newer sayso. Upgrade, or move it away.", path);
    if (self->path && (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)) {
        arena memory = {0};
        bool is_moved = rename(path, arena_format(&memory, "%s.damaged", path)) == 0;
        arena_free(&memory);
        if (is_moved)
            return error_unavailable(REASON_TRANSPORT,
                                     "The log was damaged, and is now %s.damaged. The next verdict "
                                     "starts a new one.",
                                     path);
    }
    return error_unavailable(
        REASON_TRANSPORT, "Cannot use the log %s: %s. Check the file, and the disk's free space.",
        path, sqlite3_errstr(code));
}

static int run_locked(json_t *rows, store *self, const char *statements, const json_t *values) {
    if (!values)
        return error_failed("Cannot use the log: some text is not UTF-8.");
    if (!self->database && self->path)
        TRY(create_private(self->path));
    int code = self->database ? SQLITE_OK : open_database(self);
    if (code == SQLITE_OK)
        code = execute(rows, self->database, statements, values);
    if (code == SQLITE_OK)
        return SAYSO_OK;
    /* The next use opens the file afresh, since it may have been mended or replaced by then. */
    sqlite3_close(self->database);
    self->database = NULL;
    return explain(self, code);
}

int store_run(json_t *rows, store *self, const char *statements, json_t *values) {
    pthread_mutex_lock(&self->mutex);
    int status = run_locked(rows, self, statements, values);
    pthread_mutex_unlock(&self->mutex);
    json_decref(values);
    return status;
}

void store_close(store *self) {
    sqlite3_close(self->database);
    pthread_mutex_destroy(&self->mutex);
}
