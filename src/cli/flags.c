#include "flags.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

const flag_spec flag_specs[FLAG_COUNT] = {
    [FLAG_CHOICE] = {"choice", "A,B,...", .help = "ask which of these labels fits",
                     .is_list = true},
    [FLAG_SCORE] = {"score", "LOW,...,HIGH", .help = "ask for a position among these levels",
                    .is_list = true},
    [FLAG_BOOLEAN] = {"boolean", "QUESTION", .help = "ask a yes-or-no question"},
    [FLAG_INSTRUCTIONS] = {"instructions", "TEXT",
                           .help = "the question to put with a choice or a score"},
    [FLAG_DESCRIBE] = {"describe", "LABEL=TEXT", .help = "what a label or a level means"},
    [FLAG_TRUE] = {"true", "TEXT", .help = "what yes means, for a boolean"},
    [FLAG_FALSE] = {"false", "TEXT", .help = "what no means, for a boolean"},
    [FLAG_ID] = {"id", "ID", .help = "the question's name in the output (default: its type)"},
    [FLAG_LINES] = {"lines", NULL, .help = "keep running: one request a line, one reply a line"},
    [FLAG_MODEL] = {"model", "REF", .help = "the model, from `sayso models`"},
    [FLAG_AGENT] = {"agent", "ID", .help = "use the model that is configured for this agent"},
    [FLAG_CONFIG] = {"config", "FILE", .help = "the configuration, in place of the usual one"},
    [FLAG_TIMEOUT] = {"timeout", "MS", .help = "time limit for an answer (default and cap: 30000)"},
    [FLAG_THREADS] = {"threads", "N", .help = "threads to compute on (default: all available)"},
    [FLAG_PRECISION] = {"precision", "fast|exact", .help = "int8 (the default) or f32"},
    [FLAG_RUBRIC_VERSION] = {"rubric-version", "NAME",
                             .help = "your questions' version, echoed in provenance"},
    [FLAG_REVIEWER] = {"model", "REF", .help = "make the chain `effects`, then this model"},
    [FLAG_REVIEW_TIMEOUT] = {"timeout", "MS", .help = "time limit for one review"},
    [FLAG_DRY_RUN] = {"dry-run", NULL, .help = "only log the verdicts"},
    [FLAG_OPTIONAL_CONFIG] = {"optional-config", "FILE",
                              .help = "like --config, but the file may be missing"},
    [FLAG_LIMIT] = {"limit", "N", .help = "how many verdicts to show (default: 50)"},
    [FLAG_SUGGEST] = {"suggest", NULL, .help = "show rules for calls that you keep approving"},
    [FLAG_JSON] = {"json", NULL, .help = "print JSON on a terminal too"},
    [FLAG_HELP] = {"help", NULL, .help = "show this help"},
};

/* getopt_long's codes: ours start above every character. */
enum { CODE_OPERAND = 1, CODE_FIRST_FLAG = 256 };

static struct option long_option(flag which) {
    const flag_spec *spec = &flag_specs[which];
    return (struct option){spec->name, spec->value ? required_argument : no_argument, NULL,
                           CODE_FIRST_FLAG + (int)which};
}

static void add(arguments *out, argument next) {
    out->items[out->count++] = next;
}

static bool ends_in_comma(const char *word) {
    return *word && word[strlen(word) - 1] == ',';
}

static bool looks_like_flag(const char *word) {
    return strncmp(word, "--", 2) == 0;
}

static int lacks_value(flag which) {
    return fail(SAYSO_INVALID, "--%s needs a value: --%s %s", flag_specs[which].name,
                flag_specs[which].name, flag_specs[which].value);
}

static int add_flag(arguments *out, flag which, int word_count, char **words) {
    if (optarg == words[optind - 1] && looks_like_flag(optarg))
        return lacks_value(which);
    const char *value = optarg ? optarg : "";
    add(out, (argument){which, value, .continues = false});
    while (flag_specs[which].is_list && ends_in_comma(value) && optind < word_count &&
           !looks_like_flag(words[optind])) {
        value = words[optind++];
        add(out, (argument){which, value, .continues = true});
    }
    return SAYSO_OK;
}

int arguments_parse(arguments *out, int word_count, char **words, const flag *accepted) {
    *out = (arguments){.items = calloc((size_t)word_count, sizeof *out->items)};
    if (!out->items)
        return fail(SAYSO_FAILED, "Out of memory.");
    struct option options[FLAG_COUNT] = {long_option(FLAG_HELP)};
    for (size_t i = 0; accepted[i] != FLAG_NONE; i++)
        options[i + 1] = long_option(accepted[i]);

    while (true) {
        const char *word = words[optind];
        int code = getopt_long(word_count, words, "-:h", options, NULL);
        if (code == -1)
            break;
        if (code == 'h') {
            add(out, (argument){FLAG_HELP, "", .continues = false});
            return SAYSO_OK;
        }
        if (code == ':')
            return lacks_value((flag)(optopt - CODE_FIRST_FLAG));
        if (code == '?')
            return fail(SAYSO_INVALID,
                        "`sayso %s` does not take \"%s\". See `sayso %s --help`; text that starts "
                        "with a dash goes after `--`.",
                        words[0], word, words[0]);
        if (code == CODE_OPERAND)
            add(out, (argument){.value = optarg});
        else
            TRY(add_flag(out, (flag)(code - CODE_FIRST_FLAG), word_count, words));
    }
    while (optind < word_count)
        add(out, (argument){.value = words[optind++]});
    return SAYSO_OK;
}

const char *arguments_value(const arguments *given, flag wanted) {
    for (size_t i = given->count; i-- > 0;)
        if (given->items[i].flag == wanted)
            return given->items[i].value;
    return NULL;
}

int arguments_no_operand(const arguments *given) {
    const char *operand = arguments_value(given, FLAG_NONE);
    if (operand)
        return fail(SAYSO_INVALID, "This command takes only flags, and not \"%s\". See its --help.",
                    operand);
    return SAYSO_OK;
}

int arguments_operand(const char **out, const arguments *given, const char *name) {
    *out = NULL;
    for (size_t i = 0; i < given->count; i++) {
        if (given->items[i].flag != FLAG_NONE)
            continue;
        if (*out)
            return fail(SAYSO_INVALID, "Give one %s, not both \"%s\" and \"%s\".", name, *out,
                        given->items[i].value);
        *out = given->items[i].value;
    }
    return SAYSO_OK;
}
