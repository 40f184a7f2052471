/* Reviews each approval case on standard input, and prints its report and the time that it took.
 * A case's "extension" member extends the tables. */
#include <stdio.h>
#include <time.h>

#include "approval/effects/effects.h"

static const char *const VERDICTS[] = {"none", "harmless", "findings", "catastrophic"};
static const char *const RISKS[] = {"low", "medium", "high", "critical"};

static double microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static json_t *review_case(arena *memory, const json_t *request) {
    const json_t *added = json_object_get(request, "extension");
    const effects_extension *extension = NULL;
    if (added && effects_extension_parse(&extension, memory, added, "effects") != SAYSO_OK)
        return json_pack("{ss}", "error", sayso_last_error());
    const char *config_path = json_string_value(json_object_get(request, "config_path"));
    effects_call call = {json_string_value(json_object_get(request, "tool")),
                         json_object_get(request, "arguments"),
                         json_string_value(json_object_get(request, "cwd")), &config_path, 1};
    double start = microseconds();
    effects_report report = effects_review(memory, &call, extension);
    double spent = microseconds() - start;
    json_t *findings = json_array();
    for (const effects_finding *f = report.findings; f < report.findings + report.count; f++)
        json_array_append_new(findings, json_pack("[ss]", RISKS[f->risk], f->sentence));
    return json_pack("{sssosf}", "verdict", VERDICTS[report.verdict], "findings", findings,
                     "microseconds", spent);
}

int main(void) {
    for (json_t *request;
         (request = json_loadf(stdin, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL));) {
        arena memory = {0};
        json_t *reply = review_case(&memory, request);
        json_dumpf(reply, stdout, 0);
        putchar('\n');
        json_decref(reply);
        json_decref(request);
        arena_free(&memory);
    }
    return 0;
}
