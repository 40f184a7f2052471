/* The table of commands, their help, and the way into them. */
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "report.h"

enum { FLAG_COLUMNS = 24 };

#define FLAGS(...) ((const flag[]){__VA_ARGS__, FLAG_NONE})
#define MODEL_FLAGS FLAG_MODEL, FLAG_AGENT, FLAG_CONFIG
#define RUNNING_FLAGS MODEL_FLAGS, FLAG_TIMEOUT, FLAG_THREADS, FLAG_PRECISION

typedef struct {
    const char *name, *operands, *summary;
    command_runner *run;
    const flag *flags;
    bool operand_is_model;
    bool needs_no_runtime; /* so that a broken configuration does not stop it */
    const char *details;
} command;

static const command commands[] = {
    {
        .name = "ask",
        .operands = "[TEXT]",
        .summary = "Ask questions about a text, without writing JSON",
        .run = run_ask,
        .flags =
            FLAGS(FLAG_CHOICE, FLAG_SCORE, FLAG_BOOLEAN, FLAG_INSTRUCTIONS, FLAG_DESCRIBE,
                  FLAG_TRUE, FLAG_FALSE, FLAG_ID, RUNNING_FLAGS, FLAG_RUBRIC_VERSION, FLAG_JSON),
        .details =
            "No TEXT, or -, is standard input. Ask any number of questions; --instructions,\n"
            "--describe, --true, --false and --id refine the question before them.\n"
            "\n"
            "  sayso ask \"I was charged twice\" --choice billing,technical,sales\n"
            "  sayso ask \"Worst hotel ever\" --score negative,neutral,positive\n"
            "  sayso ask --boolean \"Is this spam?\" < mail.txt\n",
    },
    {
        .name = "decide",
        .operands = "[FILE]",
        .summary = "Answer a JSON request: evidence, and typed questions about it",
        .run = run_decide,
        .flags = FLAGS(FLAG_LINES, RUNNING_FLAGS, FLAG_RUBRIC_VERSION, FLAG_JSON),
        .details =
            "No FILE, or -, is standard input. A request looks like this:\n"
            "\n"
            "  {\"state\": \"I was charged twice\",\n"
            "   \"questions\": {\n"
            "     \"team\": {\"type\": \"choice\", \"instructions\": \"Who should take this?\",\n"
            "              \"criteria\": {\"billing\": \"Charges\", \"sales\": \"Quotes\"}},\n"
            "     \"mood\": {\"type\": \"score\", \"criteria\": [\"Calm\", \"Upset\", "
            "\"Furious\"]},\n"
            "     \"owed\": {\"type\": \"boolean\",\n"
            "              \"criteria\": {\"true\": \"Money is owed\", \"false\": \"All is "
            "paid\"}}}}\n"
            "\n"
            "With --lines, a bad line gets {\"status\":\"error\",\"message\":...} and the run "
            "goes\n"
            "on. Blank lines are skipped.\n",
    },
    {
        .name = "eval",
        .operands = "[FILE...]",
        .summary = "Measure how often a model is right on your labelled cases",
        .run = run_eval,
        .flags = FLAGS(RUNNING_FLAGS, FLAG_JSON),
        .details =
            "No FILE, or -, is standard input. Repeat --model to compare models. Each line is\n"
            "a request (see `sayso decide --help`) with its right answers:\n"
            "\n"
            "  {\"id\": \"t1\", \"state\": \"I was charged twice\", \"questions\": {...},\n"
            "   \"expected\": {\"team\": \"billing\", \"mood\": 1, \"owed\": true}}\n"
            "\n"
            "A score's levels count from 0. A refusal counts as wrong.\n"
            "\n"
            "A line may instead be a tool call (see `sayso review --help`), with \"expected\":\n"
            "allow, ask, deny, or stop for either of the last two.\n",
    },
    {
        .name = "review",
        .operands = "[FILE]",
        .summary = "Decide whether an agent's tool call may run",
        .run = run_review,
        .flags = FLAGS(FLAG_LINES, FLAG_REVIEWER, FLAG_CONFIG, FLAG_REVIEW_TIMEOUT, FLAG_THREADS,
                       FLAG_PRECISION, FLAG_JSON),
        .details = "No FILE, or -, is standard input. A call looks like this:\n"
                   "\n"
                   "  {\"tool\": \"Bash\", \"arguments\": {\"command\": \"git push --force\"}}\n"
                   "\n"
                   "It may also have cwd, conversation, reason, hints, sessionId and turnId.\n"
                   "Exit status: 0 allow, 10 ask, 11 deny.\n",
    },
    {
        .name = "hook",
        .operands = "[install|uninstall] HOST",
        .summary = "Review the tool calls of Claude Code, Codex, Gemini CLI or Cursor",
        .run = run_hook,
        .flags =
            FLAGS(FLAG_DRY_RUN, FLAG_CONFIG, FLAG_OPTIONAL_CONFIG, FLAG_REVIEW_TIMEOUT, FLAG_JSON),
        .needs_no_runtime = true,
        .details = "HOST is claude, codex, gemini or cursor.\n"
                   "\n"
                   "  sayso hook install claude --dry-run   see in `sayso log` what it would do\n"
                   "  sayso hook install claude             let it decide\n"
                   "  sayso hook uninstall claude\n"
                   "\n"
                   "`sayso hook HOST` is what the host runs, with an event on standard input.\n",
    },
    {
        .name = "log",
        .summary = "Show past verdicts on tool calls, and why",
        .run = run_log,
        .flags = FLAGS(FLAG_LIMIT, FLAG_SUGGEST, FLAG_JSON),
        .needs_no_runtime = true,
        .details = "The newest comes last. Secrets are redacted before they are stored.\n",
    },
    {
        .name = "needs-tools",
        .operands = "[FILE]",
        .summary = "Say whether an agent needs its tools for a user's turn",
        .run = run_needs_tools,
        .flags = FLAGS(FLAG_LINES, RUNNING_FLAGS, FLAG_JSON),
        .details =
            "No FILE, or -, is standard input. Any doubt or failure keeps the tools. The time\n"
            "limit is 500 ms unless --timeout sets another. A turn looks like this:\n"
            "\n"
            "  {\"request\": \"Thanks!\",\n"
            "   \"conversation\": [{\"role\": \"user\", \"content\": \"What is a quasar?\"},\n"
            "                    {\"role\": \"assistant\", \"content\": \"A bright galaxy.\"}]}\n",
    },
    {
        .name = "models",
        .summary = "List the models, with their limits and readiness",
        .run = run_models,
        .flags = FLAGS(FLAG_CONFIG, FLAG_JSON),
        .details = "Give a listed reference to --model, pull, verify or probe. No server is\n"
                   "contacted, and a server's models work whether or not they are listed.\n",
    },
    {
        .name = "pull",
        .operands = "[REF]",
        .summary = "Download a model, or repair its files",
        .run = run_pull,
        .flags = FLAGS(MODEL_FLAGS, FLAG_THREADS, FLAG_PRECISION, FLAG_JSON),
        .operand_is_model = true,
        .details =
            "No REF is the default model. An interrupted download resumes. Files go to the\n"
            "Hugging Face cache, which honours HF_HOME, HF_HUB_CACHE, HF_ENDPOINT, HF_TOKEN\n"
            "and HF_HUB_OFFLINE.\n",
    },
    {
        .name = "verify",
        .operands = "[REF]",
        .summary = "Check a model's files against their pinned hashes",
        .run = run_verify,
        .flags = FLAGS(MODEL_FLAGS, FLAG_JSON),
        .operand_is_model = true,
        .details =
            "No REF is the default model. It downloads nothing; `sayso pull` repairs what it\n"
            "finds.\n",
    },
    {
        .name = "probe",
        .operands = "[REF]",
        .summary = "Load a model, time it, and check its answers to three easy questions",
        .run = run_probe,
        .flags = FLAGS(RUNNING_FLAGS, FLAG_JSON),
        .operand_is_model = true,
        .details = "No REF is the default model. A wrong answer gives exit status 3. The JSON is\n"
                   "{model, warmupMs, inferenceMs, outcome}.\n",
    },
    {
        .name = "config",
        .summary = "Show the settings in effect, with secrets masked",
        .run = run_config,
        .flags = FLAGS(FLAG_CONFIG, FLAG_JSON),
        .details =
            "The file is --config, or else $SAYSO_CONFIG, or else config.json5 in $SAYSO_HOME\n"
            "or ~/.config/sayso. It is JSON5, and an openclaw.json works too:\n"
            "\n"
            "  {agents: {defaults: {decisionModel: \"typesafe/jev-latest\"}},\n"
            "   models: {providers: {typesafe: {apiKey: \"${TYPESAFE_API_KEY}\"}}}}\n",
    },
};

