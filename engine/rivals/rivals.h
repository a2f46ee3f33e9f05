#pragma once

// The steps that scattering is timed against: `fft` and `net`. They are planned and run as any other step is.

#include "engine/backends/backend.h"
#include "engine/rivals/network.h"

namespace scatterscope {

const StepDefinition& fft_step();
const StepDefinition& net_step();

/// The same step with two small networks that have every kind of layer. Only the self-test knows it, and
/// only they are small enough for `reference`.
const StepDefinition& small_net_step();

// The ways in which a back end can compute them.
StepImplementation fft_on_fftw();
StepImplementation fft_on_cufft();
StepImplementation net_in_plain_loops();
StepImplementation net_on_onednn();
StepImplementation net_on_cudnn();

/// On a busy machine, oneDNN's threads would spend their share of the cores waiting for one another, and make
/// a network look several times slower than it is. A program calls this before it starts any thread.
void shorten_openmp_spinning();

}  // namespace scatterscope
