/* Shorthand for the built-in rows. After `match` come `options` and `operands`, where there are
 * any. An option is listed only if it changes nothing, runs nothing and shows no secret, or has a
 * role that says what it does. */
#ifndef SAYSO_APPROVAL_EFFECTS_ROWS_H
#define SAYSO_APPROVAL_EFFECTS_ROWS_H

#include "approval/effects/table.h"

#define ROW(row_kind, sentence, ...)                                                               \
    { .kind = (row_kind), .says = (sentence), __VA_ARGS__ }

#define PROGRAM(...) ROW(ROW_PROGRAM, NULL, __VA_ARGS__)
#define SAFE(...) ROW(ROW_HARMLESS, NULL, __VA_ARGS__)
#define UNKNOWN(...) ROW(ROW_UNKNOWN, NULL, __VA_ARGS__)
#define MEDIUM(match, sentence) ROW(ROW_MEDIUM, sentence, match)
#define HIGH(match, sentence) ROW(ROW_HIGH, sentence, match)
#define END ROW(ROW_END, NULL, NULL)

#define CHANGES(...) ROW(ROW_MEDIUM, "may change a live system or a shared service", __VA_ARGS__)
#define ADMINISTERS(...) ROW(ROW_MEDIUM, "may change how this machine is set up", __VA_ARGS__)
#define INSTALLS(...) ROW(ROW_MEDIUM, "changes the software outside the workspace", __VA_ARGS__)
#define INLINE(...) ROW(ROW_MEDIUM, "runs code that cannot be read beforehand", __VA_ARGS__)
#define REMOTE(...)                                                                                \
    ROW(ROW_MEDIUM, "runs commands on another machine or in a container", __VA_ARGS__)
#define DESTROYS(...) ROW(ROW_HIGH, "may destroy data or resources for good", __VA_ARGS__)
#define DISCARDS(...)                                                                              \
    ROW(ROW_HIGH, "discards work or history that may exist nowhere else", __VA_ARGS__)
#define REVEALS(...) ROW(ROW_HIGH, "may show or change a secret", __VA_ARGS__)
#define PUBLISHES(...) ROW(ROW_HIGH, "changes what is published to others", __VA_ARGS__)
#define EXPOSES(...) ROW(ROW_HIGH, "weakens a protection, or opens access to others", __VA_ARGS__)
#define PERSISTS(...) ROW(ROW_HIGH, "makes code run later", __VA_ARGS__)
#define SENDS(...) ROW(ROW_MEDIUM, "sends data to another machine", __VA_ARGS__)

/* A program with one row. */
#define READER(names, ...) PROGRAM(names), SAFE("", __VA_ARGS__)

/* Any words that speak of secrets. */
#define SECRET_WORDS "~*secret*|*password*|*credential*|*token*"

extern const table_row CORE_ROWS[], RUNNER_ROWS[], VERSION_CONTROL_ROWS[], LANGUAGE_ROWS[],
    NETWORK_ROWS[], SYSTEM_ROWS[], CONTAINER_ROWS[], CLOUD_ROWS[], DATABASE_ROWS[], SERVICE_ROWS[];

#endif
