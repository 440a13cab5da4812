/* The calls that send, receive or probe. */
#pragma once

#include "record/rl-record-call.h"

RlShape rl_shape_message, rl_shape_persistent, rl_shape_probe, rl_shape_matched_receive;
