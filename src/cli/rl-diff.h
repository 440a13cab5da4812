#pragma once

#include "cli/rl-cli.h"

extern const RlCommand rl_command_diff;