static const command *const commands_end = commands + sizeof commands / sizeof *commands;

static void put_overview(FILE *stream) {
    fputs("sayso answers typed questions about a piece of evidence, with probabilities.\n\n"
          "Usage: sayso COMMAND [FLAGS]\n\n",
          stream);
    for (const command *each = commands; each < commands_end; each++)
        fprintf(stream, "  %-12s %s\n", each->name, each->summary);
    fputs("\nTry:   sayso ask \"I was charged twice\" --choice billing,technical,sales\n"
          "More:  sayso COMMAND --help, sayso --version\n\n"
          "A terminal gets a readable view, and a pipe gets JSON. A missing model is\n"
          "downloaded on first use. Exit status: 0 answered, 1 internal failure,\n"
          "2 usage or contract error, 3 unavailable (which never means \"no\"),\n"
          "10 ask, 11 deny.\n",
          stream);
}

static void put_flag_help(flag which) {
    const flag_spec *spec = &flag_specs[which];
    printf("  --%s %-*s%s\n", spec->name, FLAG_COLUMNS - 2 - (int)strlen(spec->name),
           spec->value ? spec->value : "", spec->help);
}

static int put_help(const command *chosen) {
    printf("%s.\n\nUsage: sayso %s%s%s [FLAGS]\n\n", chosen->summary, chosen->name,
           chosen->operands ? " " : "", chosen->operands ? chosen->operands : "");
    for (const flag *each = chosen->flags; *each != FLAG_NONE; each++)
        put_flag_help(*each);
    put_flag_help(FLAG_HELP);
    printf("\n%s", chosen->details);
    return SAYSO_OK;
}

