#pragma once

#include "engine/steps/signal/signal_geometry.h"
#include "engine/steps/step.h"

namespace scatterscope {

const StepDefinition& scatter1d_step();

/// The same on one block of a signal that is too long to hold. Its input is the block, already padded.
const StepDefinition& scatter1d_block_step();
Step step_for_block(const Step& scatter1d, const SignalBlock& block);

/// Of either step. Refuses settings that do not fit this many samples.
SignalGeometry signal_geometry(const StepDefinition& step, const Settings& settings, Index samples);

/// The wavelets of each order from 1, and the low-pass, which need no signal.
std::vector<std::vector<SignalFilter>> signal_banks(const Settings& settings);
SignalFilter signal_low_pass(const Settings& settings);

}  // namespace scatterscope
