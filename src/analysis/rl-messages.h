/* Late senders and late receivers: the calls at the two ends of each message. */
#pragma once

#include "analysis/rl-calls.h"

void rl_calls_match_messages(RlCalls *calls, RlPartnerCounts *counts);