static int find_command(const command **out, const char *name) {
    for (*out = commands; *out < commands_end; ++*out)
        if (strcmp((*out)->name, name) == 0)
            return SAYSO_OK;
    return fail(SAYSO_INVALID,
                "\"%s\" is not a command. The command comes first; `sayso --help` lists them.",
                name);
}

static int find_model(const char **out, const command *chosen, const arguments *given) {
    const char *flagged = arguments_value(given, FLAG_MODEL), *operand = NULL;
    if (chosen->operand_is_model)
        TRY(arguments_operand(&operand, given, "REF"));
    if (flagged && operand)
        return fail(SAYSO_INVALID, "Give REF or --model, not both.");
    *out = operand ? operand : flagged;
    return SAYSO_OK;
}

static int run_command(const command *chosen, const arguments *given) {
    if (arguments_value(given, FLAG_HELP))
        return put_help(chosen);
    if (chosen->needs_no_runtime)
        return chosen->run(&(session){.wants_json = session_wants_json(given)}, given);
    const char *model;
    TRY(find_model(&model, chosen, given));
    session current;
    int status = session_open(&current, given, model);
    if (status == SAYSO_OK)
        status = chosen->run(&current, given);
    session_close(&current);
    return status;
}

static int run_words(int count, char **words) {
    if (count <= 0) {
        put_overview(stderr);
        return SAYSO_INVALID;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("sayso %s\n", sayso_version());
        return SAYSO_OK;
    }
    bool wants_help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
                      strcmp(words[0], "help") == 0;
    if (wants_help && count == 1) {
        put_overview(stdout);
        return SAYSO_OK;
    }
    const command *chosen;
    TRY(find_command(&chosen, words[wants_help ? 1 : 0]));
    if (wants_help)
        return put_help(chosen);
    arguments given;
    int status = arguments_parse(&given, count, words, chosen->flags);
    if (status == SAYSO_OK)
        status = run_command(chosen, &given);
    free(given.items);
    return status;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8"); /* all text is UTF-8, whatever the environment says */
    setvbuf(stderr, NULL, _IOLBF, 0);
    signal(SIGPIPE, SIG_IGN); /* a write that fails is an error to report, not a death */
    signal(SIGXFSZ, SIG_IGN);
    int status = run_words(argc - 1, argv + 1);
    return report_flush() == SAYSO_OK ? status : SAYSO_FAILED;
}
