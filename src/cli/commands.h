/* The commands. Each shows its own failures, and returns the exit status. */
#ifndef SAYSO_CLI_COMMANDS_H
#define SAYSO_CLI_COMMANDS_H

#include "session.h"

typedef int command_runner(session *current, const arguments *given);

command_runner run_needs_tools;
command_runner run_decide, run_ask, run_eval, run_models, run_pull, run_verify, run_probe,
    run_config;
command_runner run_review, run_hook, run_log;

#endif
